/* Reads a config's "figures". The report checks the columns and conditions in them. */
#include "config/parts.h"

#include "base/number.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_FIGURES = 100, LONGEST_NAME = 100, SMALLEST_FONT = 4, LARGEST_FONT = 48 };
/* In points. */
enum { SHORTEST_SIDE = 72, LONGEST_SIDE = 20 * 72 };
static const double LARGEST_END = 1e100;

static const char *place_of(Reader *reader, const cJSON *item) {
    const Place *place = reader_place(reader, item);
    return place->line ? arena_printf(&reader->sweep->arena, "%s:%d:%d: %s", place->file,
                                      place->line, place->column, place->key)
                       : arena_printf(&reader->sweep->arena, "%s: figures", place->file);
}

static bool is_file_stem(const char *name) {
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && (at == name || !strchr("-_.", *at)))
            return false;
    return strlen(name) <= LONGEST_NAME;
}

static bool read_name(Reader *reader, cJSON *item, void *field) {
    if (!read_text(reader, item, field))
        return false;
    const char *name = *(const char **)field;
    LIST_EACH (figure, reader->sweep->figures)
        if (string_equal(figure->name, name))
            return reader_fail(reader, item, "there is already a figure called \"%s\"", name);
    return is_file_stem(name) ||
           reader_expected(
               reader, item,
               "a name for its files: a letter or digit, and then more of those, -, _ or .");
}

static bool read_kind(Reader *reader, cJSON *item, void *field) {
    static const char *const words[] = {[FIGURE_LINES] = "lines",
                                        [FIGURE_BARS] = "bars",
                                        [FIGURE_STACKED] = "stacked",
                                        [FIGURE_HEAT_MAP] = "heatmap",
                                        NULL};
    return read_choice(reader, item, words, field);
}

static bool read_key(Reader *reader, cJSON *item, void *field) {
    return read_choice(reader, item, key_place_names, field);
}

static bool read_scale(Reader *reader, cJSON *item, void *field) {
    static const char *const words[] = {
        [FIGURE_AUTOMATIC] = "auto", [FIGURE_LINEAR] = "linear", [FIGURE_LOG] = "log", NULL};
    return read_choice(reader, item, words, field);
}

static bool read_end(const cJSON *item, bool *given, double *end) {
    *given = !cJSON_IsNull(item);
    return !*given || (scalar_number(item, end) && fabs(*end) < LARGEST_END);
}

static bool read_range(Reader *reader, cJSON *item, void *field) {
    FigureRange *range = field;
    bool ok = cJSON_IsArray(item) && cJSON_GetArraySize(item) == 2 &&
              read_end(item->child, &range->has_least, &range->least) &&
              read_end(item->child->next, &range->has_most, &range->most);
    return (ok && !(range->has_least && range->has_most && range->least >= range->most)) ||
           reader_expected(
               reader, item,
               "a lower and a higher end, such as [0, 16], or [0, null] to leave one open");
}

static bool read_placed_texts(Reader *reader, cJSON *item, void *field) {
    EACH_OF_ONE_OR_MANY (member, item) {
        PlacedText placed = {.place = place_of(reader, member)};
        if (!read_text(reader, member, &placed.text))
            return false;
        list_push(&reader->sweep->arena, (PlacedTexts *)field, placed);
    }
    return true;
}

static bool read_placed_text(Reader *reader, cJSON *item, void *field) {
    PlacedText *placed = field;
    placed->place = place_of(reader, item);
    return read_text(reader, item, &placed->text);
}

static bool read_length(Reader *reader, cJSON *item, void *field) {
    static const struct {
        const char *name;
        double points;
    } units[] = {{"in", 72}, {"cm", 72 / 2.54}, {"mm", 72 / 25.4}, {"pt", 1}};
    const char *text = cJSON_IsString(item) ? item->valuestring : "";
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        double number;
        if (!string_ends_with(text, units[i].name) ||
            !number_parse(arena_copy(&reader->arena, text, strlen(text) - 2), &number))
            continue;
        *(double *)field = number * units[i].points;
        if (*(double *)field >= SHORTEST_SIDE && *(double *)field <= LONGEST_SIDE)
            return true;
    }
    return reader_expected(
        reader, item,
        "a length from 1 to 20 inches, such as \"3.3in\", \"8.4cm\", \"84mm\" or \"240pt\"");
}

