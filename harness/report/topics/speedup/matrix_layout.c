/* Fits the matrix into the room that it has. Shapes are tried from the fullest down until one fits.
 * Keeping every variant counts for more than keeping every problem, and that for more than the
 * tunings. No name is ever shortened. A sweep of one problem needs no second dimension, so it is a
 * list, which has room for times and intervals. */
#include "report/topics/speedup/matrix.h"

#include "analysis/ratio.h"
#include "report/words/names.h"

#include <string.h>

enum { COLUMNS_ON_A_PHONE = 5, ROWS_ON_A_PAGE = 30 };

typedef struct {
    size_t lines, places; /* how many of each it keeps */
    bool variants_across, with_tunings, tight;
} Shape;

typedef struct {
    Table table;
    const Matrix *matrix;
    Shape shape;
    Headings lines, places; /* those that it keeps */
    Legend legend;
} Builder;

static const char *title_of(const Matrix *matrix, bool at_best) {
    Arena *arena = matrix->arena;
    const Analysis *analysis = matrix->analysis;
    const Sweep *sweep = analysis->sweep;
    if (matrix->weak)
        return arena_printf(arena, "%s: %s / weak efficiency", sweep->name,
                            measure_phrase(arena, sweep, analysis->measure));
    if (!matrix->lines.count)
        return arena_printf(arena, "%s: nothing has been measured", sweep->name);
    Text title = {0};
    text_printf(&title, "%s: %s%s speedup", sweep->name, measure_name(sweep, analysis->measure),
                analysis->measure == METRIC_E2E ? "" : " / end-to-end");
    if (matrix->baseline)
        text_printf(&title, " over %s", baseline_name(arena, sweep, matrix->baseline->sweep_case));
    text_add(&title,
             at_best && analysis->cases.count > analysis->variants.count ? ", at best tuning" : "");
    return text_finish(&title, arena);
}

/* So many of the highest rank, in the matrix's order. */
static Headings highest(Arena *arena, const Headings *all, size_t count) {
    Headings kept = {0};
    LIST_EACH (heading, *all)
        if (heading->rank < count)
            list_push(arena, &kept, *heading);
    return kept;
}

static Builder begin(const Matrix *matrix, Shape shape) {
    Arena *arena = matrix->arena;
    return (Builder){{.arena = arena, .title = title_of(matrix, true), .is_matrix = true},
                     matrix,
                     shape,
                     highest(arena, &matrix->lines, shape.lines),
                     highest(arena, &matrix->places, shape.places),
                     {.arena = arena}};
}

/* What the matrix leaves out, and the warnings among those cases, must not go unseen. */
static Table finish(Builder *builder) {
    Table *table = &builder->table;
    const Matrix *matrix = builder->matrix;
    Arena *arena = matrix->arena;
    Marks used = builder->legend.used;
    legend_add_notes(&builder->legend, &table->notes);
    Text unshown = {0}, rest = {0};
    flags_describe(&unshown, matrix->marks.flags & ~used.flags, ", ");
    if (set_has(matrix->marks.warnings & ~used.warnings, WARN_FEW_SAMPLES))
        text_add_item(&unshown, ", ", "too few samples");
    if (unshown.length)
        strings_printf(arena, &table->notes, "Among the other cases: %s.",
                       text_finish(&unshown, arena));
    size_t lines = matrix->lines.count - builder->lines.count,
           places = matrix->places.count - builder->places.count;
    if (lines)
        text_printf(&rest, "%zu more %s%s", lines, matrix->weak ? "curve" : "variant",
                    plural(lines));
    if (places)
        text_printf(&rest, "%s%zu more problem%s", lines ? " and " : "", places, plural(places));
    if (rest.length)
        strings_printf(arena, &table->notes, "No room for %s.", text_finish(&rest, arena));
    return *table;
}

/* What a line has at a place. */
typedef struct {
    const Summary *summary; /* NULL for a mean, or if there is no such case; it need not be ok */
    Estimate first, second; /* the speedups by the measure and end to end, where they exist */
    Marks marks;
} Entry;

static Entry entry_of_case(const Matrix *matrix, const Summary *summary) {
    MetricId measure = matrix->analysis->measure;
    Entry entry = {summary, NO_ESTIMATE, .second = NO_ESTIMATE};
    if (!summary_is_ok(summary))
        return entry;
    if (summary->baseline != summary && !matrix->weak) {
        entry.first = summary->speedup[measure];
        entry.second = measure == METRIC_E2E ? NO_ESTIMATE : summary->speedup[METRIC_E2E];
    }
    entry.marks = marks_of_figure(
        summary, estimate_exists(entry.first) ? entry.first : summary->values[measure].median);
    if (matrix->weak)
        entry.marks = marks_joined(entry.marks, marks_of_efficiency(summary));
    return entry;
}

