#include "model/axis.h"

#include "base/number.h"

#include <limits.h>
#include <math.h>
#include <string.h>

AxisValue axis_pair(Arena *arena, int x, int y) {
    return (AxisValue){
        .text = arena_printf(arena, "%dx%d", x, y), .number = (double)x * y, .x = x, .y = y};
}

AxisValue axis_number(Arena *arena, double number) {
    return (AxisValue){.text = arena_string(arena, number_text(number).string), .number = number};
}

static bool is_count(double number, double most) {
    return number >= 1 && number <= most && number == floor(number);
}

static bool parse_count(const char *text, double most, double *count) {
    return number_parse(text, count) && is_count(*count, most);
}

static bool parse_pair(Arena *arena, const Axis *axis, const char *text, AxisValue *value) {
    const char *cross = strpbrk(text, "xX");
    size_t cross_length = 1;
    if (!cross && (cross = strstr(text, "\u00D7")))
        cross_length = strlen("\u00D7");
    double x, y = 1;
    if (!parse_count(cross ? arena_copy(arena, text, (size_t)(cross - text)) : text, INT_MAX, &x))
        return false;
    if (cross && !parse_count(cross + cross_length, INT_MAX, &y))
        return false;
    *value = axis_pair(arena, (int)x, (int)(!cross && axis->square ? x : y));
    return true;
}

static bool parse_choice(Arena *arena, const Axis *axis, const char *text, AxisValue *value) {
    const char *comma = axis->chunked ? strchr(text, ',') : NULL;
    const char *word = arena_copy(arena, text, comma ? (size_t)(comma - text) : strlen(text));
    double chunk;
    if (!strings_contain(&axis->choices, word) ||
        (comma && !parse_count(comma + 1, INT_MAX, &chunk)))
        return false;
    value->text = comma ? arena_printf(arena, "%s,%.0f", word, chunk) : word;
    return true;
}

static bool parse_box(Arena *arena, const char *text, AxisValue *value) {
    double edges[4];
    for (int i = 0; i < 4; i++) {
        size_t length = strcspn(text, ",");
        if (text[length] != (i < 3 ? ',' : '\0') ||
            !number_parse(arena_copy(arena, text, length), &edges[i]))
            return false;
        text += length + 1;
    }
    value->text = arena_printf(arena, "%s,%s,%s,%s", number_text(edges[0]).string,
                               number_text(edges[1]).string, number_text(edges[2]).string,
                               number_text(edges[3]).string);
    return edges[0] < edges[1] && edges[2] < edges[3];
}

bool axis_parse(Arena *arena, const Axis *axis, const char *text, AxisValue *value) {
    double number;
    *value = (AxisValue){.number = NAN};
    switch (axis->type) {
    case AXIS_ANY:
        value->text = arena_string(arena, text);
        if (axis->role != AXIS_IS_REVISION && number_parse(text, &number))
            value->number = number;
        return true;
    case AXIS_COUNT:
    case AXIS_NUMBER:
        if (axis->type == AXIS_COUNT ? !size_parse(text, &number) || !is_count(number, axis->most)
                                     : !number_parse(text, &number))
            return false;
        *value = axis_number(arena, number);
        return true;
    case AXIS_PAIR:
        return parse_pair(arena, axis, text, value);
    case AXIS_CHOICE:
        return parse_choice(arena, axis, text, value);
    case AXIS_BOX:
        return parse_box(arena, text, value);
    }
    return false;
}

const char *axis_expectation(Arena *arena, const Axis *axis) {
    switch (axis->type) {
    case AXIS_COUNT:
        return arena_printf(arena, "a whole number from 1 to %.0f%s", axis->most,
                            axis->role == AXIS_IS_THREADS ? ", \"cores\" or \"max\"" : "");
    case AXIS_NUMBER:
        return "a number";
    case AXIS_PAIR:
        return axis->square ? "a whole number from 1, or a size such as \"1920x1080\""
                            : "a whole number from 1, or a shape such as \"16x16\"";
    case AXIS_CHOICE:
        return arena_printf(arena,
                            axis->chunked ? "a word such as \"%s\", alone or with a comma and a "
                                            "chunk size from 1"
                                          : "a word such as \"%s\"",
                            axis->choices.items[0]);
    case AXIS_BOX:
        return "[xmin, xmax, ymin, ymax] with each minimum below its maximum";
    default:
        return "a number or text";
    }
}
