/* How an export is written, and the formats of other tools that are one JSON document. */
#include "report/export/export.h"

#include "model/naming.h"
#include "report/words/names.h"
#include "results/metric_samples.h"

static void write_pending(Export *export) {
    export->status = export->status ? export->status : export->write(&export->pending);
    text_truncate(&export->pending, 0);
}

void export_flush(Export *export) {
    enum { BYTES_PER_WRITE = 1 << 16 };
    if (export->pending.length >= BYTES_PER_WRITE)
        write_pending(export);
}

int export_finish(Export *export) {
    write_pending(export);
    text_release(&export->pending);
    return export->status;
}

void export_add_row(Export *export, cJSON *row) {
    text_add(&export->pending, export->rows++ ? ",\n" : "\n");
    json_print(&export->pending, row, true);
    text_truncate(&export->pending, export->pending.length - 1);
    cJSON_Delete(row);
    export_flush(export);
}

/* With every axis, so that a case keeps its name when a config gains a value. */
static const char *export_name(Arena *arena, const Sweep *sweep, const Case *sweep_case) {
    Text name = {0};
    text_add(&name, sweep_case->variant->name);
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (sweep_case->values[i])
            text_printf(&name, "/%s:%s", sweep->axes.items[i].name, sweep_case->values[i]->text);
    return text_finish(&name, arena);
}

/* The arrays are made as text, which takes a tenth of the memory of cJSON's nodes. */
static void add_hyperfine_samples(cJSON *result, const Summary *summary) {
    Text times = {0}, exit_codes = {0};
    Arena arena SCOPED(arena_release) = {0};
    double user = 0, system = 0;
    LIST_EACH (sample, summary->result->samples) {
        if (!sample_counts(sample) || isnan(sample_time(sample, METRIC_E2E)))
            continue;
        text_add_item(&times, ", ", number_text(sample->values[METRIC_E2E]).string);
        text_add_item(&exit_codes, ", ", number_text(sample->exit_code).string);
        user += sample->values[METRIC_USER_TIME];
        system += sample->values[METRIC_SYSTEM_TIME];
    }
    double count = (double)summary->values[METRIC_E2E].count;
    cJSON_AddItemToObject(result, "user", json_exact(user / count));
    cJSON_AddItemToObject(result, "system", json_exact(system / count));
    cJSON_AddRawToObject(result, "times",
                         arena_printf(&arena, "[%s]", text_finish(&times, &arena)));
    cJSON_AddRawToObject(result, "exit_codes",
                         arena_printf(&arena, "[%s]", text_finish(&exit_codes, &arena)));
}

void export_hyperfine(Export *export, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    text_add(&export->pending, "{\"results\": [");
    LIST_EACH (summary, analysis->cases) {
        const Distribution *time = &summary->values[METRIC_E2E];
        if (!time->count)
            continue;
        cJSON *result = cJSON_CreateObject();
        json_add_string(result, "command", export_name(export->arena, sweep, summary->sweep_case));
        json_add_number(result, "mean", distribution_mean(time));
        cJSON_AddItemToObject(result, "stddev", json_exact(distribution_deviation(time)));
        json_add_number(result, "median", time->median.value);
        json_add_number(result, "min", time->sorted[0]);
        json_add_number(result, "max", time->sorted[time->count - 1]);
        add_hyperfine_samples(result, summary);
        /* hyperfine's plot_parametrized.py takes only one, so constants stay out. */
        cJSON *parameters = cJSON_AddObjectToObject(result, "parameters");
        for (size_t i = 0; i < sweep->axes.count; i++)
            if (summary->sweep_case->values[i] && set_has(axes_that_vary(sweep), i))
                json_add_string(parameters, sweep->axes.items[i].name,
                                summary->sweep_case->values[i]->text);
        export_add_row(export, result);
    }
    text_add(&export->pending, "\n]}\n");
}