static bool read_font_size(Reader *reader, cJSON *item, void *field) {
    double *size = field;
    return (scalar_number(item, size) && *size >= SMALLEST_FONT && *size <= LARGEST_FONT) ||
           reader_expected(reader, item, "a size in points from 4 to 48");
}

/* gnuplot reads what follows a comma as the size, and copies the name into an SVG unescaped. */
static bool read_font(Reader *reader, cJSON *item, void *field) {
    return read_text(reader, item, field) &&
           (!strpbrk(*(const char **)field, ",\"<>&\\\n") ||
            reader_expected(reader, item, "one font's name, such as \"Latin Modern Roman\""));
}

static bool read_labels(Reader *reader, cJSON *item, void *field) {
    return read_named_texts(reader, item, "an object such as {\"omp\": \"OpenMP\"}", field);
}

#define FIGURE(member) offsetof(FigureRequest, member)
static const Setting figure_table[] = {
    {"name", read_name, FIGURE(name)},
    {"kind", read_kind, FIGURE(kind)},
    {"x", read_placed_text, FIGURE(x)},
    {"y", read_placed_texts, FIGURE(y)},
    {"series", read_placed_texts, FIGURE(series)},
    {"value", read_placed_text, FIGURE(value)},
    {"where", read_placed_texts, FIGURE(where)},
    {"width", read_length, FIGURE(style.width)},
    {"height", read_length, FIGURE(style.height)},
    {"font", read_font, FIGURE(style.font)},
    {"font_size", read_font_size, FIGURE(style.font_size)},
    {"key", read_key, FIGURE(style.key)},
    {"title", read_any_text, FIGURE(title)},
    {"x_label", read_any_text, FIGURE(x_label)},
    {"y_label", read_any_text, FIGURE(y_label)},
    {"value_label", read_any_text, FIGURE(value_label)},
    {"labels", read_labels, FIGURE(labels)},
    {"x_scale", read_scale, FIGURE(x_scale)},
    {"y_scale", read_scale, FIGURE(y_scale)},
    {"value_scale", read_scale, FIGURE(value_scale)},
    {"x_range", read_range, FIGURE(x_range)},
    {"y_range", read_range, FIGURE(y_range)},
    {"ideal", read_flag, FIGURE(ideal)},
    {0},
};

static bool check_range(Reader *reader, cJSON *item, FigureRange range, FigureScale scale) {
    bool above_zero = (!range.has_least || range.least > 0) && (!range.has_most || range.most > 0);
    return scale != FIGURE_LOG || above_zero ||
           reader_expected(reader, item, "ends above 0 for a logarithmic axis");
}

static bool read_figure(Reader *reader, cJSON *item) {
    FigureRequest figure = {.place = place_of(reader, item)};
    if (reader->sweep->figures.count == MAX_FIGURES)
        return reader_fail(reader, item, "too many figures: the limit is %d", MAX_FIGURES);
    if (!settings_read(reader, item, figure_table, &figure))
        return false;
    if (!figure.name || !figure.x.text || !figure.y.count)
        return reader_fail(reader, item, "a figure needs \"name\", \"x\" and \"y\"");
    if (figure.value.text && figure.kind != FIGURE_HEAT_MAP)
        return reader_fail(reader, json_member(item, "value"),
                           "only a heat map has a value; lines and bars show \"y\"");
    if (figure.kind == FIGURE_HEAT_MAP && figure.y.count > 1)
        return reader_expected(reader, json_member(item, "y"), "one column for a heat map");
    if (figure.kind == FIGURE_STACKED && figure.y_scale == FIGURE_LOG)
        return reader_fail(reader, json_member(item, "y_scale"),
                           "the parts of a stack add up only on a linear axis");
    if (!check_range(reader, json_member(item, "x_range"), figure.x_range, figure.x_scale) ||
        !check_range(reader, json_member(item, "y_range"), figure.y_range, figure.y_scale))
        return false;
    list_push(&reader->sweep->arena, &reader->sweep->figures, figure);
    return true;
}

bool figures_read(Reader *reader, cJSON *config) {
    cJSON *figures = json_member(config, "figures");
    EACH_OF_ONE_OR_MANY (item, figures)
        if (!read_figure(reader, item))
            return false;
    return true;
}