static Entry entry_at(Builder *builder, const Heading *line, const Heading *place) {
    const Matrix *matrix = builder->matrix;
    if (!place->is_mean)
        return entry_of_case(matrix, matrix_case(matrix, line, place));
    SuiteMean mean = matrix_mean(matrix, line, place);
    return (Entry){NULL, mean.speedup,
                   matrix->analysis->measure == METRIC_E2E
                       ? NO_ESTIMATE
                       : suite_mean_beside(matrix->arena, &mean, METRIC_E2E),
                   marks_of_mean(&builder->legend, &mean, line->label)};
}

/* Without its interval a speedup must still show whether that takes in 1. */
static const char *ratio_text(Builder *builder, Estimate ratio) {
    Arena *arena = builder->table.arena;
    Marks doubt = {.warnings = ratio_order(ratio) == ORDER_TIED ? 1u << WARN_NO_DIFFERENCE : 0};
    return arena_printf(arena, "%s%s", rounded_ratio(ratio).value,
                        legend_mark(&builder->legend, doubt));
}

/* A case without a speedup shows what was measured. */
static void add_entry(Builder *builder, const char *heading, Entry entry) {
    Table *table = &builder->table;
    const Summary *summary = entry.summary;
    MetricId measure = builder->matrix->analysis->measure;
    const char *unit = "", *second = "", *gap = summary ? gap_word(summary, measure) : "";
    if (estimate_exists(entry.first)) {
        table_add_number(table, heading, ratio_text(builder, entry.first), entry.first.value);
        second = estimate_exists(entry.second) ? ratio_text(builder, entry.second) : "";
    } else if (!gap) {
        Rounded median = rounded_median(summary, measure);
        size_t digits = strcspn(median.value, " ");
        unit = arena_string(table->arena, median.value + digits);
        table_add_number(table, heading, arena_copy(table->arena, median.value, digits), NAN);
        second = builder->matrix->weak
                     ? arena_string(table->arena, percent_text(summary->efficiency.value).string)
                     : "";
    } else {
        table_add_number(table, heading, gap, NAN);
    }
    const char *slash = builder->shape.tight ? "/" : " / ";
    table_last_cell(table)->tail =
        arena_printf(table->arena, "%s%s%s%s", unit, *second ? slash : "", second,
                     legend_mark(&builder->legend, entry.marks));
}

static const char *spoken_tuning(Arena *arena, const Summary *summary) {
    if (!summary)
        return "";
    const Sweep *sweep = summary->sweep;
    return values_name(arena, sweep, summary->sweep_case->values, tuning_axes_worth_naming(sweep),
                       VOICE_SPOKEN);
}

/* The best tuning can differ from problem to problem, so that of one is shown. */
static const Heading *tuned_place(const Builder *builder) {
    const Heading *tuned = NULL;
    LIST_EACH (place, builder->places)
        if (!place->is_mean && (!tuned || place->rank < tuned->rank))
            tuned = place;
    return tuned;
}

static Table matrix_in_shape(const Matrix *matrix, Shape shape) {
    Builder builder = begin(matrix, shape);
    Table *table = &builder.table;
    if (shape.variants_across) {
        LIST_EACH (place, builder.places) {
            table_add_row(table, place->is_mean ? ROW_STRONG : ROW_PLAIN, false);
            table_add_text(table, "problem", place->label);
            LIST_EACH (line, builder.lines)
                add_entry(&builder, legend_name(&builder.legend, line->label, line->variant),
                          entry_at(&builder, line, place));
        }
        return finish(&builder);
    }
    const Heading *tuned = shape.with_tunings && !matrix->weak ? tuned_place(&builder) : NULL;
    const char *tuned_label = tuned && *tuned->label
                                  ? arena_printf(matrix->arena, "tuning at %s", tuned->label)
                                  : "tuning";
    LIST_EACH (line, builder.lines) {
        table_add_row(table, ROW_PLAIN, false);
        table_add_text(table, "variant", legend_name(&builder.legend, line->label, line->variant));
        LIST_EACH (place, builder.places)
            add_entry(&builder, *place->label ? place->label : "speedup",
                      entry_at(&builder, line, place));
        if (tuned)
            table_add_text(table, tuned_label,
                           spoken_tuning(matrix->arena, matrix_case(matrix, line, tuned)));
    }
    table_drop_empty_columns(table);
    return finish(&builder);
}

