#include "report/topics/detail_tables.h"

#include "analysis/limits.h"
#include "analysis/phases.h"
#include "analysis/scaling.h"
#include "analysis/trend.h"
#include "analysis/tuning.h"
#include "report/names.h"

enum { MOST_TIES_NAMED = 12 };

/* The problem, the variant and the tuning, each on those of `axes` that it has. */
static Table table_of_cases(Arena *arena, const char *title, const Sweep *sweep, uint32_t axes) {
    Table table = {.arena = arena, .title = title};
    table_add_axis_columns(&table, sweep, axes & axes_of_problem(sweep));
    table_add_column(&table, "variant", false);
    table_add_axis_columns(&table, sweep, axes & axes_of_tuning(sweep));
    return table;
}

static void add_case(Table *table, const Sweep *sweep, const Case *sweep_case, uint32_t axes,
                     bool starts_group) {
    table_add_row(table, ROW_PLAIN, starts_group);
    table_add_axis_cells(table, sweep, sweep_case->values, axes & axes_of_problem(sweep));
    table_add_text(table, sweep_case->variant->name);
    table_add_axis_cells(table, sweep, sweep_case->values, axes & axes_of_tuning(sweep));
}

static void add_percent(Table *table, double fraction) {
    table_add_number(table, percent_text(fraction).string, fraction);
}

static void add_count(Table *table, size_t count) {
    table_add_number(table, number_text((double)count).string, (double)count);
}

/* Two points leave a one-parameter law nothing to miss. */
static void add_fit_quality(Table *table, Fit fit) {
    add_count(table, fit.points);
    add_percent(table, fit.points > 2 ? fit.misfit : NAN);
}

Table scaling_fit_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    if (!analysis->curves.count)
        return (Table){0};
    uint32_t scaled = 1u << sweep->scaling_axis, axes = axes_that_vary(sweep) & ~scaled;
    Table table =
        table_of_cases(arena, sweep->weak ? "Gustafson fits" : "Amdahl fits", sweep, axes);
    table_add_column(&table, "best speedup", true);
    table_add_axis_columns(&table, sweep, scaled);
    table_add_column(&table, "serial fraction", true);
    table_add_column(&table, "points fitted", true);
    table_add_column(&table, "largest misfit", true);
    LIST_EACH (curve, analysis->curves) {
        const Summary *peak = curve_peak(curve);
        add_case(&table, sweep, curve_start(curve), axes, false);
        table_add_figure(&table, figure_ratio(peak->own_speedup), peak->own_speedup.value);
        table_add_axis_cells(&table, sweep, peak->sweep_case->values, scaled);
        add_percent(&table, curve->fit.parameter);
        add_fit_quality(&table, curve->fit);
    }
    return table;
}

Table scaling_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    uint32_t axes = axes_worth_naming(sweep);
    Table table = table_of_cases(arena, "Scaling, point by point", sweep, axes);
    table_add_column(&table, "time", true);
    table_add_column(&table, sweep->weak ? "Gustafson speedup" : "speedup", true);
    table_add_column(&table, sweep->weak ? "weak efficiency" : "efficiency", true);
    table_add_column(&table, "Karp-Flatt", true);
    table_add_column(&table, "notes", false);
    LIST_EACH (curve, analysis->curves) {
        LIST_EACH (point, curve->points) {
            const Summary *summary = *point;
            Estimate time = summary->values[curve->measure].median;
            add_case(&table, sweep, summary->sweep_case, axes, point == curve->points.items);
            table_add_figure(&table, figure_seconds(time), time.value);
            table_add_figure(&table, figure_ratio(summary->own_speedup),
                             summary->own_speedup.value);
            add_percent(&table, summary->efficiency.value);
            add_percent(&table, summary->karp_flatt);
            table_add_text(&table, summary_is_oversubscribed(summary) ? "oversubscribed" : NULL);
        }
    }
    return table;
}

