#include "report/topics/speedup/table.h"

#include "cases/cases.h"
#include "report/columns/grid.h"
#include "report/topics/speedup/matrix.h"
#include "report/topics/speedup/notes.h"
#include "report/topics/topic.h"

enum { ROWS_READ_AT_A_GLANCE = 40 };

typedef struct {
    Table table;
    bool names_best;    /* a table of best tunings need not */
    const bool *chosen; /* by Case.position; NULL means all */
} TableBuilder;

/* Where each worker brings its own work, the fewest workers are no better for taking less time. */
static bool is_best_of_several(const TableBuilder *builder, const Summary *summary) {
    return builder->names_best && summary->tunings->cases.count > 1 &&
           summary->sweep->scaling.per_axis < 0 && !summary->sweep_case->variant->growing &&
           summary->tunings->best == summary;
}

static void add_remark(Text *remarks, bool applies, const char *remark) {
    if (applies)
        text_add_item(remarks, ", ", remark);
}

static const char *remarks_on(const TableBuilder *builder, const Summary *summary) {
    const CaseResult *result = summary->result;
    Text remarks = {0};
    add_remark(&remarks, result->status != STATUS_OK, status_word(result));
    add_remark(&remarks, summary->baseline == summary, "baseline");
    add_remark(&remarks, is_best_of_several(builder, summary), "best");
    const char *approach = approach_remark(variant_approach(summary->sweep_case->variant));
    const char *error = answer_error_phrase(builder->table.arena, summary);
    add_remark(&remarks, approach, approach);
    add_remark(&remarks, error, error);
    add_remark(&remarks, summary->limit_is_unreliable, "unreliable limit");
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        add_remark(&remarks, set_has(summary->flags, flag), flag_name(flag));
    return text_finish(&remarks, builder->table.arena);
}

/* In strong scaling the speedup columns already tell how a variant scales; in weak, they cannot. */
static void add_weak_scaling(Table *table, const Sweep *sweep, const Summary *summary) {
    bool shown = sweep->scaling.weak && estimate_exists(summary->efficiency);
    table_add_ratio(table, "scaled speedup", shown ? summary->own_speedup : NO_ESTIMATE);
    table_add_percent(table, "weak efficiency", shown ? summary->efficiency.value : NAN);
}

/* To keep the table narrow, a case shows only the rate by which it is nearer to a limit. */
static void add_rates(Table *table, const Summary *summary) {
    for (RateKind kind = 0; kind < RATE_COUNT; kind++) {
        bool shown = !isnan(summary->limit_share) && summary->bound == kind;
        Estimate rate = shown ? estimate_scaled(summary->rate[kind], 1e-9) : NO_ESTIMATE;
        table_add_number(table, kind == RATE_FLOPS ? "GFLOP/s" : "GB/s", rounded_number(rate).value,
                         rate.value);
    }
    table_add_percent(table, "of limit", summary->limit_share);
}

static RowTone tone_of(const TableBuilder *builder, const Summary *summary) {
    if (summary->result->status != STATUS_OK)
        return summary->result->status == STATUS_SKIPPED ? ROW_FAINT : ROW_BAD;
    return is_best_of_several(builder, summary) ? ROW_STRONG : ROW_PLAIN;
}

static void add_case(TableBuilder *builder, const Summary *summary, bool starts_group) {
    Table *table = &builder->table;
    const Sweep *sweep = summary->sweep;
    table_add_case(table, summary, axes_worth_naming(sweep), starts_group);
    table->rows.items[table->rows.count - 1].tone = tone_of(builder, summary);
    LIST_EACH (measure, sweep->measures) {
        const char *name = measure_name(sweep, *measure);
        table_add_median(table, name, summary, *measure);
        table_add_ratio(table, arena_printf(table->arena, "%s speedup", name),
                        summary->speedup[*measure]);
    }
    /* The user's metrics that are no measures get no speedup. */
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        if (metric_is_shown(&sweep->metrics.items[id]) && !sweep_has_measure(sweep, id))
            table_add_median(table, measure_name(sweep, id), summary, id);
    add_weak_scaling(table, sweep, summary);
    add_rates(table, summary);
    table_add_text(table, "notes", remarks_on(builder, summary));
}

/* Variants that skip work or are less precise come after the rest. */
static void add_problem(TableBuilder *builder, const ProblemSummary *on_problem, bool grouped) {
    for (Approach approach = 0; approach < APPROACH_COUNT; approach++) {
        LIST_EACH (tunings, on_problem->variants) {
            if (variant_approach(tunings->variant) != approach)
                continue;
            LIST_EACH (summary, tunings->cases) {
                if (!builder->chosen || builder->chosen[summary->sweep_case->position]) {
                    add_case(builder, summary, grouped);
                    grouped = false;
                }
            }
        }
    }
}

