#include "config/operators.h"

#include "base/text.h"

#include <string.h>

enum { LONGEST_TEXT = 1000, FIRST_OPERAND = 16 /* in the registry, after Lua's own entries */ };
static const double ROUNDING = 2e-15, EXACT_BELOW = 0x1p53;
static const char OPERAND[] = "value";

static Evaluation *evaluation_of(lua_State *lua) {
    return *(Evaluation **)lua_getextraspace(lua);
}

void evaluation_restart(Evaluation *evaluation) {
    arena_release(&evaluation->texts);
    *evaluation = (Evaluation){.is_lenient = evaluation->is_lenient,
                               .is_infinite_allowed = evaluation->is_infinite_allowed};
}

void operand_push(lua_State *lua, Operand operand) {
    if (operand.text && isnan(operand.number) &&
        (string_equal(operand.text, "true") || string_equal(operand.text, "false"))) {
        lua_pushboolean(lua, *operand.text == 't');
        return;
    }
    int place = FIRST_OPERAND + evaluation_of(lua)->used++;
    if (lua_rawgeti(lua, LUA_REGISTRYINDEX, place) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_newuserdatauv(lua, sizeof operand, 0);
        luaL_setmetatable(lua, OPERAND);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, LUA_REGISTRYINDEX, place);
    }
    *(Operand *)lua_touserdata(lua, -1) = operand;
}

Operand operand_at(lua_State *lua, int index) {
    const Operand *operand = lua_touserdata(lua, index);
    return operand ? *operand
                   : (Operand){lua_toboolean(lua, index) ? "true" : "false", .number = NAN};
}

static void refuse_if(lua_State *lua, bool is_ambiguous, const char *cause) {
    if (is_ambiguous && !evaluation_of(lua)->is_lenient)
        luaL_error(lua, "%s", cause);
}

static double number_at(lua_State *lua, int index) {
    Operand operand = operand_at(lua, index);
    refuse_if(lua, operand.is_pair, "a pair is no number, so use its sides, as in width > 150");
    if (!operand_is_number(operand))
        luaL_error(lua, "expected a number, but found \"%s\"", operand.text);
    return operand.number;
}

/* For a use in which the last digit matters. */
static double exact_at(lua_State *lua, int index) {
    double number = number_at(lua, index);
    refuse_if(lua, fabs(number) >= EXACT_BELOW, "a number is so large that it would lose digits");
    return number;
}

static int64_t bits_at(lua_State *lua, int index) {
    double number = exact_at(lua, index);
    if (number != floor(number) || fabs(number) >= 0x1p63)
        luaL_error(lua, "only whole numbers have bits");
    return (int64_t)number;
}

static const char *text_at(lua_State *lua, int index) {
    Operand operand = operand_at(lua, index);
    if (operand.text)
        return operand.text;
    double number = exact_at(lua, index);
    return arena_printf(&evaluation_of(lua)->texts, number == floor(number) ? "%.0f" : "%.15g",
                        number);
}

/* Whole numbers are exact. Any other has been rounded, so 0.1 * 3 is 0.3 and cbrt(27) is 3. */
static bool are_equal(double a, double b) {
    return a == b ||
           (fabs(a - b) < ROUNDING * fabs(a) && fabs(a) < 1e12 && (a != floor(a) || b != floor(b)));
}

static double whole_if_near(double number) {
    return number != floor(number) && are_equal(number, round(number)) ? round(number) : number;
}

static int give_number(lua_State *lua, double number) {
    refuse_if(lua, !isfinite(number) && !evaluation_of(lua)->is_infinite_allowed,
              "the result is not a finite number");
    /* Adding 0 turns -0 into 0. */
    operand_push(lua, (Operand){.number = whole_if_near(number) + 0.0});
    return 1;
}

/* It has the sign of the divisor. */
static double remainder_of(double a, double b) {
    if (a != floor(a) || b != floor(b)) {
        double multiple = floor(whole_if_near(a / b)) * b;
        return are_equal(a, multiple) ? 0 : a - multiple;
    }
    double rest = fmod(a, b);
    return rest * b < 0 ? rest + b : rest;
}

#define OPERATOR(name, read, result)                                                               \
    static int name(lua_State *lua) {                                                              \
        __typeof__(read(lua, 1)) a = read(lua, 1), b = read(lua, 2);                               \
        (void)b; /* Lua gives an operator of one operand that one twice. */                        \
        return give_number(lua, (double)(result));                                                 \
    }

