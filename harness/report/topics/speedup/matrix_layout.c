/* Fits the matrix into the room that it has. Shapes are tried from the fullest down until one fits.
 * Keeping every variant counts for more than keeping every problem, that for more than the smaller
 * problems' second figures, and those for more than the tunings. No name is ever shortened. A sweep
 * of one problem needs no second dimension, so it is a list, which has room for times and
 * intervals. */
#include "report/topics/speedup/matrix.h"

#include "analysis/ratio.h"
#include "report/words/names.h"

#include <string.h>

enum { COLUMNS_ON_A_PHONE = 5, ROWS_ON_A_PAGE = 30 };

typedef struct {
    size_t lines, places; /* how many of each it keeps */
    Figures figures;
    bool variants_across, with_tunings;
    bool one_second; /* only the place of the highest rank has its second figure */
} Shape;

typedef struct {
    Table table;
    const Matrix *matrix;
    Shape shape;
    Headings lines, places; /* those that it keeps */
    Legend legend;
    Strings few_in, few_at; /* the lines and the places that have too few samples somewhere */
} Builder;

static MetricId metric_of(const Matrix *matrix, Figures figure) {
    return figure == SECOND_FIGURE && !matrix->weak ? METRIC_E2E : matrix->analysis->measure;
}

static const char *figure_name(const Matrix *matrix, Figures figure) {
    const Sweep *sweep = matrix->analysis->sweep;
    if (!matrix->weak)
        return measure_name(sweep, metric_of(matrix, figure));
    return figure == SECOND_FIGURE
               ? "weak efficiency"
               : measure_phrase(matrix->arena, sweep, metric_of(matrix, figure));
}

static const char *title_of(const Matrix *matrix, Figures figures, bool at_best) {
    Arena *arena = matrix->arena;
    const Analysis *analysis = matrix->analysis;
    const Sweep *sweep = analysis->sweep;
    bool both = figures == BOTH_FIGURES;
    if (matrix->weak)
        return arena_printf(arena, "%s: %s", sweep->name,
                            both ? "weak scaling" : figure_name(matrix, figures));
    if (!matrix->lines.count)
        return arena_printf(arena, "%s: nothing has been measured", sweep->name);
    Text title = {0};
    text_printf(&title, "%s:%s%s speedup", sweep->name, both ? "" : " ",
                both ? "" : figure_name(matrix, figures));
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
    Table table = {arena, title_of(matrix, shape.figures, true), .is_matrix = true};
    return (Builder){table,
                     matrix,
                     shape,
                     highest(arena, &matrix->lines, shape.lines),
                     highest(arena, &matrix->places, shape.places),
                     .legend = {.arena = arena}};
}

/* What the matrix leaves out, and the warnings among those cases, must not go unseen. */
static Table finish(Builder *builder) {
    Table *table = &builder->table;
    const Matrix *matrix = builder->matrix;
    Arena *arena = matrix->arena;
    Marks used = builder->legend.used;
    if (builder->few_in.count < builder->lines.count)
        builder->legend.few_samples_of = strings_joined(arena, &builder->few_in, ", ");
    else if (builder->few_at.count < builder->places.count)
        builder->legend.few_samples_of = strings_joined(arena, &builder->few_at, ", ");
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
        text_printf(&rest, "%zu more %s%s", lines,
                    matrix->weak               ? "curve"
                    : matrix->lines_of_workers ? "row"
                                               : "variant",
                    plural(lines));
    if (places)
        text_printf(&rest, "%s%zu more problem%s", lines ? " and " : "", places, plural(places));
    if (rest.length)
        strings_printf(arena, &table->notes, "No room for %s.", text_finish(&rest, arena));
    return *table;
}

/* One figure of a line at a place. */
typedef struct {
    const Summary *summary; /* NULL for a mean, or if there is no such case; it need not be ok */
    Estimate speedup;       /* where it exists */
    Marks marks;
} Entry;

static Entry entry_of_case(const Matrix *matrix, const Summary *summary, Figures figure) {
    MetricId metric = metric_of(matrix, figure);
    Entry entry = {summary, .speedup = NO_ESTIMATE};
    if (!summary_is_ok(summary))
        return entry;
    if (summary->baseline != summary && !matrix->weak)
        entry.speedup = summary->speedup[metric];
    Estimate shown =
        estimate_exists(entry.speedup) ? entry.speedup : summary->values[metric].median;
    entry.marks = marks_of_figure(summary, shown);
    if (matrix->weak && figure == SECOND_FIGURE)
        entry.marks = marks_joined(entry.marks, marks_of_efficiency(summary));
    return entry;
}

