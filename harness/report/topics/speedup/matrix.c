/* Shapes are tried from the fullest down until one fits. Keeping every variant counts for more than
 * keeping every problem, and that for more than the tunings. No name is ever shortened. A sweep of
 * one problem needs no second dimension, so it is a list, which has room for times and intervals.
 */
#include "report/topics/speedup/matrix.h"

#include "report/topics/speedup/grid.h"
#include "report/words/names.h"

#include <string.h>

enum { COLUMNS_ON_A_PHONE = 5, ROWS_ON_A_PAGE = 30 };

typedef struct {
    size_t lines, places; /* how many of each it keeps */
    bool variants_across, with_tunings, tight;
} Shape;

typedef struct {
    Table table;
    const SpeedupGrid *grid;
    Shape shape;
    LIST(const GridLine *) lines;
    LIST(const GridPlace *) places;
    Marks used;
} Builder;

static const char *title_of(Arena *arena, const SpeedupGrid *grid, bool at_best) {
    const Analysis *analysis = grid->analysis;
    const Sweep *sweep = analysis->sweep;
    const char *measure = measure_name(sweep, analysis->measure);
    if (grid->weak)
        return arena_printf(arena, "%s: %s / weak efficiency", sweep->name,
                            measure_phrase(arena, sweep, analysis->measure));
    if (!grid->lines.count)
        return arena_printf(arena, "%s: nothing has been measured", sweep->name);
    Text title = {0};
    text_printf(&title, "%s: %s%s speedup", sweep->name, measure,
                analysis->measure == METRIC_E2E ? "" : " / end-to-end");
    LIST_EACH (summary, analysis->cases) {
        if (summary->baseline == summary) {
            text_printf(&title, " over %s", baseline_name(arena, sweep, summary->sweep_case));
            break;
        }
    }
    text_add(&title,
             at_best && analysis->cases.count > analysis->variants.count ? ", at best tuning" : "");
    return text_finish(&title, arena);
}

static Builder begin(Arena *arena, const SpeedupGrid *grid, Shape shape) {
    Builder builder = {{.arena = arena, .title = title_of(arena, grid, true), .is_matrix = true},
                       grid,
                       .shape = shape};
    LIST_EACH (line, grid->lines)
        if (line->rank < shape.lines)
            list_push(arena, &builder.lines, line);
    LIST_EACH (place, grid->places)
        if (place->rank < shape.places)
            list_push(arena, &builder.places, place);
    return builder;
}

/* Flags and single samples among the cases that the matrix does not show must not go unseen. */
static void add_unshown_warnings(Builder *builder) {
    Marks all = builder->grid->marks;
    all.flags &= ~builder->used.flags;
    Text note = {0};
    flags_describe(&note, all.flags, ", ");
    if (set_has(all.warnings & ~builder->used.warnings, WARN_FEW_SAMPLES))
        text_add_item(&note, ", ", "too few samples");
    if (note.length)
        list_push(
            builder->table.arena, &builder->table.notes,
            arena_printf(builder->table.arena, "Among the other cases: %s.", text_string(&note)));
    text_release(&note);
}

static Table finish(Builder *builder) {
    Table *table = &builder->table;
    const SpeedupGrid *grid = builder->grid;
    size_t lines = grid->lines.count - builder->lines.count,
           places = grid->places.count - builder->places.count;
    if (builder->used.warnings)
        list_push(table->arena, &table->notes, marks_legend(table->arena, builder->used));
    add_unshown_warnings(builder);
    Text note = {0};
    if (lines)
        text_printf(&note, "%zu more %s%s", lines, grid->weak ? "curve" : "variant", plural(lines));
    if (places)
        text_printf(&note, "%s%zu more problem%s", lines ? " and " : "", places, plural(places));
    if (note.length)
        list_push(table->arena, &table->notes,
                  arena_printf(table->arena, "No room for %s.", text_string(&note)));
    text_release(&note);
    return *table;
}

