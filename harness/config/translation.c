#include "config/translation.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const Sweep *sweep;
    bool of_sample;
    const Strings *functions;
    Translation *result;
    Strings lua; /* the tokens as Lua spells them */
    Error *error;
} Translator;

static bool starts_name(const char *text) {
    return isalpha((unsigned char)*text) || *text == '_';
}

static bool starts_number(const char *text) {
    return isdigit((unsigned char)text[*text == '.']);
}

static bool starts_string(const char *text) {
    return *text == '"' || *text == '\'';
}

/* A name can have a member, as job.steps does. Whether a number is well formed is left to Lua. */
static size_t word_length(const char *text) {
    bool number = starts_number(text);
    size_t length = 0;
    for (const char *at = text;; at++, length++) {
        bool dot = *at == '.' && (number || starts_name(at + 1));
        bool sign = number && (*at == '-' || *at == '+') && tolower((unsigned char)at[-1]) == 'e';
        if (!isalnum((unsigned char)*at) && *at != '_' && !dot && !sign)
            return length;
    }
}

static size_t operator_length(const char *text) {
    if (string_starts_with(text, "**") || string_starts_with(text, "..."))
        return 0;
    if (strings_contain(&STRINGS("==", "~=", "!=", "<=", ">=", "&&", "||", "//", "..", "<<", ">>"),
                        (char[]){text[0], text[1], '\0'}))
        return 2;
    return strchr("+-*/%^<>(),!&|~#", *text) != NULL;
}

/* Returns 0 if no token begins here. */
static size_t token_length(const char *text) {
    if (starts_name(text) || starts_number(text))
        return word_length(text);
    if (!starts_string(text))
        return operator_length(text);
    size_t inside = strcspn(text + 1, *text == '"' ? "\"\\\r\n" : "'\\\r\n");
    return text[1 + inside] == *text ? inside + 2 : 0;
}

static const char *advice_for(const char *text) {
    return *text == '='          ? "; == compares"
           : *text == '*'        ? "; ^ is the power"
           : *text == '{'        ? "; names need no braces here"
           : *text == '?'        ? "; write CONDITION and A or B"
           : starts_string(text) ? "; text needs a closing quote, and cannot hold a backslash"
                                 : "";
}