static void add_listed_case(Builder *builder, const Summary *summary, bool strong) {
    Table *table = &builder->table;
    const Analysis *analysis = builder->matrix->analysis;
    const Variant *variant = summary->sweep_case->variant;
    Entry entry = entry_of_case(builder->matrix, summary);
    const char *gap = gap_word(summary, analysis->measure);
    RowTone tone = strong ? ROW_STRONG : ROW_PLAIN;
    table_add_row(table, summary_is_ok(summary) ? tone : ROW_BAD, false);
    table_add_text(table, "variant", legend_name(&builder->legend, variant->name, variant));
    table_add_text(table, "tuning", spoken_tuning(table->arena, summary));
    table_add_number(table, measure_name(analysis->sweep, analysis->measure),
                     gap ? gap : rounded_median(summary, analysis->measure).value,
                     summary_median(summary, analysis->measure));
    table_last_cell(table)->tail = legend_mark(&builder->legend, entry.marks);
    table_add_ratio(table, "speedup", entry.first);
    table_add_ratio(table, "end-to-end speedup", entry.second);
}

static Table list_of_one_problem(const Matrix *matrix, bool every_tuning) {
    Builder builder = begin(matrix, (Shape){matrix->lines.count, .places = 1});
    const Heading *place = matrix->places.items;
    Table *table = &builder.table;
    table->title = title_of(matrix, !every_tuning);
    if (*place->label)
        table->title = arena_printf(matrix->arena, "%s (%s)", table->title, place->label);
    LIST_EACH (line, matrix->lines) {
        const Summary *best = matrix_case(matrix, line, place);
        if (!best)
            continue;
        LIST_EACH (summary, best->tunings->cases)
            if ((every_tuning ? summary->result->status != STATUS_SKIPPED : summary == best) &&
                (summary->baseline == summary) == line->is_baseline)
                add_listed_case(&builder, summary,
                                every_tuning && summary->tunings->cases.count > 1 &&
                                    summary == summary->tunings->best);
    }
    table_drop_empty_columns(table);
    return finish(&builder);
}

/* It releases a table that does not fit. */
static bool keep_if_it_fits(Table *table, const MatrixRoom *room) {
    bool fits =
        table->rows.count <= room->most_rows && (!room->fits || room->fits(table, room->context));
    if (!fits)
        table_release(table);
    return fits;
}

/* Tries the ways to set so many lines and places. */
static bool try_counts(const Matrix *matrix, const MatrixRoom *room, size_t lines, size_t places,
                       Table *table) {
    const Shape shapes[] = {{lines, places, .with_tunings = room->detailed},
                            {lines, places, .with_tunings = room->detailed, .tight = true},
                            {lines, places, .tight = false},
                            {lines, places, .tight = true},
                            {lines, places, .variants_across = true},
                            {lines, places, .variants_across = true, .tight = true}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        bool across = shapes[i].variants_across;
        if ((across ? lines : places) > room->most_columns ||
            (across ? places : lines) > room->most_rows)
            continue;
        *table = matrix_in_shape(matrix, shapes[i]);
        if (keep_if_it_fits(table, room))
            return true;
    }
    return false;
}

Table speedup_matrix(Arena *arena, const Analysis *analysis, const MatrixRoom *room) {
    Matrix matrix = matrix_of(arena, analysis);
    Table table;
    if (matrix.places.count == 1 && !matrix.weak) {
        for (int every_tuning = room->detailed; every_tuning >= 0; every_tuning--) {
            table = list_of_one_problem(&matrix, every_tuning);
            if (keep_if_it_fits(&table, room))
                return table;
        }
    }
    size_t most = MAX(room->most_rows, room->most_columns);
    for (size_t lines = MIN(matrix.lines.count, most); lines; lines--)
        for (size_t places = MIN(matrix.places.count, most); places; places--)
            if (try_counts(&matrix, room, lines, places, &table))
                return table;
    return matrix_in_shape(&matrix, (Shape){2, 1, .tight = true});
}

Table speedup_matrix_for_page(Arena *arena, const Analysis *analysis) {
    return speedup_matrix(
        arena, analysis,
        &(MatrixRoom){.most_rows = ROWS_ON_A_PAGE, .most_columns = COLUMNS_ON_A_PHONE});
}