static const char *line_label(Builder *builder, const GridLine *line) {
    Arena *arena = builder->table.arena;
    return arena_printf(arena, "%s%s", line->label,
                        marks_use(arena, &builder->used, marks_of_variant(line->variant)));
}

/* Without its interval a speedup must still show whether that takes in 1. */
static const char *ratio_text(Builder *builder, Estimate ratio) {
    Arena *arena = builder->table.arena;
    Marks doubt = {.warnings = ratio.lo <= 1 && ratio.hi >= 1 ? 1u << WARN_NO_DIFFERENCE : 0};
    return arena_printf(arena, "%s%s", rounded_ratio(ratio).value,
                        marks_use(arena, &builder->used, doubt));
}

/* A case without a speedup shows what was measured. */
static void add_entry(Builder *builder, GridEntry entry) {
    Table *table = &builder->table;
    const Summary *summary = entry.summary;
    const char *unit = "", *second = "";
    if (estimate_exists(entry.first)) {
        table_add_number(table, ratio_text(builder, entry.first), entry.first.value);
        second = estimate_exists(entry.second) ? ratio_text(builder, entry.second) : "";
    } else if (summary_is_ok(summary)) {
        MetricId measure = builder->grid->analysis->measure;
        Rounded median = rounded_median(summary, measure);
        size_t digits = strcspn(median.value, " ");
        unit = arena_string(table->arena, median.value + digits);
        table_add_number(table, arena_copy(table->arena, median.value, digits), NAN);
        second = builder->grid->weak
                     ? arena_string(table->arena, percent_text(summary->efficiency.value).string)
                     : "";
    } else {
        table_add_text(table, summary ? status_word(summary->result) : NULL);
    }
    const char *slash = builder->shape.tight ? "/" : " / ";
    table_last_cell(table)->tail =
        arena_printf(table->arena, "%s%s%s%s", unit, *second ? slash : "", second,
                     marks_use(table->arena, &builder->used, entry.marks));
}

static const char *spoken_tuning(Arena *arena, const Summary *summary) {
    if (!summary)
        return "";
    const Sweep *sweep = summary->sweep;
    return values_name(arena, sweep, summary->sweep_case->values, tuning_axes_worth_naming(sweep),
                       VOICE_SPOKEN);
}

/* The best tuning can differ from problem to problem, so that of one is shown. */
static const GridPlace *tuned_place(const Builder *builder) {
    const GridPlace *first = NULL;
    LIST_EACH (place, builder->places)
        if (!(*place)->is_mean && (!first || (*place)->rank < first->rank))
            first = *place;
    return first;
}

static void add_tuning(Builder *builder, const GridLine *line, const GridPlace *place) {
    Arena *arena = builder->table.arena;
    table_add_text(
        &builder->table,
        spoken_tuning(arena, speedup_grid_entry(arena, builder->grid, line, place).summary));
}

static Table matrix_in_shape(Arena *arena, const SpeedupGrid *grid, Shape shape) {
    Builder builder = begin(arena, grid, shape);
    Table *table = &builder.table;
    const GridPlace *tuned = shape.with_tunings && !grid->weak ? tuned_place(&builder) : NULL;
    const char *tuned_label =
        tuned && *tuned->label ? arena_printf(arena, "tuning at %s", tuned->label) : "tuning";
    table_add_column(table, shape.variants_across ? "problem" : "variant", false);
    if (shape.variants_across) {
        LIST_EACH (line, builder.lines)
            table_add_column(table, line_label(&builder, *line), true);
        LIST_EACH (place, builder.places) {
            table_add_row(table, (*place)->is_mean ? ROW_STRONG : ROW_PLAIN, false);
            table_add_text(table, (*place)->label);
            LIST_EACH (line, builder.lines)
                add_entry(&builder, speedup_grid_entry(arena, grid, *line, *place));
        }
        return finish(&builder);
    }
    LIST_EACH (place, builder.places)
        table_add_column(table, *(*place)->label ? (*place)->label : "speedup", true);
    if (tuned)
        table_add_column(table, tuned_label, false);
    LIST_EACH (line, builder.lines) {
        table_add_row(table, ROW_PLAIN, false);
        table_add_text(table, line_label(&builder, *line));
        LIST_EACH (place, builder.places)
            add_entry(&builder, speedup_grid_entry(arena, grid, *line, *place));
        if (tuned)
            add_tuning(&builder, *line, tuned);
    }
    table_drop_empty_columns(table);
    return finish(&builder);
}