static void add_growth(Table *table, const Analysis *analysis, const Slice *slice) {
    const Sweep *sweep = analysis->sweep;
    const Axis *axis = &sweep->axes.items[slice->axis];
    bool first = true;
    LIST_EACH (variant, sweep->variants) {
        Fit fit = slice_growth(slice, *variant, analysis->measure);
        if (isnan(fit.parameter))
            continue;
        table_add_row(table, ROW_PLAIN, first);
        first = false;
        table_add_text(table, axis_quantity(axis));
        table_add_text(table,
                       values_name(table->arena, sweep, slice->problems.items[0]->problem->values,
                                   axes_that_vary(sweep) & ~(1u << slice->axis)));
        table_add_text(table, (*variant)->name);
        table_add_number(table, exponent_text(fit.parameter).string, fit.parameter);
        add_fit_quality(table, fit);
    }
}

Table growth_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {.arena = arena,
                   .title = arena_printf(arena, "Fitted exponents of %s time",
                                         measure_name(analysis->measure))};
    table_add_column(&table, "against", false);
    table_add_column(&table, "with", false);
    table_add_column(&table, "variant", false);
    table_add_column(&table, "exponent", true);
    table_add_column(&table, "points fitted", true);
    table_add_column(&table, "largest misfit", true);
    for (int axis = 0; axis < (int)sweep->axes.count; axis++) {
        if (!((axes_of_problem(sweep) & axes_that_vary(sweep)) >> axis & 1))
            continue;
        Slices slices = slices_along(arena, analysis, axis);
        LIST_EACH (slice, slices)
            add_growth(&table, analysis, slice);
    }
    return table;
}

static const char *describe_ties(Arena *arena, const Sweep *sweep, const Tuning *tuning) {
    Text ties = {0};
    for (size_t i = 0; i < tuning->ties.count && i < MOST_TIES_NAMED; i++)
        text_printf(&ties, "%s%s", i ? "; " : "",
                    values_name(arena, sweep, tuning->ties.items[i]->sweep_case->values,
                                axes_of_tuning(sweep) & axes_that_vary(sweep)));
    if (tuning->ties.count > MOST_TIES_NAMED)
        text_printf(&ties, "; and %zu more", tuning->ties.count - MOST_TIES_NAMED);
    if (tuning->unjudged)
        text_printf(&ties, "%stoo few samples to judge %zu", ties.length ? "; " : "",
                    tuning->unjudged);
    text_add(&ties, ties.length ? "" : "none");
    return text_finish(&ties, arena);
}

Table tuning_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = table_of_cases(arena, "Best tuning", sweep, axes_that_vary(sweep));
    table_add_column(&table, "time", true);
    table_add_column(&table, "worst / best", true);
    table_add_column(&table, "cannot be told from it", false);
    LIST_EACH (tunings, analysis->variants) {
        Tuning tuning = tuning_of(arena, tunings);
        if (tuning.tunings < 2)
            continue;
        Estimate time = tunings->best->values[tunings->measure].median;
        Estimate spread = summaries_ratio(tuning.worst, tunings->best, tunings->measure);
        add_case(&table, sweep, tunings->best->sweep_case, axes_that_vary(sweep), false);
        table_add_figure(&table, figure_seconds(time), time.value);
        table_add_figure(&table, figure_ratio(spread), spread.value);
        table_add_text(&table, describe_ties(arena, sweep, &tuning));
    }
    return table;
}

static void add_seconds(Table *table, double seconds) {
    Estimate time = {seconds > 0 ? seconds : NAN, NAN, NAN};
    table_add_number(table, figure_seconds(time).value, time.value);
}

Table phase_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table =
        table_of_cases(arena, "Phases of the median sample", sweep, axes_that_vary(sweep));
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        table_add_column(&table, phase_name(phase), true);
    table_add_column(&table, "end-to-end", true);
    LIST_EACH (tunings, analysis->variants) {
        const Summary *best = variant_fastest(tunings, METRIC_E2E);
        Phases phases;
        if (!best || !phases_of(best, &phases))
            continue;
        add_case(&table, sweep, best->sweep_case, axes_that_vary(sweep), false);
        for (Phase phase = 0; phase < PHASE_COUNT; phase++)
            add_seconds(&table, phases.seconds[phase]);
        add_seconds(&table, phases.total);
    }
    return table;
}