static const char *in_lua(const char *token) {
    static const char *const spellings[][2] = {
        {"!=", "~="}, {"&&", "and"}, {"||", "or"}, {"!", "not"}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (string_equal(token, spellings[i][0]))
            return spellings[i][1];
    return token;
}

static bool split(Translator *state, const char *text) {
    int depth = 0;
    while (*(text += strspn(text, " \t\r\n"))) {
        size_t length = token_length(text);
        depth += (*text == '(') - (*text == ')');
        if (!length || depth < 0)
            return error_usage(state->error, "cannot read the expression at \"%.20s\"%s", text,
                               advice_for(text));
        const char *token = arena_copy(state->arena, text, length);
        list_push(state->arena, &state->result->tokens, token);
        list_push(state->arena, &state->lua, in_lua(token));
        text += length;
    }
    return !depth || error_usage(state->error, "a ( in the expression is never closed");
}

/* The token at this distance from token `index`, or "" beyond either end. */
static const char *near(const Translator *state, size_t index, int distance) {
    size_t other = index + (size_t)distance;
    return other < state->lua.count ? state->lua.items[other] : "";
}

/* Whether an operand that has this token beside it is not a part of a longer one. */
static bool is_boundary(const char *token) {
    return strings_contain(&STRINGS("", "(", ")", ",", "and", "or"), token);
}

/* The distance to the literal in NAME == LITERAL, either way round, or 0 if there is none. */
static int compared_literal(const Translator *state, size_t index) {
    for (int side = -1; side <= 1; side += 2) {
        const char *literal = near(state, index, 2 * side);
        if (strings_contain(&STRINGS("==", "~="), near(state, index, side)) &&
            (starts_string(literal) || starts_number(literal)) &&
            is_boundary(near(state, index, -side)) && is_boundary(near(state, index, 3 * side)))
            return 2 * side;
    }
    return 0;
}

/* A literal that an axis is compared with is read as a value of that axis. That is what makes
 * resolution == 1000 and version == "3.10" hold where they look as if they should. */
static bool read_as_value(Translator *state, const Axis *axis, const char **literal) {
    const char *text = starts_string(*literal)
                           ? arena_copy(state->arena, *literal + 1, strlen(*literal) - 2)
                           : *literal;
    AxisValue value;
    if (!axis_parse(state->arena, axis, text, &value))
        return error_usage(state->error, "%s is never %.80s", axis->name, *literal);
    if (axis->type != AXIS_ANY)
        *literal = arena_printf(state->arena, "'%s'", value.text);
    return true;
}

static bool choose_passing(Translator *state, size_t index, Parameter *parameter) {
    if (string_equal(near(state, index, -1), "not") ||
        (string_equal(near(state, index, 1), "and") && is_boundary(near(state, index, -1))))
        parameter->passing = PASS_TRUTH;
    int distance = compared_literal(state, index);
    if (!distance || parameter->is_variant || parameter->metric != NO_METRIC)
        return true;
    const char **literal = &state->lua.items[index + (size_t)distance];
    const Axis *axis = &state->sweep->axes.items[parameter->placeholder.axis];
    bool whole = parameter->placeholder.part == PART_WHOLE;
    if (axis->formula.text || (!starts_string(*literal) && !(whole && axis->type == AXIS_PAIR)))
        return true;
    parameter->passing = PASS_TEXT;
    return !whole || read_as_value(state, axis, literal);
}

static bool fail_unknown(Translator *state, const char *what, const char *name,
                         const Strings *names) {
    return error_usage(state->error, "unknown %s \"%.80s\"%s", what, name,
                       suggestion_for(state->arena, name, names));
}

static bool fail_unknown_name(Translator *state, const char *name) {
    Strings names = placeholder_names(state->arena, state->sweep);
    LIST_EACH (metric, state->sweep->metrics)
        if (state->of_sample)
            list_push(state->arena, &names, metric->name);
    return fail_unknown(state, "name", name, &names);
}

static size_t add_parameter(Translator *state, Parameter parameter) {
    Translation *result = state->result;
    for (size_t i = 0; i < result->parameters.count; i++)
        if (string_equal(result->parameters.items[i].name, parameter.name) &&
            result->parameters.items[i].passing == parameter.passing)
            return i;
    list_push(state->arena, &result->parameters, parameter);
    return result->parameters.count - 1;
}

/* Every name that is no function becomes a parameter, so none of Lua's keywords gets through. */
static bool translate_name(Translator *state, size_t index) {
    const char *name = state->lua.items[index];
    if (strings_contain(&STRINGS("and", "or", "not", "true", "false"), name))
        return true;
    if (string_equal(near(state, index, 1), "("))
        return strings_contain(state->functions, name) ||
               fail_unknown(state, "function", name, state->functions);
    Parameter parameter = {
        .name = name, .is_variant = string_equal(name, "variant"), .metric = NO_METRIC};
    if (!parameter.is_variant &&
        (!placeholder_find(state->sweep, name, strlen(name), &parameter.placeholder) ||
         parameter.placeholder.axis < 0)) {
        parameter.metric =
            state->of_sample ? metrics_find(&state->sweep->metrics, name) : NO_METRIC;
        if (parameter.metric == NO_METRIC)
            return fail_unknown_name(state, name);
    }
    if (!choose_passing(state, index, &parameter))
        return false;
    state->lua.items[index] = arena_printf(state->arena, "v%zu", add_parameter(state, parameter));
    return true;
}

static const char *join_source(const Translator *state) {
    Text source = {0};
    for (size_t i = 0; i < state->functions->count; i++)
        text_printf(&source, "%s%s", i ? ", " : "local ", state->functions->items[i]);
    text_add(&source, " = ... return function(");
    for (size_t i = 0; i < state->result->parameters.count; i++)
        text_printf(&source, "%sv%zu", i ? ", " : "", i);
    text_add(&source, ") return (");
    LIST_EACH (token, state->lua)
        text_printf(&source, "%s\n", *token);
    text_add(&source, ") end");
    return text_finish(&source, state->arena);
}

bool translate(Arena *arena, const Sweep *sweep, const char *text, bool of_sample,
               const Strings *functions, Translation *translation, Error *error) {
    Translator state = {arena, sweep, of_sample, functions, translation, .error = error};
    *translation = (Translation){0};
    if (strlen(text) > MAX_EXPRESSION_BYTES)
        return error_usage(error, "the expression is longer than the limit of %d bytes",
                           MAX_EXPRESSION_BYTES);
    if (!split(&state, text))
        return false;
    for (size_t i = 0; i < state.lua.count; i++)
        if (starts_name(state.lua.items[i]) && !translate_name(&state, i))
            return false;
    translation->joins_text = strings_contain(&state.lua, "..");
    translation->source = join_source(&state);
    return true;
}
