#include "config/expression.h"

#include "config/translation.h"

/* Debian keeps each version in a folder of its own. harness.mk makes the same choice. */
#if __has_include(<lua5.4/lua.h>)
#include <lua5.4/lauxlib.h>
#include <lua5.4/lua.h>
#else
#include <lauxlib.h>
#include <lua.h>
#endif

#include <math.h>
#include <string.h>

/* Without loops an expression takes a few hundred steps at most, so capping each block of memory
 * caps the total. */
enum { LARGEST_BLOCK = 64 << 10, LONGEST_RESULT = 1000 };

struct Expression {
    Arena arena;
    Translation translation;
    uint32_t axes;
    lua_State *lua; /* the function is at the bottom of its stack */
    bool running;
    /* These are for a metric's formula. */
    MetricIds metrics;
    const char *placeholders;
    const double *metric_values;
};

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    (void)old_size;
    if (!size) {
        free(block);
        return NULL;
    }
    const Expression *expression = context;
    return expression->running && size > LARGEST_BLOCK ? NULL : memory_resize(block, size, 1);
}

/* Numbers are floats, because Lua's integers overflow in silence. But Lua writes the float 8 as
 * "8.0", so an expression that joins text gets integers. */
static void push_number(const Expression *expression, double number) {
    if (expression->translation.joins_text && number == floor(number) && fabs(number) < 0x1p53)
        lua_pushinteger(expression->lua, (lua_Integer)number);
    else
        lua_pushnumber(expression->lua, number);
}

/* Each function takes either one number, or any number of them two at a time. */
static const struct {
    const char *name;
    double (*of_one)(double), (*of_two)(double, double);
} functions[] = {
    {"min", NULL, fmin},    {"max", NULL, fmax},  {"round", round, NULL},
    {"floor", floor, NULL}, {"ceil", ceil, NULL}, {"abs", fabs, NULL},
    {"sqrt", sqrt, NULL},   {"cbrt", cbrt, NULL}, {"log2", log2, NULL},
};

static int call_function(lua_State *lua) {
    const Expression *expression = lua_touserdata(lua, lua_upvalueindex(1));
    size_t which = (size_t)lua_tointeger(lua, lua_upvalueindex(2));
    int count = lua_gettop(lua);
    double result = luaL_checknumber(lua, 1);
    if (functions[which].of_one && count > 1)
        return luaL_error(lua, "%s takes one number", functions[which].name);
    if (functions[which].of_one)
        result = functions[which].of_one(result);
    for (int i = 2; i <= count; i++)
        result = functions[which].of_two(result, luaL_checknumber(lua, i));
    push_number(expression, result);
    return 1;
}

/* Lua's message is "e:LINE: CAUSE", and may end with names that only the translation has. */
static void add_lua_message(Text *text, const Expression *expression) {
    const char *message = lua_tostring(expression->lua, -1), *token = NULL;
    if (string_starts_with(message, "e:")) {
        char *rest;
        size_t index = strtoul(message + 2, &rest, 10) - 1;
        const Strings *tokens = &expression->translation.tokens;
        token = index < tokens->count ? tokens->items[index] : "";
        message = rest + strlen(": ");
    }
    const char *end = message + strlen(message);
    Strings tails = STRINGS(" near ", " (local ", " (to close");
    LIST_EACH (tail, tails)
        if (strstr(message, *tail) && strstr(message, *tail) < end)
            end = strstr(message, *tail);
    text_add_bytes(text, message, (size_t)(end - message));
    if (token)
        text_printf(text, *token ? " at \"%.40s\"" : " at the end%s", token);
}

static bool load(Expression *expression, Error *error) {
    lua_State *lua = expression->lua = luaL_newstate();
    if (!lua)
        return error_machine(error, "out of memory");
    lua_setallocf(lua, allocate, expression);
    const char *source = expression->translation.source;
    if (luaL_loadbufferx(lua, source, strlen(source), "=e", "t") != LUA_OK) {
        Text message = {0};
        add_lua_message(&message, expression);
        return error_usage(error, "not a valid expression: %s",
                           text_finish(&message, &expression->arena));
    }
    lua_checkstack(lua, (int)(COUNT_OF(functions) + expression->translation.parameters.count) + 4);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        lua_pushlightuserdata(lua, expression);
        lua_pushinteger(lua, (lua_Integer)i);
        lua_pushcclosure(lua, call_function, 2);
    }
    lua_call(lua, COUNT_OF(functions), 1);
    return true;
}

static bool names_axis(const Parameter *parameter) {
    return !parameter->is_variant && parameter->metric == NO_METRIC;
}

static Expression *compile(const Sweep *sweep, const char *text, bool of_sample, Error *error) {
    Expression *expression = memory_zeroed(1, sizeof *expression);
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        list_push(&expression->arena, &names, functions[i].name);
    if (!translate(&expression->arena, sweep, text, of_sample, &names, &expression->translation,
                   error) ||
        !load(expression, error)) {
        expression_free(expression);
        return NULL;
    }
    LIST_EACH (parameter, expression->translation.parameters)
        if (names_axis(parameter))
            expression->axes |= 1u << parameter->placeholder.axis;
    return expression;
}

Expression *expression_compile(const Sweep *sweep, const char *text, Error *error) {
    return compile(sweep, text, false, error);
}

void expression_free(Expression *expression) {
    if (!expression)
        return;
    if (expression->lua)
        lua_close(expression->lua);
    arena_release(&expression->arena);
    free(expression);
}

uint32_t expression_axes(const Expression *expression) {
    return expression->axes;
}

bool expression_names_variant(const Expression *expression) {
    LIST_EACH (parameter, expression->translation.parameters)
        if (parameter->is_variant)
            return true;
    return false;
}