static void add_gbench_context(cJSON *context, const Analysis *analysis) {
    const Dataset *dataset = analysis->dataset;
    json_add_string(context, "executable", analysis->sweep->name);
    if (!dataset->runs.count)
        return;
    const Run *run = dataset->runs.items[dataset->runs.count - 1];
    json_add_string(context, "date", run->started);
    json_add_number(context, "num_cpus", run->machine.cpus);
    json_add_string(context, "cpu_model", run->machine.cpu);
    json_add_string(context, "gpu_model", run->machine.gpu);
    json_add_string(context, "sweepbench_version", run->version);
}

static void add_gbench_rows(Export *export, const Summary *summary) {
    MetricId measure = summary_timer(summary);
    double repetition = 0;
    Arena arena SCOPED(arena_release) = {0};
    const char *name = export_name(&arena, summary->sweep, summary->sweep_case);
    Samples samples = samples_for_metric(&arena, summary->sweep, summary->result, measure);
    LIST_EACH (sample, samples) {
        double seconds = sample_time(sample, measure),
               cpu = sample->values[METRIC_USER_TIME] + sample->values[METRIC_SYSTEM_TIME];
        if (isnan(seconds))
            continue;
        cJSON *row = cJSON_CreateObject();
        json_add_string(row, "name", name);
        json_add_string(row, "run_name", name);
        json_add_string(row, "run_type", "iteration");
        json_add_number(row, "repetitions", (double)summary->values[measure].count);
        json_add_number(row, "repetition_index", repetition++);
        json_add_number(row, "iterations", 1);
        json_add_number(row, "real_time", round(seconds * 1e12) / 1e3);
        /* compare.py takes logarithms, and a short process can be charged no CPU time at all. */
        json_add_number(row, "cpu_time", fmax(round(cpu * 1e9), 1));
        json_add_string(row, "time_unit", "ns");
        for (MetricId id = 0; id < summary->sweep->metrics.count; id++) {
            const Metric *metric = &summary->sweep->metrics.items[id];
            /* Google Benchmark calls these counters. */
            if (metric_is_user_defined(metric) && !json_member(row, metric->name) &&
                !string_equal(metric->name, "label"))
                json_add_number(row, metric->name, sample->values[id]);
        }
        json_add_string(row, "label", measure_name(summary->sweep, measure));
        export_add_row(export, row);
    }
}

void export_gbench(Export *export, const Analysis *analysis) {
    cJSON *context = cJSON_CreateObject();
    add_gbench_context(context, analysis);
    text_add(&export->pending, "{\"context\": ");
    json_print(&export->pending, context, true);
    cJSON_Delete(context);
    text_add(&export->pending, ", \"benchmarks\": [");
    LIST_EACH (summary, analysis->cases)
        if (summary_is_ok(summary))
            add_gbench_rows(export, summary);
    text_add(&export->pending, "\n]}\n");
}

void export_github(Export *export, const Analysis *analysis) {
    Arena *arena = export->arena;
    text_add(&export->pending, "[");
    LIST_EACH (summary, analysis->cases) {
        MetricId measure = summary_measure(summary), wanted = analysis->sweep->measures.items[0];
        /* The tool ranks a whole file one way, so a time cannot stand in for a rate. */
        if (!summary->values[analysis->measure].count ||
            (measure != wanted && analysis->sweep->metrics.items[wanted].higher_is_better))
            continue;
        const Distribution *time = &summary->values[measure];
        Estimate median = time->median;
        bool sure = estimate_has_interval(median);
        double lo = sure ? median.lo : time->sorted[0];
        double hi = sure ? median.hi : time->sorted[time->count - 1];
        cJSON *row = cJSON_CreateObject();
        json_add_string(row, "name", export_name(arena, analysis->sweep, summary->sweep_case));
        json_add_string(row, "unit", analysis->sweep->metrics.items[measure].unit);
        json_add_number(row, "value", median.value);
        json_add_string(
            row, "range",
            arena_printf(arena, "\u00B1 %.3g", fmax(median.value - lo, hi - median.value)));
        json_add_string(row, "extra",
                        arena_printf(arena, "median %s of %zu sample%s; the range covers %s",
                                     measure_phrase(arena, analysis->sweep, measure), time->count,
                                     plural(time->count), sure ? "its 95% interval" : "them all"));
        export_add_row(export, row);
    }
    text_add(&export->pending, "\n]\n");
}