Strings speedup_table_lead(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    const char *baseline = sweep->baseline ? sweep->baseline->name : "none";
    Strings lead = {0};
    const AxisValue *fixed[MAX_AXES] = {0};
    LIST_EACH (summary, analysis->cases) {
        if (summary->baseline == summary) {
            baseline = baseline_name(arena, sweep, summary->sweep_case);
            break;
        }
    }
    strings_printf(arena, &lead, "Baseline: %s. Times are medians; brackets hold 95%% intervals.",
                   baseline);
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (sweep->axes.items[i].values.count == 1)
            fixed[i] = sweep->axes.items[i].values.items[0];
    const char *settings =
        values_name(arena, sweep, fixed, ~axes_worth_naming(sweep), VOICE_LISTED);
    if (*settings)
        strings_printf(arena, &lead, "Fixed: %s.", settings);
    if (sweep->scaling.per_axis >= 0)
        strings_printf(arena, &lead, "%s of the %s gets a problem of the size shown.",
                       sweep->scaling.weak ? "Weak scaling: each" : "Each",
                       sweep->axes.items[sweep->scaling.per_axis].name);
    else if (sweep->scaling.weak)
        strings_printf(arena, &lead, "Weak scaling: %s grows with %s.",
                       sweep->axes.items[sweep->scaling.grown_axis].name,
                       sweep->axes.items[sweep->scaling.axis].name);
    return lead;
}

bool *cases_chosen(Arena *arena, const Analysis *analysis, const SummaryRefs *cases) {
    bool *chosen = arena_array(arena, analysis->sweep->cases.count, sizeof *chosen);
    LIST_EACH (summary, *cases)
        chosen[(*summary)->sweep_case->position] = true;
    return chosen;
}

/* The baselines, and each variant at its best tuning on each problem. */
static const bool *best_cases(Arena *arena, const Analysis *analysis) {
    Arena scratch SCOPED(arena_release) = {0};
    SummaryRefs all = cases_of(&scratch, analysis);
    Grid grid = grid_of(&scratch, &all, (GridRequest){0});
    SummaryRefs best = grid_cases(&grid);
    bool *chosen = cases_chosen(arena, analysis, &best);
    LIST_EACH (summary, analysis->cases)
        chosen[summary->sweep_case->position] |= summary->baseline == summary;
    return chosen;
}

Table speedup_table(Arena *arena, const Analysis *analysis, Selection selection,
                    const bool *chosen) {
    const Sweep *sweep = analysis->sweep;
    bool only_best = selection == SHOW_BEST_TUNINGS;
    const char *title = only_best ? "each variant at its best tuning"
                        : chosen  ? "speedup"
                                  : "speedup of every case";
    Table table = {arena, arena_printf(arena, "%s: %s", sweep->name, title),
                   .lead = speedup_table_lead(arena, analysis)};
    TableBuilder builder = {table, !only_best, only_best ? best_cases(arena, analysis) : chosen};
    LIST_EACH (on_problem, analysis->problems)
        add_problem(&builder, on_problem, analysis->cases.count > analysis->problems.count);
    table_drop_empty_columns(&builder.table);
    return builder.table;
}

/* Tables after the first are set off by an empty line. */
static void write_next(Text *out, size_t start, Table table, Format format) {
    text_add(out, out->length > start ? "\n" : "");
    table_write(out, table, format);
}

void speedup_tables_write(Text *out, Arena *arena, const Analysis *analysis, Format format) {
    size_t start = out->length;
    bool has_tunings = analysis->variants.count < analysis->cases.count;
    /* With one problem and no tuning, the matrix would only repeat the table that follows. */
    bool has_matrix = format == FORMAT_MD && (analysis->problems.count != 1 || has_tunings);
    for (size_t figure = 0; has_matrix && figure < BOTH_FIGURES; figure++) {
        Table matrix = speedup_matrix_for_page(arena, analysis, figure);
        if (matrix.rows.count)
            write_next(out, start, matrix, format);
    }
    /* A document is read from its top, and a terminal from its end. */
    bool document = format == FORMAT_MD || format == FORMAT_LATEX;
    bool two = has_tunings && analysis->cases.count > ROWS_READ_AT_A_GLANCE;
    if (two)
        write_next(
            out, start,
            speedup_table(arena, analysis, document ? SHOW_BEST_TUNINGS : SHOW_EVERY_CASE, NULL),
            format);
    Table last = speedup_table(arena, analysis,
                               two && !document ? SHOW_BEST_TUNINGS : SHOW_EVERY_CASE, NULL);
    notes_add_legend(arena, &last.notes, analysis, NULL);
    notes_add_failures(arena, &last.notes, analysis, NULL);
    write_next(out, start, last, format);
    Table means = analysis->sweep->suite_axis < 0 ? (Table){0} : suite_table(arena, analysis);
    if (means.rows.count)
        write_next(out, start, means, format);
}