static void add_pairs(Table *table, const Sweep *sweep, const Crossover *crossover) {
    LIST_EACH (pair, crossover->pairs) {
        table_add_row(table, pair == crossover->from ? ROW_STRONG : ROW_PLAIN,
                      pair == crossover->pairs.items);
        table_add_axis_cells(table, sweep, pair->gpu->sweep_case->values,
                             axes_of_problem(sweep) & axes_that_vary(sweep));
        table_add_text(table, tuned_name(table->arena, sweep, pair->cpu->sweep_case));
        table_add_text(table, tuned_name(table->arena, sweep, pair->gpu->sweep_case));
        table_add_figure(table, figure_ratio(pair->kernel_lead), pair->kernel_lead.value);
        table_add_figure(table, figure_ratio(pair->e2e_lead), pair->e2e_lead.value);
        table_add_text(table, pair->gpu->sweep_case->variant->skips_work ? "skips work" : NULL);
    }
}

Table crossover_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {.arena = arena, .title = "The GPU's speedup over the best CPU variant"};
    table_add_axis_columns(&table, sweep, axes_of_problem(sweep) & axes_that_vary(sweep));
    table_add_column(&table, "best CPU", false);
    table_add_column(&table, "best GPU", false);
    table_add_column(&table, "kernel", true);
    table_add_column(&table, "end-to-end", true);
    table_add_column(&table, "notes", false);
    list_push(arena, &table.notes,
              "The cases named are the fastest end to end; the kernel figure compares each side's "
              "best kernel time. From a bold row on, the GPU stays ahead end to end.");
    Slices slices = slices_along(arena, analysis, main_axis(sweep));
    for (int skips_work = 0; skips_work <= 1; skips_work++) {
        LIST_EACH (slice, slices) {
            Crossover crossover = slice_crossover(arena, slice, skips_work);
            add_pairs(&table, sweep, &crossover);
        }
    }
    return table;
}

static void add_rate(Table *table, Estimate per_second) {
    table_add_figure(table, figure_number(estimate_scaled(per_second, 1e-9)), per_second.value);
}

Table limit_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = table_of_cases(arena, "Measured limits", sweep, axes_of_tuning(sweep));
    table_add_column(&table, "GFLOP/s", true);
    table_add_column(&table, "GB/s", true);
    LIST_EACH (limit, analysis->limits) {
        if (!summary_is_ok(limit))
            continue;
        add_case(&table, sweep, limit->sweep_case, axes_of_tuning(sweep), false);
        for (RateKind kind = 0; kind < RATE_COUNT; kind++)
            add_rate(&table, kind == limit_rate_kind(limit) ? limit->rate[kind] : NO_ESTIMATE);
    }
    return table;
}

Table rate_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = table_of_cases(arena, "Rates of every case", sweep, axes_worth_naming(sweep));
    table_add_column(&table, "GFLOP/s", true);
    table_add_column(&table, "GB/s", true);
    table_add_column(&table, "of limit", true);
    table_add_column(&table, "nearer limit", false);
    LIST_EACH (summary, analysis->cases) {
        if (!estimate_exists(summary->rate[RATE_FLOPS]) &&
            !estimate_exists(summary->rate[RATE_BYTES]))
            continue;
        add_case(&table, sweep, summary->sweep_case, axes_worth_naming(sweep), false);
        for (RateKind kind = 0; kind < RATE_COUNT; kind++)
            add_rate(&table, summary->rate[kind]);
        add_percent(&table, summary->limit_share);
        const char *bound = summary->bound == RATE_FLOPS ? "arithmetic" : "memory";
        table_add_text(&table, isnan(summary->limit_share) ? NULL : bound);
    }
    return table;
}