static Entry entry_at(Builder *builder, const Heading *line, const Heading *place, Figures figure) {
    const Matrix *matrix = builder->matrix;
    if (!place->is_mean) {
        Entry entry = entry_of_case(matrix, matrix_case(matrix, line, place), figure);
        /* The baseline can be its variant's best tuning, whose line has speedups and no times. */
        if (!line->is_baseline && !matrix->weak && summary_is_ok(entry.summary))
            entry.speedup = entry.summary->speedup[metric_of(matrix, figure)];
        return entry;
    }
    SuiteMean mean = matrix_mean(matrix, line, place);
    Estimate speedup =
        figure == FIRST_FIGURE ? mean.speedup : suite_mean_beside(matrix->arena, &mean, METRIC_E2E);
    return (Entry){NULL, speedup,
                   estimate_exists(speedup) ? marks_of_mean(&builder->legend, &mean, line->label)
                                            : (Marks){0}};
}

static const char *mark(Builder *builder, const Heading *line, const Heading *place, Marks marks) {
    if (set_has(marks.warnings, WARN_FEW_SAMPLES)) {
        strings_add_once(builder->table.arena, &builder->few_in, line->label);
        strings_add_once(builder->table.arena, &builder->few_at, place->label);
    }
    return legend_mark(&builder->legend, marks);
}

/* A speedup that may be none is shown as its interval, so that it cannot be read as a gain. */
static const char *speedup_text(Arena *arena, Entry *entry) {
    Rounded rounded = rounded_ratio(entry->speedup);
    const char *low = rounded.interval + 1, *high = strchr(rounded.interval, ' ');
    if (ratio_order(entry->speedup) != ORDER_TIED || !high ||
        entry->speedup.lo == entry->speedup.hi)
        return arena_printf(arena, "%s\u00D7", rounded.value);
    entry->marks.warnings |= 1u << WARN_NO_DIFFERENCE;
    return arena_printf(arena, "%.*s\u2013%.*s\u00D7", (int)strcspn(low, ","), low,
                        (int)strcspn(high + 1, "]"), high + 1);
}

/* A case without a speedup shows what was measured. */
static void add_entry(Builder *builder, const Heading *line, const Heading *place, Figures figure) {
    Table *table = &builder->table;
    const Matrix *matrix = builder->matrix;
    Entry entry = entry_at(builder, line, place, figure);
    const Summary *summary = entry.summary;
    const char *text = summary ? gap_word(summary, metric_of(matrix, figure)) : "";
    if (estimate_exists(entry.speedup))
        text = speedup_text(table->arena, &entry);
    else if (!text && matrix->weak && figure == SECOND_FIGURE)
        text = arena_string(table->arena, percent_text(summary->efficiency.value).string);
    else if (!text)
        text = arena_string(table->arena, rounded_median(summary, metric_of(matrix, figure)).value);
    const char *heading = builder->shape.variants_across
                              ? legend_name(&builder->legend, line->label, line->variant)
                              : place->label;
    table_add_number(table, *heading ? heading : "speedup", text, entry.speedup.value);
    table_last_cell(table)->tail = mark(builder, line, place, entry.marks);
}

/* The cells of a row that stands for a line, or with the variants across, for a place. */
static void add_entries(Builder *builder, const Heading *row) {
    Table *table = &builder->table;
    Shape shape = builder->shape;
    for (Figures figure = 0; figure < BOTH_FIGURES; figure++) {
        if (shape.figures != BOTH_FIGURES && shape.figures != figure)
            continue;
        const char *group = shape.figures == figure ? NULL : figure_name(builder->matrix, figure);
        LIST_EACH (column, *(shape.variants_across ? &builder->lines : &builder->places)) {
            if (figure == SECOND_FIGURE && shape.one_second && column->rank)
                continue;
            add_entry(builder, shape.variants_across ? column : row,
                      shape.variants_across ? row : column, figure);
            if (table->rows.count == 1)
                table->columns.items[table->columns.count - 1].group = group;
        }
    }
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
            add_entries(&builder, place);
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
        add_entries(&builder, line);
        if (tuned)
            table_add_text(table, tuned_label,
                           spoken_tuning(matrix->arena, matrix_case(matrix, line, tuned)));
    }
    table_drop_empty_columns(table);
    return finish(&builder);
}

