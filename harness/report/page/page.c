/* index.html: the whole report as one file. It opens with the answer, and folds the topics away. */
#include "report/section.h"

#include "base/files.h"
#include "report/topics/speedup/matrix.h"
#include "report/words/characters.h"

enum { MOST_ROWS = 2000, LONGEST_PINNED_CELL = 20, LONGEST_UNBROKEN_CELL = 44 };
enum { FINDINGS_IN_SIGHT = 5, WIDEST_WITH_NOTES_BESIDE = 130 };

/* The build makes these from style.css and page.js. */
extern const char style_css[], page_js[];

/* Every string goes through this, so it is safe between tags and in a quoted attribute. */
static void html_add_text(Text *out, const char *text) {
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};
    while (*text) {
        uint32_t code = utf8_take_printable(&text);
        if (code < COUNT_OF(entities) && entities[code])
            text_add(out, entities[code]);
        else
            text_add_code_point(out, code);
    }
}

static void html_add_element(Text *out, const char *tag, const char *text) {
    text_printf(out, "<%s>", tag);
    html_add_text(out, text);
    text_printf(out, "</%s>\n", tag);
}

static void html_add_list(Text *out, const char *class_name, const Strings *items) {
    if (!items->count)
        return;
    text_printf(out, "<ul class=\"%s\">\n", class_name);
    LIST_EACH (item, *items)
        html_add_element(out, "li", *item);
    text_add(out, "</ul>\n");
}

/* A short variant name stays in view while a wide table scrolls under it. */
static const char *class_of(const Column *column, const char *text) {
    size_t width = text_columns(text);
    if (column->numeric || !width)
        return "";
    if (width <= LONGEST_PINNED_CELL && string_equal(column->heading, "variant"))
        return " class=v";
    return width > LONGEST_UNBROKEN_CELL ? " class=long" : " class=t";
}

static void add_cell(Text *out, const Column *column, const Cell *cell) {
    text_printf(out, "<td%s", class_of(column, cell->text));
    if (isfinite(cell->order))
        text_printf(out, " data-v=%.5g", cell->order);
    text_add_char(out, '>');
    html_add_text(out, cell->text);
    if (cell->interval)
        text_printf(out, " <small>%s</small>", cell->interval);
    html_add_text(out, cell->tail ? cell->tail : "");
    text_add(out, "</td>");
}

static void add_row(Text *out, const Table *table, const Row *row) {
    static const char *const tones[] = {
        [ROW_PLAIN] = "", [ROW_STRONG] = "strong", [ROW_FAINT] = "faint", [ROW_BAD] = "bad"};
    if (row->tone != ROW_PLAIN || row->starts_group)
        text_printf(out, "<tr class=\"%s%s\">", row->starts_group ? "group " : "",
                    tones[row->tone]);
    else
        text_add(out, "<tr>");
    for (size_t i = 0; i < table->columns.count; i++)
        add_cell(out, &table->columns.items[i], table_cell(table, row, i));
    text_add(out, "</tr>\n");
}

/* Notes that would be squeezed or out of sight beside their row go on a line under it. */
static const char *table_attributes(const Table *table) {
    size_t last = table->columns.count - 1;
    if (table->is_matrix)
        return " class=matrix";
    if (string_equal(table->columns.items[last].heading, "notes") &&
        table_text_width(table) > WIDEST_WITH_NOTES_BESIDE)
        return arena_printf(table->arena, " class=noted style=\"--columns:%zu\"", last);
    return last == 1 ? " class=pairs" : "";
}

