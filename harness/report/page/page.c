#include "report/page/page.h"

#include "analysis/trend.h"
#include "base/files.h"
#include "report/names.h"
#include "report/page/html.h"
#include "report/topics/detail_tables.h"
#include "report/topics/findings.h"
#include "report/topics/notes.h"
#include "report/topics/speedup_table.h"

enum { MOST_OPEN_ROWS = 16, MOST_OPEN_HEADLINE_ROWS = 100, MOST_PICTURES = 24 };
/* An SVG of thousands of dots is large and slow to show; its PNG takes its place. */
enum { LARGEST_SVG = 200 << 10, LARGEST_PICTURE = 64 << 20 };

typedef struct {
    const Analysis *analysis;
    const Charts *charts;
    const char *folder;
    Text body, links;
    Text section; /* the content of the one being written */
    Arena arena;
} Page;

/* A section with no content is left out, with its link. */
static void end_section(Page *page, const char *id, const char *heading, const char *intro) {
    if (!page->section.length)
        return;
    text_printf(&page->links, "<a href=\"#%s\">%s</a>\n", id, heading);
    text_printf(&page->body, "<section id=\"%s\">\n<h2>%s</h2>\n", id, heading);
    if (intro)
        html_add_element(&page->body, "p", intro);
    text_printf(&page->body, "%s</section>\n", text_string(&page->section));
    text_truncate(&page->section, 0);
}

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

static void add_charts(Page *page, Topic topic) {
    Text figures = {0}, base64 = {0};
    LIST_EACH (item, *page->charts) {
        const Chart *chart = *item;
        if (chart->topic != topic || !chart->drawn)
            continue;
        text_truncate(&base64, 0);
        bool svg = read_picture(page, chart, "svg", LARGEST_SVG, &base64);
        if (svg || read_picture(page, chart, "png", LARGEST_PICTURE, &base64))
            html_add_figure(&figures, svg ? "image/svg+xml" : "image/png", text_string(&base64),
                            chart->title,
                            arena_printf(&page->arena, "%s (%s.svg)", chart->caption, chart->name));
    }
    if (figures.length)
        text_printf(&page->section, "<div class=\"charts\">\n%s</div>\n", text_string(&figures));
    text_release(&figures);
    text_release(&base64);
}

static void add_table(Page *page, TableMaker *make, size_t most_open_rows) {
    Arena arena = {0};
    Table table = make(&arena, page->analysis);
    table_drop_empty_columns(&table);
    if (table.rows.count)
        html_add_table(&page->section, &table, table.rows.count <= most_open_rows);
    table_release(&table);
    arena_release(&arena);
}

static Table best_table(Arena *arena, const Analysis *analysis) {
    Table table = speedup_table(arena, analysis, SHOW_BEST_TUNINGS);
    table.title = "Each variant at its best tuning";
    notes_add_legend(arena, &table.notes, analysis);
    return table;
}

static Table every_case_table(Arena *arena, const Analysis *analysis) {
    Table table = speedup_table(arena, analysis, SHOW_EVERY_CASE);
    table.title = "Every case";
    return table;
}

static void add_speedup(Page *page) {
    const Analysis *analysis = page->analysis;
    Strings lead = speedup_table_lead(&page->arena, analysis);
    Text paragraph = {0};
    LIST_EACH (line, lead)
        text_printf(&paragraph, "%s%s", paragraph.length ? " " : "", *line);
    html_add_element(&page->section, "p", text_finish(&paragraph, &page->arena));
    add_charts(page, TOPIC_SPEEDUP);
    if (page->charts->count && !page->charts->items[0]->drawn)
        html_add_element(&page->section, "p",
                         "The charts could not be drawn. With gnuplot installed, run "
                         "sweepbench report again.");
    add_table(page, best_table, MOST_OPEN_HEADLINE_ROWS);
    if (analysis->cases.count > analysis->variants.count)
        add_table(page, every_case_table, 0);
    end_section(page, "speedup", "Speedup", NULL);
}

static void add_failures(Page *page) {
    Strings notes = {0};
    notes_add_failures(&page->arena, &notes, page->analysis);
    html_add_list(&page->section, "failures", &notes);
    add_table(page, failure_table, 0);
    end_section(page, "failures", "Failed and skipped", NULL);
}

