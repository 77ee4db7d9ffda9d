#include "report/report.h"

#include "base/files.h"
#include "model/observed.h"
#include "record/samples.h"
#include "report/chart/gnuplot.h"
#include "report/columns/grid.h"
#include "report/export/csv.h"
#include "report/topics/causes.h"
#include "report/topics/history.h"
#include "report/topics/speedup/table.h"
#include "report/topics/topic.h"
#include "report/words/names.h"

/* The results may be a read-only copy, which is no reason to go without a report. */
static void write_samples(ReportFolder *report, const Dataset *dataset, const char *results_folder,
                          Arena *arena, Strings *notices) {
    Text csv SCOPED(text_release) = {0};
    Error error;
    csv_write_samples(&csv, dataset);
    if (results_folder
            ? !file_replace(path_join(arena, results_folder, "samples.csv"), &csv, &error)
            : !report_folder_write(report, "samples.csv", &csv, &error))
        strings_printf(arena, notices, "%s; going on without it", error.message);
}

static bool write_tables(ReportFolder *folder, const Analysis *analysis, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Text text = {0};
    SummaryRefs cases = cases_of(&arena, analysis);
    csv_write_cases(&text, analysis->sweep, &cases);
    bool ok = report_folder_write(folder, "summary.csv", &text, error);
    if (ok) {
        speedup_tables_write(&text, &arena, analysis, FORMAT_MD);
        ok = report_folder_write(folder, "speedup.md", &text, error);
    }
    if (ok && sweep_has_history(analysis->sweep)) {
        history_write_csv(&text, analysis);
        ok = report_folder_write(folder, "changes.csv", &text, error);
    }
    if (ok && analysis->sweep->suite_axis >= 0) {
        suite_write_csv(&text, &arena, analysis);
        ok = report_folder_write(folder, "suite.csv", &text, error);
    }
    if (ok && set_has(sweep_observers(analysis->sweep), OBSERVER_PROFILE)) {
        causes_write_csv(&text, &arena, analysis);
        ok = report_folder_write(folder, "causes.csv", &text, error);
    }
    return ok;
}

static bool write_failures(ReportFolder *folder, const CaseResults *results, Error *error) {
    LIST_EACH (result, *results) {
        const char *name = failure_path(&folder->arena, result);
        if (!name)
            continue;
        Text output = {0};
        stored_output_describe(&output, result->bad_sample);
        if (!report_folder_write(folder, name, &output, error))
            return false;
    }
    return true;
}

static bool write_chart(ReportFolder *folder, const Chart *chart, Error *error) {
    Text text = {0};
    gnuplot_write_data(&text, chart);
    if (!report_folder_write(folder, arena_printf(chart->arena, "%s.dat", chart->name), &text,
                             error))
        return false;
    gnuplot_write_script(&text, chart);
    return report_folder_write(folder, arena_printf(chart->arena, "%s.gp", chart->name), &text,
                               error);
}

static bool write_charts_and_page(ReportFolder *folder, const Analysis *analysis, bool pdf,
                                  Arena *arena, Strings *notices, Error *error) {
    Outline outline = topics_outline(arena, analysis);
    Charts charts = {0};
    LIST_EACH (section, outline.sections) {
        LIST_EACH (chart, section->charts)
            list_push(arena, &charts, *chart);
        LIST_EACH (notice, section->notices)
            list_push(arena, notices, *notice);
    }
    LIST_EACH (chart, charts)
        if (!write_chart(folder, *chart, error))
            return false;
    gnuplot_draw(folder, &charts, pdf, arena, notices);
    Text page SCOPED(text_release) = {0};
    page_write(&page, analysis, &outline, folder->path);
    return report_folder_write(folder, "index.html", &page, error);
}

bool report_write(const Analysis *analysis, const ReportRequest *request, Arena *arena,
                  Strings *notices, Error *error) {
    ReportFolder folder;
    bool ok = report_folder_open(&folder, request->reports_folder, error);
    write_samples(&folder, analysis->dataset, request->results_folder, arena, notices);
    ok = ok && report_folder_note_subject(&folder, analysis->dataset, arena, notices, error) &&
         write_tables(&folder, analysis, error) &&
         write_failures(&folder, &analysis->dataset->cases, error) &&
         write_failures(&folder, &analysis->dataset->limits, error) &&
         write_charts_and_page(&folder, analysis, request->pdf, arena, notices, error) &&
         report_folder_finish(&folder, error);
    report_folder_close(&folder);
    return ok;
}