static void add_listed_case(Builder *builder, const Heading *line, const Summary *summary,
                            bool strong) {
    Table *table = &builder->table;
    const Analysis *analysis = builder->matrix->analysis;
    const Variant *variant = summary->sweep_case->variant;
    Entry entry = entry_of_case(builder->matrix, summary, FIRST_FIGURE);
    const char *gap = gap_word(summary, analysis->measure);
    RowTone tone = strong ? ROW_STRONG : ROW_PLAIN;
    table_add_row(table, summary_is_ok(summary) ? tone : ROW_BAD, false);
    table_add_text(table, "variant", legend_name(&builder->legend, variant->name, variant));
    table_add_text(table, "tuning", spoken_tuning(table->arena, summary));
    table_add_number(table, measure_name(analysis->sweep, analysis->measure),
                     gap ? gap : rounded_median(summary, analysis->measure).value,
                     summary_median(summary, analysis->measure));
    table_last_cell(table)->tail = mark(builder, line, builder->places.items, entry.marks);
    table_add_ratio(table, "speedup", entry.speedup);
    if (analysis->measure != METRIC_E2E)
        table_add_ratio(table, "end-to-end speedup",
                        entry_of_case(builder->matrix, summary, SECOND_FIGURE).speedup);
}

static Table list_of_one_problem(const Matrix *matrix, bool every_tuning) {
    Builder builder = begin(matrix, (Shape){matrix->lines.count, .places = 1});
    const Heading *place = matrix->places.items;
    Table *table = &builder.table;
    table->title = title_of(matrix, BOTH_FIGURES, !every_tuning);
    if (*place->label)
        table->title = arena_printf(matrix->arena, "%s (%s)", table->title, place->label);
    LIST_EACH (line, matrix->lines) {
        const Summary *best = matrix_case(matrix, line, place);
        if (!best || (every_tuning && line->by_workers))
            continue;
        LIST_EACH (summary, best->tunings->cases)
            if ((every_tuning ? summary->result->status != STATUS_SKIPPED : summary == best) &&
                (summary->baseline == summary) == line->is_baseline)
                add_listed_case(&builder, line, summary,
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

static bool has_second_figure(const Matrix *matrix) {
    return matrix->weak || matrix->analysis->measure != METRIC_E2E;
}

/* Tries the ways to set so many lines and places. */
static bool try_counts(const Matrix *matrix, const MatrixRoom *room, size_t lines, size_t places,
                       Table *table) {
    Figures figures = room->figures;
    if (figures == BOTH_FIGURES && !has_second_figure(matrix))
        figures = FIRST_FIGURE;
    const Shape shapes[] = {{lines, places, figures, .with_tunings = room->detailed},
                            {lines, places, figures, .with_tunings = false},
                            {lines, places, figures, .variants_across = true},
                            {lines, places, figures, .one_second = true}};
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
    Table table = {.arena = arena};
    bool second = room->figures == SECOND_FIGURE;
    if (second && !has_second_figure(&matrix))
        return table;
    if (matrix.places.count == 1 && !matrix.weak) {
        for (int every_tuning = room->detailed; every_tuning >= 0; every_tuning--) {
            table = list_of_one_problem(&matrix, every_tuning);
            if (!keep_if_it_fits(&table, room))
                continue;
            if (second) /* The list has both figures. */
                table_release(&table);
            return second ? (Table){.arena = arena} : table;
        }
    }
    /* A line of more workers is not worth the room of a problem. */
    for (size_t fewer = 0; matrix.lines_of_workers && fewer <= matrix.lines_of_workers; fewer++)
        if (try_counts(&matrix, room, matrix.lines.count - fewer, matrix.places.count, &table))
            return table;
    size_t most = MAX(room->most_rows, room->most_columns);
    for (size_t lines = MIN(matrix.lines.count, most); lines; lines--)
        for (size_t places = MIN(matrix.places.count, most); places; places--)
            if (try_counts(&matrix, room, lines, places, &table))
                return table;
    return matrix_in_shape(&matrix,
                           (Shape){2, 1, .figures = second ? SECOND_FIGURE : FIRST_FIGURE});
}

Table speedup_matrix_for_page(Arena *arena, const Analysis *analysis, size_t figure) {
    MatrixRoom room = {.most_rows = ROWS_ON_A_PAGE, COLUMNS_ON_A_PHONE, (Figures)figure};
    return speedup_matrix(arena, analysis, &room);
}
