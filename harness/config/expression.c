#include "config/expression.h"

#include "config/operators.h"
#include "config/translation.h"

#include <string.h>

/* Debian's Lua 5.4.4 goes on with its old stack if that moves during a chain of `..`. So the stack
 * starts with room for the 255 registers of a function, and for the operators that it calls. */
enum { SPARE_STACK = 400 };

struct Expression {
    Arena arena;
    Translation translation;
    uint32_t axes;
    lua_State *lua; /* the function is at the bottom of its stack */
    Evaluation evaluation;
    /* These are for a metric's formula. */
    MetricIds metrics;
    const char *placeholders;
    const double *metric_values;
};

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

static bool load(Expression *expression, size_t function_count, Error *error) {
    lua_State *lua = expression->lua = luaL_newstate();
    if (!lua)
        return error_machine(error, "out of memory");
    const char *source = expression->translation.source;
    if (luaL_loadbufferx(lua, source, strlen(source), "=e", "t") != LUA_OK) {
        Text message = {0};
        add_lua_message(&message, expression);
        return error_usage(error, "not a valid expression: %s",
                           text_finish(&message, &expression->arena));
    }
    lua_checkstack(lua,
                   (int)(function_count + expression->translation.parameters.count) + SPARE_STACK);
    operators_open(lua, &expression->evaluation);
    lua_call(lua, (int)function_count + 1, 1);
    return true;
}

static bool names_axis(const Parameter *parameter) {
    return parameter->kind == PARAMETER_AXIS;
}

static Expression *compile(const Sweep *sweep, const char *text, bool of_sample, Error *error) {
    Expression *expression = memory_zeroed(1, sizeof *expression);
    /* A config in a record has been run, and has to open even if it would be refused today. */
    expression->evaluation =
        (Evaluation){.is_lenient = !sweep->path, .is_infinite_allowed = of_sample};
    Strings names = operators_function_names(&expression->arena);
    if (!translate(&expression->arena, sweep, text, of_sample, &names, &expression->translation,
                   error) ||
        !load(expression, names.count, error)) {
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
    evaluation_restart(&expression->evaluation);
    arena_release(&expression->arena);
    free(expression);
}

uint32_t expression_axes(const Expression *expression) {
    return expression->axes;
}

uint32_t expression_axes_beyond_x(const Expression *expression) {
    uint32_t axes = 0;
    LIST_EACH (parameter, expression->translation.parameters)
        if (names_axis(parameter) && parameter->placeholder.part != PART_X)
            axes |= 1u << parameter->placeholder.axis;
    return axes;
}

bool expression_names_variant(const Expression *expression) {
    LIST_EACH (parameter, expression->translation.parameters)
        if (parameter->kind == PARAMETER_VARIANT)
            return true;
    return false;
}

static Scalar argument_for(const Expression *expression, const Parameter *parameter,
                           const Case *sweep_case) {
    if (parameter->kind == PARAMETER_LITERAL)
        return parameter->literal;
    if (parameter->kind == PARAMETER_METRIC)
        return (Scalar){NULL, expression->metric_values[parameter->metric]};
    if (parameter->kind == PARAMETER_VARIANT)
        return (Scalar){sweep_case->variant->name, NAN};
    return placeholder_value(&parameter->placeholder, sweep_case);
}

/* Sets the error to the cause and the values for which it came about, and is false. */
static bool fail_for(const Expression *expression, const Case *sweep_case, const char *cause,
                     Error *error) {
    Text values SCOPED(text_release) = {0};
    LIST_EACH (parameter, expression->translation.parameters) {
        if (parameter->kind == PARAMETER_LITERAL)
            continue;
        Scalar argument = argument_for(expression, parameter, sweep_case);
        text_printf(&values, "%s%s=", values.length ? " " : ", for ", parameter->name);
        text_add_one_line(&values,
                          argument.text ? argument.text : number_text(argument.number).string);
    }
    return error_usage(error, "%s%s", cause, text_string(&values));
}

/* Leaves the result on top of Lua's stack. */
static bool evaluate(Expression *expression, const Case *sweep_case, Error *error) {
    lua_State *lua = expression->lua;
    evaluation_restart(&expression->evaluation);
    lua_settop(lua, 1);
    lua_pushvalue(lua, 1);
    LIST_EACH (parameter, expression->translation.parameters) {
        Scalar argument = argument_for(expression, parameter, sweep_case);
        operand_push(lua, (Operand){argument.text, argument.number, parameter->is_pair});
    }
    if (lua_pcall(lua, lua_gettop(lua) - 2, 1, 0) == LUA_OK)
        return true;
    Text cause SCOPED(text_release) = {0};
    add_lua_message(&cause, expression);
    return fail_for(expression, sweep_case, cause.bytes, error);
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
    if (!evaluate(expression, sweep_case, error))
        return false;
    Operand result = operand_at(expression->lua, -1);
    *value = (AxisValue){result.text, .number = result.is_pair ? NAN : result.number};
    return result.text || fabs(result.number) < 0x1p53 ||
           fail_for(expression, sweep_case, "the result is so large that it would lose digits",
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
        else if (parameter->kind == PARAMETER_METRIC)
            list_push(&formula->arena, &formula->metrics, parameter->metric);
    }
    formula->placeholders = text_finish(&placeholders, &formula->arena);
    return formula;
}

MetricIds formula_metrics(const Expression *formula) {
    return formula->metrics;
}

bool formula_keeps_seconds(const Expression *formula, const Sweep *sweep) {
    LIST_EACH (parameter, formula->translation.parameters) {
        double number = parameter->kind == PARAMETER_LITERAL ? parameter->literal.number : NAN;
        if (number >= 10 || (number > 0 && number <= 0.1))
            return false;
    }
    LIST_EACH (id, formula->metrics)
        if (metric_is_time(&sweep->metrics.items[*id]))
            return true;
    return false;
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
    Operand operand = operand_at(formula->lua, -1);
    if (!operand_is_number(operand) || operand.is_pair)
        return fail_for(formula, sweep_case, "the result is not a number", error);
    *result = isfinite(operand.number) ? operand.number : NAN;
    return true;
}