/* The title opens and closes it. A very long table is cut, and says so. */
static void html_add_table(Text *out, const Table *table, bool open) {
    text_printf(out, "<details%s>\n<summary>", open ? " open" : "");
    html_add_text(out, table->title);
    text_printf(out, " <small>%zu row%s</small></summary>\n", table->rows.count,
                plural(table->rows.count));
    text_printf(out, "<div class=\"scroll\"><table%s>\n<thead><tr>", table_attributes(table));
    LIST_EACH (column, table->columns) {
        text_printf(out, "<th%s><button>", class_of(column, column->heading));
        html_add_text(out, column->heading);
        text_add(out, "</button></th>");
    }
    text_add(out, "</tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < table->rows.count && i < MOST_ROWS; i++)
        add_row(out, table, &table->rows.items[i]);
    text_add(out, "</tbody>\n</table></div>\n");
    if (table->rows.count > MOST_ROWS)
        text_printf(out, "<p>These are the first %d rows; summary.csv has every case.</p>\n",
                    MOST_ROWS);
    html_add_list(out, "notes", &table->notes);
    text_add(out, "</details>\n");
}

static void html_add_figure(Text *out, const char *media_type, const char *base64, const char *alt,
                            const char *caption) {
    if (!string_is_base64(base64))
        return;
    text_add(out, "<figure><img alt=\"");
    html_add_text(out, alt);
    text_printf(out, "\" src=\"data:%s;base64,%s\">\n", media_type, base64);
    html_add_element(out, "figcaption", caption);
    text_add(out, "</figure>\n");
}

/* An SVG of thousands of dots is large and slow to show, so its PNG takes its place. */
enum { LARGEST_SVG = 200 << 10, LARGEST_PICTURE = 64 << 20 };

typedef struct {
    const Analysis *analysis;
    const char *folder;
    const Outline *outline;
    bool undrawn_charts_noted;
    Arena arena;
} Page;

static bool read_picture(Page *page, const Chart *chart, const char *extension, size_t limit,
                         Text *base64) {
    const char *name = arena_printf(&page->arena, "%s.%s", chart->name, extension);
    Text picture SCOPED(text_release) = {0};
    Error ignored;
    bool ok = file_read(path_join(&page->arena, page->folder, name), limit, &picture, &ignored);
    if (ok)
        text_add_base64(base64, text_string(&picture), picture.length);
    return ok;
}

static void add_chart(Text *out, Page *page, const Chart *chart) {
    if (!chart->drawn) {
        if (!page->undrawn_charts_noted)
            html_add_element(out, "p",
                             "The charts could not be drawn. With gnuplot installed, run "
                             "sweepbench report again.");
        page->undrawn_charts_noted = true;
        return;
    }
    Text base64 SCOPED(text_release) = {0};
    bool svg = read_picture(page, chart, "svg", LARGEST_SVG, &base64);
    if (svg || read_picture(page, chart, "png", LARGEST_PICTURE, &base64))
        html_add_figure(out, svg ? "image/svg+xml" : "image/png", text_string(&base64),
                        chart->title ? chart->title : chart->name,
                        arena_printf(&page->arena, "%s (%s.svg)", chart->caption, chart->name));
}

/* The chart that goes with the answer is not shown twice. */
static void add_charts(Text *out, Page *page, const Charts *charts) {
    Text figures SCOPED(text_release) = {0};
    LIST_EACH (chart, *charts)
        if (*chart != page->outline->chart)
            add_chart(&figures, page, *chart);
    if (figures.length)
        text_printf(out, "<div class=\"charts\">\n%s</div>\n", text_string(&figures));
}

static void add_pictures(Text *out, const Section *section) {
    if (!section->pictures.count)
        return;
    text_add(out, "<div class=\"pictures\">\n");
    LIST_EACH (picture, section->pictures)
        html_add_figure(out, "image/png", picture->png_base64, picture->name, picture->caption);
    text_add(out, "</div>\n");
}

static void add_table(Text *out, const Analysis *analysis, const SectionTable *listed) {
    Arena arena SCOPED(arena_release) = {0};
    Table table SCOPED(table_release) = listed->make
                                            ? listed->make(&arena, analysis)
                                            : listed->make_of(&arena, analysis, listed->subject);
    table_drop_empty_columns(&table);
    if (table.rows.count)
        html_add_table(out, &table, table.rows.count <= (size_t)listed->most_open_rows);
}

/* A section with no content is left out. */
static void add_section(Text *out, Page *page, const Section *section) {
    Text content SCOPED(text_release) = {0};
    LIST_EACH (paragraph, section->paragraphs)
        html_add_element(&content, "p", *paragraph);
    html_add_list(&content, section->id, &section->bullets);
    html_add_list(&content, "bad", &section->notices);
    add_charts(&content, page, &section->charts);
    add_pictures(&content, section);
    LIST_EACH (table, section->tables)
        add_table(&content, page->analysis, table);
    if (!content.length)
        return;
    text_printf(out, "<section id=\"%s\"><details%s>\n<summary>", section->id,
                section->starts_open ? " open" : "");
    html_add_element(out, "h2", section->heading);
    text_add(out, "</summary>\n");
    if (section->introduction)
        html_add_element(out, "p", section->introduction);
    text_printf(out, "%s</details></section>\n", text_string(&content));
}

static Strings part_of(const Strings *all, size_t from, size_t most) {
    if (from >= all->count)
        return (Strings){0};
    return (Strings){.items = all->items + from, .count = MIN(most, all->count - from)};
}

static void add_opening(Text *out, Page *page) {
    const Outline *outline = page->outline;
    Strings answer = part_of(&outline->findings, 0, 1);
    Strings in_sight = part_of(&outline->findings, 1, FINDINGS_IN_SIGHT);
    Strings folded = part_of(&outline->findings, 1 + FINDINGS_IN_SIGHT, SIZE_MAX);
    text_add(out, "<section id=\"findings\">\n");
    html_add_list(out, "answer", &answer);
    html_add_list(out, "warnings", &outline->warnings);
    text_add(out, "<div class=\"beside\">\n");
    if (outline->chart)
        add_chart(out, page, outline->chart);
    text_add(out, "<div>\n");
    html_add_list(out, "findings", &in_sight);
    if (folded.count) {
        text_printf(out, "<details>\n<summary>%zu more finding%s</summary>\n", folded.count,
                    plural(folded.count));
        html_add_list(out, "findings", &folded);
        text_add(out, "</details>\n");
    }
    text_add(out, "</div>\n</div>\n</section>\n<section id=\"summary\">\n");
    for (size_t figure = 0; figure < BOTH_FIGURES; figure++)
        add_table(out, page->analysis,
                  &(SectionTable){NULL, OPEN_UNLESS_HUGE, speedup_matrix_for_page, figure});
    text_add(out, "</section>\n");
}

static const char *overview(Arena *arena, const Analysis *analysis) {
    const Dataset *dataset = analysis->dataset;
    size_t samples = 0;
    LIST_EACH (result, dataset->cases)
        samples += result->samples.count;
    Text line = {0};
    text_printf(&line, "%zu case%s, %zu sample%s", analysis->cases.count,
                plural(analysis->cases.count), samples, plural(samples));
    Strings models = {0};
    LIST_EACH (run, dataset->runs) {
        if ((*run)->machine.cpu)
            strings_add_once(arena, &models, (*run)->machine.cpu);
        if ((*run)->machine.gpu)
            strings_add_once(arena, &models, (*run)->machine.gpu);
    }
    LIST_EACH (model, models)
        text_printf(&line, " \u00B7 %s", *model);
    if (dataset->runs.count && dataset->runs.items[dataset->runs.count - 1]->started)
        text_printf(&line, " \u00B7 %.10s", dataset->runs.items[dataset->runs.count - 1]->started);
    return text_finish(&line, arena);
}

static void html_begin(Text *out, const char *title) {
    text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<link rel=\"icon\" href=\"data:,\">\n");
    html_add_element(out, "title", title);
    text_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", style_css);
}

void page_write(Text *out, const Analysis *analysis, const Outline *outline, const char *folder) {
    const Sweep *sweep = analysis->sweep;
    Page page = {analysis, folder, .outline = outline};
    html_begin(out, arena_printf(&page.arena, "%s: sweepbench report", sweep->name));
    text_add(out, "<header>\n");
    html_add_element(out, "h1", sweep->name);
    if (sweep->description)
        html_add_element(out, "p", sweep->description);
    html_add_element(out, "p", overview(&page.arena, analysis));
    text_add(out, "</header>\n<main>\n");
    add_opening(out, &page);
    LIST_EACH (section, outline->sections)
        add_section(out, &page, section);
    text_printf(out, "</main>\n<script>\n%s</script>\n</body>\n</html>\n", page_js);
    arena_release(&page.arena);
}