OPERATOR(add, number_at, are_equal(a, -b) ? 0 : a + b)
OPERATOR(subtract, number_at, are_equal(a, b) ? 0 : a - b)
OPERATOR(multiply, number_at, (a * b))
OPERATOR(divide, number_at, a / b)
OPERATOR(power, number_at, pow(a, b))
OPERATOR(negate, number_at, -a)
OPERATOR(modulo, exact_at, remainder_of(a, b))
OPERATOR(divide_down, exact_at, round((a - remainder_of(a, b)) / b))
OPERATOR(bits_and, bits_at, (a & b))
OPERATOR(bits_or, bits_at, a | b)
OPERATOR(bits_xor, bits_at, a ^ b)
OPERATOR(bits_not, bits_at, ~a)
OPERATOR(shift_left, bits_at, floor((double)a *exp2((double)b)))
OPERATOR(shift_right, bits_at, floor((double)a / exp2((double)b)))
OPERATOR(length, text_at, strlen(a))

static int join(lua_State *lua) {
    const char *text =
        arena_printf(&evaluation_of(lua)->texts, "%s%s", text_at(lua, 1), text_at(lua, 2));
    if (strlen(text) > LONGEST_TEXT)
        return luaL_error(lua, "the text is longer than %d bytes", LONGEST_TEXT);
    operand_push(lua, (Operand){text, .number = NAN});
    return 1;
}

static bool is_word(Operand operand) {
    return !operand_is_number(operand) && !operand.is_pair;
}

/* Below, at or above 0. Words go by their letters and the numbers in them, so v9 is before v10. */
static int order(lua_State *lua) {
    if (is_word(operand_at(lua, 1)) && is_word(operand_at(lua, 2)))
        return strverscmp(text_at(lua, 1), text_at(lua, 2));
    double a = number_at(lua, 1), b = number_at(lua, 2);
    return are_equal(a, b) ? 0 : a < b ? -1 : 1;
}

static int is_less(lua_State *lua) {
    lua_pushboolean(lua, order(lua) < 0);
    return 1;
}

static int is_at_most(lua_State *lua) {
    lua_pushboolean(lua, order(lua) <= 0);
    return 1;
}

static int is_equal(lua_State *lua) {
    Operand a = operand_at(lua, 1), b = operand_at(lua, 2);
    bool as_text = is_word(a) || is_word(b) || (a.is_pair && b.is_pair);
    lua_pushboolean(lua, as_text ? string_equal(text_at(lua, 1), text_at(lua, 2)) : !order(lua));
    return 1;
}

static int check_truth(lua_State *lua) {
    lua_settop(lua, 1);
    refuse_if(lua, !lua_isboolean(lua, 1),
              "a number or text is neither true nor false, so compare it, as in n != 0");
    return 1;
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
    size_t which = (size_t)lua_tointeger(lua, lua_upvalueindex(1));
    int count = lua_gettop(lua);
    if (!count || (functions[which].of_one && count > 1))
        return luaL_error(lua, "%s takes one number%s", functions[which].name,
                          functions[which].of_one ? "" : " or more");
    double result = number_at(lua, 1);
    if (functions[which].of_one)
        result = functions[which].of_one(result);
    for (int i = 2; i <= count; i++)
        result = functions[which].of_two(result, number_at(lua, i));
    return give_number(lua, result);
}

Strings operators_function_names(Arena *arena) {
    Strings names = {0};
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        list_push(arena, &names, functions[i].name);
    return names;
}

void operators_open(lua_State *lua, Evaluation *evaluation) {
    static const luaL_Reg operators[] = {{"__add", add},        {"__sub", subtract},
                                         {"__mul", multiply},   {"__div", divide},
                                         {"__pow", power},      {"__unm", negate},
                                         {"__mod", modulo},     {"__idiv", divide_down},
                                         {"__band", bits_and},  {"__bor", bits_or},
                                         {"__bxor", bits_xor},  {"__bnot", bits_not},
                                         {"__shl", shift_left}, {"__shr", shift_right},
                                         {"__len", length},     {"__concat", join},
                                         {"__lt", is_less},     {"__le", is_at_most},
                                         {"__eq", is_equal},    {0}};
    *(Evaluation **)lua_getextraspace(lua) = evaluation;
    luaL_newmetatable(lua, OPERAND);
    luaL_setfuncs(lua, operators, 0);
    lua_pop(lua, 1);
    lua_pushcfunction(lua, check_truth);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        lua_pushinteger(lua, (lua_Integer)i);
        lua_pushcclosure(lua, call_function, 1);
    }
}