static void add_analyses(Page *page) {
    bool weak = page->analysis->sweep->weak;
    add_charts(page, TOPIC_TIME);
    add_table(page, growth_table, MOST_OPEN_ROWS);
    end_section(page, "time", "Time", NULL);

    add_charts(page, TOPIC_SCALING);
    add_table(page, scaling_fit_table, MOST_OPEN_ROWS);
    add_table(page, scaling_table, MOST_OPEN_ROWS);
    end_section(page, "scaling", weak ? "Weak scaling" : "Strong scaling",
                weak ? "The problem grows with the number of workers, so ideally the time stays "
                       "the same. Gustafson's speedup is the work done in a given time."
                     : "The problem stays the same while workers are added. A level Karp-Flatt "
                       "fraction is a fixed serial part; a rising one is growing overhead.");

    add_charts(page, TOPIC_TUNING);
    add_table(page, tuning_table, MOST_OPEN_ROWS);
    end_section(page, "tuning", "Tuning", NULL);

    add_charts(page, TOPIC_PHASES);
    add_table(page, crossover_table, MOST_OPEN_ROWS);
    add_table(page, phase_table, MOST_OPEN_ROWS);
    end_section(page, "phases", "Where the time goes",
                "Start-up is all that a program does not report as a phase, its exit included.");

    add_charts(page, TOPIC_LIMITS);
    add_table(page, limit_table, MOST_OPEN_ROWS);
    add_table(page, rate_table, 0);
    end_section(page, "limits", page->analysis->limits.count ? "Limits" : "Rates", NULL);

    add_charts(page, TOPIC_DRIFT);
    end_section(page, "drift", "Drift", NULL);
}

/* A wrong picture is the one worth seeing. */
static const CaseResult *case_with_picture(const VariantSummary *tunings) {
    const CaseResult *chosen = NULL;
    LIST_EACH (summary, tunings->cases)
        if (summary->result->preview && (!chosen || summary->result->status == STATUS_WRONG))
            chosen = summary->result;
    return chosen;
}

static const ProblemSummary *problem_with_most_pictures(const Analysis *analysis) {
    const ProblemSummary *best = NULL;
    size_t most = 1;
    LIST_EACH (on_problem, analysis->problems) {
        size_t pictures = 0;
        LIST_EACH (tunings, on_problem->variants)
            pictures += case_with_picture(tunings) != NULL;
        if (pictures >= most) {
            most = pictures;
            best = on_problem;
        }
    }
    return best;
}

static void add_pictures(Page *page) {
    static const char *const checks[] = {[VERIFIED_UNCHECKED] = "not checked",
                                         [VERIFIED_BY_CHECKSUM] = "same checksum",
                                         [VERIFIED_BY_VALUE] = "value agrees",
                                         [VERIFIED_WRONG] = "WRONG"};
    const ProblemSummary *on_problem = problem_with_most_pictures(page->analysis);
    if (!on_problem)
        return;
    size_t shown = 0;
    text_add(&page->section, "<div class=\"pictures\">\n");
    LIST_EACH (tunings, on_problem->variants) {
        const CaseResult *result = case_with_picture(tunings);
        if (!result || shown++ >= MOST_PICTURES)
            continue;
        const char *name = tunings->variant->name;
        const char *check = result->baseline == result ? "baseline" : checks[result->verified];
        html_add_figure(&page->section, "image/png", result->preview, name,
                        arena_printf(&page->arena, "%s: %s", name, check));
    }
    text_add(&page->section, "</div>\n");
    end_section(page, "pictures", "Pictures",
                arena_printf(&page->arena, "What each variant computed%s.",
                             at_problem(&page->arena, page->analysis->sweep, on_problem->problem)));
}

static void add_method(Page *page) {
    static const char *const paragraphs[] = {
        "Every sample is a fresh process. Cases are measured in rounds, each in a new shuffled "
        "order, so that slow changes in the machine fall on all of them alike.",
        "Kernel time is what the program reports for the computation alone. End-to-end time runs "
        "from its start to its exit, less any time that it spent only on being measured.",
        "A time is the median of a case's samples, with a distribution-free 95% interval. A "
        "speedup is the ratio of two medians on the same problem and class of machine; its "
        "interval combines those of both. With fewer than 6 samples there is no interval. "
        "Intervals cover the noise within these runs, not the differences between days.",
        "The best tuning is the one with the lowest median, which flatters it a little when "
        "several are close. Those whose ratio to it has an interval that includes 1 cannot be "
        "told from it."};
    for (size_t i = 0; i < COUNT_OF(paragraphs); i++)
        html_add_element(&page->section, "p", paragraphs[i]);
    add_table(page, variant_table, MOST_OPEN_ROWS);
    end_section(page, "method", "Method", NULL);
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

void page_write(Text *out, const Analysis *analysis, const Charts *charts, const char *folder) {
    const Sweep *sweep = analysis->sweep;
    Page page = {.analysis = analysis, .charts = charts, .folder = folder};
    Strings findings = findings_of(&page.arena, analysis);
    html_add_list(&page.section, "findings", &findings);
    end_section(&page, "findings", "Findings", NULL);
    add_speedup(&page);
    add_failures(&page);
    add_analyses(&page);
    add_pictures(&page);
    add_table(&page, machine_table, MOST_OPEN_HEADLINE_ROWS);
    add_table(&page, run_table, 0);
    end_section(&page, "machine", "Machine", NULL);
    add_method(&page);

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
    text_release(&page.section);
    arena_release(&page.arena);
}
