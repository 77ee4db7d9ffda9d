#include "config/translation.h"

#include "model/revision.h"

#include <ctype.h>
#include <math.h>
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

/* A name can have a member, as job.steps does. */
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

static bool is_comparison(const char *token) {
    return strings_contain(&STRINGS("==", "~=", "<", "<=", ">", ">="), token);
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

static const char *unquoted(Translator *state, const char *literal) {
    return arena_copy(state->arena, literal + 1, strlen(literal) - 2);
}

/* A revision's value is its hash, which neither equals the name that it is shown by nor sorts by
 * age. */
static bool read_compared_revision(Translator *state, size_t index) {
    Strings orders = STRINGS("<", "<=", ">", ">=");
    if (state->sweep->path && (strings_contain(&orders, near(state, index, -1)) ||
                               strings_contain(&orders, near(state, index, 1))))
        return error_usage(state->error, "revisions have no order here; test them with == or !=");
    const char **literal = &state->lua.items[index + (size_t)compared_literal(state, index)];
    const char *name = starts_string(*literal) ? unquoted(state, *literal) : *literal;
    GivenValues revisions = sweep_revisions(state->sweep);
    LIST_EACH (given, revisions)
        if (!starts_name(*literal) &&
            string_equal(revision_name(state->arena, &given->value), name))
            *literal = arena_printf(state->arena, "'%s'", given->value.text);
    return true;
}

/* A literal that a declared axis is compared with is read as a value of that axis. That is what
 * makes resolution == 1000 hold where it looks as if it should. */
static bool read_compared_literal(Translator *state, size_t index, const Parameter *parameter) {
    const Axis *axis = &state->sweep->axes.items[parameter->placeholder.axis];
    if (axis->role == AXIS_IS_REVISION && parameter->placeholder.part == PART_WHOLE)
        return read_compared_revision(state, index);
    int distance = compared_literal(state, index);
    const char **literal = &state->lua.items[index + (size_t)distance];
    if (!distance || parameter->placeholder.part != PART_WHOLE || axis->type == AXIS_ANY ||
        !(starts_string(*literal) || parameter->is_pair))
        return true;
    const char *text = starts_string(*literal) ? unquoted(state, *literal) : *literal;
    AxisValue value;
    if (!axis_parse(state->arena, axis, text, &value))
        return error_usage(state->error, "%s is never %.80s", axis->name, *literal);
    *literal = arena_printf(state->arena, "'%s'", value.text);
    return true;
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

static void make_parameter(Translator *state, size_t index, Parameter parameter) {
    Translation *result = state->result;
    size_t i = 0;
    parameter.name = state->lua.items[index];
    while (i < result->parameters.count &&
           !string_equal(result->parameters.items[i].name, parameter.name))
        i++;
    if (i == result->parameters.count)
        list_push(state->arena, &result->parameters, parameter);
    state->lua.items[index] = arena_printf(state->arena, "v%zu", i);
}

/* Every name that is no function becomes a parameter, so none of Lua's keywords gets through. */
static bool translate_name(Translator *state, size_t index) {
    const char *name = state->lua.items[index];
    if (strings_contain(&STRINGS("and", "or", "not", "true", "false"), name))
        return true;
    if (string_equal(near(state, index, 1), "("))
        return strings_contain(state->functions, name) ||
               fail_unknown(state, "function", name, state->functions);
    Parameter parameter = {.kind = PARAMETER_AXIS};
    if (string_equal(name, "variant")) {
        parameter.kind = PARAMETER_VARIANT;
    } else if (placeholder_find(state->sweep, name, strlen(name), &parameter.placeholder) &&
               parameter.placeholder.axis >= 0) {
        parameter.is_pair = parameter.placeholder.part == PART_WHOLE &&
                            state->sweep->axes.items[parameter.placeholder.axis].type == AXIS_PAIR;
        if (!read_compared_literal(state, index, &parameter))
            return false;
    } else {
        parameter.kind = PARAMETER_METRIC;
        parameter.metric = metrics_find(&state->sweep->metrics, name);
        if (!state->of_sample || parameter.metric == NO_METRIC)
            return fail_unknown_name(state, name);
    }
    make_parameter(state, index, parameter);
    return true;
}

static bool translate_literal(Translator *state, size_t index) {
    const char *token = state->lua.items[index];
    char *end = NULL;
    Scalar literal = starts_string(token) ? (Scalar){unquoted(state, token), NAN}
                                          : (Scalar){NULL, strtod(token, &end)};
    make_parameter(state, index, (Parameter){PARAMETER_LITERAL, .literal = literal});
    return !end || (!*end && isfinite(literal.number)) ||
           error_usage(state->error, "%.80s is not a number; text needs quotes", token);
}

/* The first token of the operand that ends before this one. It reaches back to a boundary outside
 * its own brackets, or with `of_comparison` to a comparison. */
static size_t operand_start(const Translator *state, size_t index, bool of_comparison) {
    for (int depth = 0;; index--) {
        const char *token = near(state, index, -1);
        if (!depth && *token != ')' &&
            (is_boundary(token) || (of_comparison && is_comparison(token))))
            return index;
        depth += (*token == ')') - (*token == '(');
    }
}

/* The last token of the operand of the `not` at this index. */
static size_t negated_end(const Translator *state, size_t index) {
    while (strings_contain(&STRINGS("not", "-", "~", "#"), near(state, index, 0)) ||
           strings_contain(state->functions, near(state, index, 0)))
        index++;
    for (int depth = 0; index < state->lua.count; index++) {
        depth += (*near(state, index, 0) == '(') - (*near(state, index, 0) == ')');
        if (depth <= 0)
            break;
    }
    return index;
}

/* In CONDITION and A or B, what stands before the `or` may be any value. */
static bool is_choice(const Translator *state, size_t start, size_t end) {
    for (size_t i = start; i <= end; i++)
        if (string_equal(near(state, i, -1), "and"))
            return true;
    return false;
}

/* Lua takes any number for true, even 0, so each operand of logic is passed through a check. */
static void check_truths(Translator *state) {
    Strings checked = {0};
    LIST_EACH (token, state->lua)
        list_push(state->arena, &checked, *token);
    for (size_t i = 0; i < state->lua.count; i++) {
        const char *token = state->lua.items[i];
        bool negates = string_equal(token, "not");
        if (!negates && !string_equal(token, "and") && !string_equal(token, "or"))
            continue;
        size_t first = negates ? i + 1 : operand_start(state, i, false);
        size_t last = negates ? negated_end(state, i) : i - 1;
        if (first > last || last >= checked.count || (*token == 'o' && is_choice(state, first, i)))
            continue;
        checked.items[first] = arena_printf(state->arena, "truth(%s", checked.items[first]);
        checked.items[last] = arena_printf(state->arena, "%s)", checked.items[last]);
    }
    state->lua = checked;
}

/* Lua would hold the truth of a == b against c. */
static bool refuse_chain(Translator *state, size_t index) {
    size_t start = operand_start(state, index, true);
    return start == index || !is_comparison(near(state, start, -1)) || !state->sweep->path ||
           error_usage(state->error, "comparisons cannot be chained; join them with \"and\"");
}

static const char *join_source(const Translator *state) {
    Text source = {0};
    text_add(&source, "local truth");
    LIST_EACH (function, *state->functions)
        text_printf(&source, ", %s", *function);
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
    for (size_t i = 0; i < state.lua.count; i++) {
        const char *token = state.lua.items[i];
        if (((starts_string(token) || starts_number(token)) && !translate_literal(&state, i)) ||
            (is_comparison(token) && !refuse_chain(&state, i)))
            return false;
    }
    check_truths(&state);
    translation->source = join_source(&state);
    return true;
}
