#include "report/page/page.h"

#include "base/files.h"
#include "report/page/html.h"
#include "report/topics/speedup/matrix.h"
#include "report/words/names.h"

/* An SVG of thousands of dots is large and slow to show, so its PNG takes its place. */
enum { LARGEST_SVG = 200 << 10, LARGEST_PICTURE = 64 << 20 };

typedef struct {
    const Analysis *analysis;
    const char *folder;
    Text body, links;
    bool undrawn_charts_noted;
    Arena arena;
} Page;

static bool read_picture(Page *page, const Chart *chart, const char *extension, size_t limit,
                         Text *base64) {
    const char *name = arena_printf(&page->arena, "%s.%s", chart->name, extension);
    Text picture = {0};
    Error ignored;
    bool ok = file_read(path_join(&page->arena, page->folder, name), limit, &picture, &ignored);
    if (ok)
        text_add_base64(base64, text_string(&picture), picture.length);
    text_release(&picture);
    return ok;
}

static void add_chart(Text *out, Page *page, const Chart *chart) {
    Text base64 = {0};
    bool svg = read_picture(page, chart, "svg", LARGEST_SVG, &base64);
    if (svg || read_picture(page, chart, "png", LARGEST_PICTURE, &base64))
        html_add_figure(out, svg ? "image/svg+xml" : "image/png", text_string(&base64),
                        chart->title ? chart->title : chart->name,
                        arena_printf(&page->arena, "%s (%s.svg)", chart->caption, chart->name));
    text_release(&base64);
}

static void add_charts(Text *out, Page *page, const Charts *charts) {
    Text figures = {0};
    LIST_EACH (chart, *charts) {
        if ((*chart)->drawn) {
            add_chart(&figures, page, *chart);
        } else if (!page->undrawn_charts_noted) {
            html_add_element(out, "p",
                             "The charts could not be drawn. With gnuplot installed, run "
                             "sweepbench report again.");
            page->undrawn_charts_noted = true;
        }
    }
    if (figures.length)
        text_printf(out, "<div class=\"charts\">\n%s</div>\n", text_string(&figures));
    text_release(&figures);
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
    Arena arena = {0};
    Table table = listed->make ? listed->make(&arena, analysis)
                               : listed->make_of(&arena, analysis, listed->subject);
    table_drop_empty_columns(&table);
    if (table.rows.count)
        html_add_table(out, &table, table.rows.count <= (size_t)listed->most_open_rows);
    table_release(&table);
    arena_release(&arena);
}

/* A section with no content is left out, and so is its link. */
static void add_section(Page *page, const Section *section) {
    Text content = {0};
    LIST_EACH (paragraph, section->paragraphs)
        html_add_element(&content, "p", *paragraph);
    html_add_list(&content, section->id, &section->bullets);
    html_add_list(&content, "bad", &section->notices);
    add_charts(&content, page, &section->charts);
    add_pictures(&content, section);
    LIST_EACH (table, section->tables)
        add_table(&content, page->analysis, table);
    if (content.length) {
        text_printf(&page->links, "<a href=\"#%s\">", section->id);
        html_add_text(&page->links, section->heading);
        text_add(&page->links, "</a>\n");
        text_printf(&page->body, "<section id=\"%s\">\n", section->id);
        html_add_element(&page->body, "h2", section->heading);
        if (section->introduction)
            html_add_element(&page->body, "p", section->introduction);
        text_printf(&page->body, "%s</section>\n", text_string(&content));
    }
    text_release(&content);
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

void page_write(Text *out, const Analysis *analysis, const Strings *findings,
                const Sections *sections, const char *folder) {
    const Sweep *sweep = analysis->sweep;
    Page page = {.analysis = analysis, .folder = folder};
    Section summary = {&page.arena, "summary", .heading = "Summary"};
    section_add_table(&summary, speedup_matrix_for_page, OPEN_UNLESS_HUGE);
    add_section(&page, &summary);
    add_section(&page, &(Section){.id = "findings", .heading = "Findings", .bullets = *findings});
    LIST_EACH (section, *sections)
        add_section(&page, section);

    html_begin(out, arena_printf(&page.arena, "%s: sweepbench report", sweep->name));
    text_add(out, "<header>\n");
    html_add_element(out, "h1", sweep->name);
    if (sweep->description)
        html_add_element(out, "p", sweep->description);
    html_add_element(out, "p", overview(&page.arena, analysis));
    text_printf(out, "<nav>\n%s</nav>\n</header>\n<main>\n%s</main>\n", text_string(&page.links),
                text_string(&page.body));
    html_end(out);
    text_release(&page.body);
    text_release(&page.links);
    arena_release(&page.arena);
}