static void add_listed_case(Builder *builder, const Summary *summary, bool strong) {
    Table *table = &builder->table;
    const Analysis *analysis = builder->grid->analysis;
    const Variant *variant = summary->sweep_case->variant;
    GridEntry entry = grid_entry_of_case(analysis, summary);
    bool ok = summary_is_ok(summary);
    table_add_row(table, !ok ? ROW_BAD : strong ? ROW_STRONG : ROW_PLAIN, false);
    table_add_text(table, line_label(builder, &(GridLine){variant->name, .variant = variant}));
    table_add_text(table, spoken_tuning(table->arena, summary));
    table_add_number(
        table, ok ? rounded_median(summary, analysis->measure).value : status_word(summary->result),
        summary_median(summary, analysis->measure));
    table_last_cell(table)->tail = marks_use(table->arena, &builder->used, entry.marks);
    table_add_ratio(table, entry.first);
    table_add_ratio(table, entry.second);
}

static Table list_of_one_problem(Arena *arena, const SpeedupGrid *grid, bool every_tuning) {
    Builder builder = begin(arena, grid, (Shape){grid->lines.count, .places = 1});
    const Analysis *analysis = grid->analysis;
    const GridPlace *place = grid->places.items;
    Table *table = &builder.table;
    table->title = title_of(arena, grid, !every_tuning);
    if (*place->label)
        table->title = arena_printf(arena, "%s (%s)", table->title, place->label);
    table_add_column(table, "variant", false);
    table_add_column(table, "tuning", false);
    table_add_column(table, measure_name(analysis->sweep, analysis->measure), true);
    table_add_column(table, "speedup", true);
    table_add_column(table, "end-to-end speedup", true);
    LIST_EACH (line, grid->lines) {
        const Summary *best = speedup_grid_entry(arena, grid, line, place).summary;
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

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Tries the ways to set so many lines and places. */
static bool try_counts(Arena *arena, const SpeedupGrid *grid, const MatrixRoom *room, size_t lines,
                       size_t places, Table *table) {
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
        *table = matrix_in_shape(arena, grid, shapes[i]);
        if (keep_if_it_fits(table, room))
            return true;
    }
    return false;
}

Table speedup_matrix(Arena *arena, const Analysis *analysis, const MatrixRoom *room) {
    SpeedupGrid grid = speedup_grid(arena, analysis);
    Table table;
    if (grid.places.count == 1 && !grid.weak) {
        for (int every_tuning = room->detailed; every_tuning >= 0; every_tuning--) {
            table = list_of_one_problem(arena, &grid, every_tuning);
            if (keep_if_it_fits(&table, room))
                return table;
        }
    }
    size_t most = room->most_rows > room->most_columns ? room->most_rows : room->most_columns;
    for (size_t lines = smaller(grid.lines.count, most); lines; lines--)
        for (size_t places = smaller(grid.places.count, most); places; places--)
            if (try_counts(arena, &grid, room, lines, places, &table))
                return table;
    return matrix_in_shape(arena, &grid, (Shape){2, 1, .tight = true});
}

Table speedup_matrix_for_page(Arena *arena, const Analysis *analysis) {
    return speedup_matrix(
        arena, analysis,
        &(MatrixRoom){.most_rows = ROWS_ON_A_PAGE, .most_columns = COLUMNS_ON_A_PHONE});
}