static Scalar argument_for(const Expression *expression, const Parameter *parameter,
                           const Case *sweep_case) {
    if (parameter->metric != NO_METRIC)
        return (Scalar){NULL, expression->metric_values[parameter->metric]};
    if (parameter->is_variant)
        return (Scalar){sweep_case->variant->name, NAN};
    return placeholder_value(&parameter->placeholder, sweep_case);
}

/* Sets the error to the cause and the values for which it came about, and is false. */
static bool fail_for(const Expression *expression, const Case *sweep_case, const char *cause,
                     Error *error) {
    Text values SCOPED(text_release) = {0};
    LIST_EACH (parameter, expression->translation.parameters) {
        Scalar argument = argument_for(expression, parameter, sweep_case);
        text_printf(&values, "%s%s=", values.length ? " " : ", for ", parameter->name);
        text_add_one_line(&values,
                          argument.text ? argument.text : number_text(argument.number).string);
    }
    return error_usage(error, "%s%s", cause, text_string(&values));
}

/* Returns false if the parameter has to be a boolean and is not. */
static bool push_argument(const Expression *expression, const Parameter *parameter,
                          Scalar argument) {
    lua_State *lua = expression->lua;
    if (parameter->passing == PASS_TEXT || parameter->is_variant)
        lua_pushstring(lua, argument.text ? argument.text : number_text(argument.number).string);
    else if (!isnan(argument.number))
        push_number(expression, argument.number);
    else if (string_equal(argument.text, "true") || string_equal(argument.text, "false"))
        lua_pushboolean(lua, string_equal(argument.text, "true"));
    else
        lua_pushstring(lua, argument.text);
    return parameter->passing != PASS_TRUTH || lua_isboolean(lua, -1);
}

/* Leaves the result on top of Lua's stack. */
static bool evaluate(Expression *expression, const Case *sweep_case, Error *error) {
    lua_State *lua = expression->lua;
    Text cause SCOPED(text_release) = {0};
    lua_settop(lua, 1);
    lua_pushvalue(lua, 1);
    LIST_EACH (parameter, expression->translation.parameters)
        if (!push_argument(expression, parameter,
                           argument_for(expression, parameter, sweep_case)) &&
            !cause.length)
            text_printf(&cause, "%s is neither true nor false, so compare it, as in %s != 0",
                        parameter->name, parameter->name);
    expression->running = true;
    if (!cause.length && lua_pcall(lua, lua_gettop(lua) - 2, 1, 0) != LUA_OK)
        add_lua_message(&cause, expression);
    expression->running = false;
    return !cause.length || fail_for(expression, sweep_case, cause.bytes, error);
}

bool expression_holds(Expression *expression, const Case *sweep_case, bool *holds, Error *error) {
    *holds = true;
    for (uint32_t rest = expression->axes; rest; rest &= rest - 1)
        if (!sweep_case->values[__builtin_ctz(rest)])
            return true;
    if (!evaluate(expression, sweep_case, error))
        return false;
    *holds = lua_toboolean(expression->lua, -1);
    return lua_isboolean(expression->lua, -1) ||
           fail_for(expression, sweep_case,
                    "expected a comparison, but the result is neither true nor false", error);
}

bool expression_value(Expression *expression, const Case *sweep_case, AxisValue *value,
                      Error *error) {
    lua_State *lua = expression->lua;
    if (!evaluate(expression, sweep_case, error))
        return false;
    *value = (AxisValue){.number = NAN};
    if (lua_isboolean(lua, -1)) {
        value->text = lua_toboolean(lua, -1) ? "true" : "false";
        return true;
    }
    if (lua_type(lua, -1) == LUA_TSTRING) {
        value->text = lua_tostring(lua, -1);
        return strlen(value->text) <= LONGEST_RESULT ||
               fail_for(expression, sweep_case, "the result is longer than 1000 bytes", error);
    }
    value->number = lua_tonumber(lua, -1);
    return fabs(value->number) < 0x1p53 ||
           fail_for(expression, sweep_case,
                    isfinite(value->number) ? "the result is so large that it would lose digits"
                                            : "the result is not a finite number",
                    error);
}

static void release_formula(void *formula) {
    expression_free(formula);
}

Expression *formula_compile(Sweep *sweep, const char *text, Error *error) {
    Expression *formula = compile(sweep, text, true, error);
    if (!formula)
        return NULL;
    arena_adopt(&sweep->arena, formula, release_formula);
    Text placeholders = {0};
    LIST_EACH (parameter, formula->translation.parameters) {
        if (names_axis(parameter))
            text_printf(&placeholders, "{%s} ", parameter->name);
        else if (!parameter->is_variant)
            list_push(&formula->arena, &formula->metrics, parameter->metric);
    }
    formula->placeholders = text_finish(&placeholders, &formula->arena);
    return formula;
}

MetricIds formula_metrics(const Expression *formula) {
    return formula->metrics;
}

const char *formula_placeholders(const Expression *formula) {
    return formula->placeholders;
}

bool formula_value(Expression *formula, const Sweep *sweep, const Case *sweep_case,
                   const double *values, double *result, Error *error) {
    *result = NAN;
    LIST_EACH (id, formula->metrics)
        if (isnan(values[*id]))
            return true;
    LIST_EACH (parameter, formula->translation.parameters)
        if (names_axis(parameter))
            placeholder_find(sweep, parameter->name, strlen(parameter->name),
                             &parameter->placeholder);
    formula->metric_values = values;
    if (!evaluate(formula, sweep_case, error))
        return false;
    if (lua_type(formula->lua, -1) != LUA_TNUMBER)
        return fail_for(formula, sweep_case, "the result is not a number", error);
    double number = lua_tonumber(formula->lua, -1);
    *result = isfinite(number) ? number : NAN;
    return true;
}
