/* Where a program loses its efficiency: the functions and lines that the `profile` observer blames.
 */
#include "report/topics/causes.h"

#include "analysis/scaling.h"
#include "base/files.h"
#include "config/names.h"
#include "model/observed.h"
#include "report/export/csv.h"
#include "report/topics/topic.h"
#include "report/words/marks.h"
#include "report/words/scaling_notes.h"

enum { MOST_CURVES = 6, MOST_NAMED = 3, MOST_SHOWN = 8 };

/* Less than this can be chance. */
static const double LEAST_NAMED = 0.02, LEAST_SHOWN = 0.005, NOTABLE_UNPLACED = 0.05;
static const double NOTABLE_ONLY_TIMED = 0.1;

static const struct {
    const char *name; /* in causes.csv */
    const char *label, *noun, *before_place, *colour;
} causes[SPENT_KINDS] = {
    [SPENT_SERIAL] = {"serial", "serial part", "serial code", "serial code in", "#EE8866"},
    [SPENT_IMBALANCE] = {"imbalance", "imbalance", "uneven work", "uneven work in", "#EEDD88"},
    [SPENT_WAITING] = {"waiting", "waiting", "waiting", "waiting in", "#FFAABB"},
    [SPENT_WORKING] = {"more-work", "slower work", "slower work", "slower work in", "#99DDFF"},
};

typedef LIST(LostLines) Explanations;

/* "solve (cg.c:41)", "solve (libblas.so.3)" or "libblas.so.3". */
static const char *culprit_name(Arena *arena, const Culprit *culprit) {
    if (string_equal(culprit->function, culprit->file))
        return culprit->function;
    return arena_printf(arena, "%s (%s%s%s)", culprit->function, path_last(culprit->file),
                        culprit->line ? ":" : "", culprit->line ? culprit->line : "");
}

static const char *flags_of(Arena *arena, const LostLines *lost) {
    unsigned flags =
        (unsigned)lost->had_load << FLAG_OTHER_LOAD | staleness_of_scaling(lost->summary);
    return flags ? flags_phrase(arena, flags, " ") : NULL;
}

static bool has_profiles(const Analysis *analysis) {
    return set_has(sweep_observers(analysis->sweep), OBSERVER_PROFILE);
}

/* For each variant's fastest curve on the largest problem, its last point that has a CPU for each
 * thread, if there is anything to say of that. */
static Explanations leading_explanations(Arena *arena, const Analysis *analysis) {
    Explanations all = {0};
    if (!has_profiles(analysis))
        return all;
    CurveRefs curves = curves_leading(arena, analysis, scaling_headline(analysis));
    LIST_EACH (curve, curves) {
        const Summary *last = (*curve)->points.items[0];
        LIST_EACH (point, (*curve)->points)
            last = summary_is_oversubscribed(*point) ? last : *point;
        LostLines lost = profile_lost_lines(arena, *curve, last);
        if ((lost.gap || lost.lines.count || lost.unplaced + lost.only_timed > 0) &&
            all.count < MOST_CURVES)
            list_push(arena, &all, lost);
    }
    return all;
}

static const char *as_list(Arena *arena, Strings items) {
    if (items.count < 2)
        return strings_joined(arena, &items, "");
    const char *last = items.items[--items.count];
    return arena_printf(arena, "%s and %s", strings_joined(arena, &items, ", "), last);
}

const char *extra_time_phrase(Arena *arena, const Culprits *lines) {
    static const double LEAST_BESIDE_FIRST = 0.2;
    Culprits functions = culprits_by_function(arena, lines);
    Strings named = {0};
    LIST_EACH (function, functions)
        if (named.count < MOST_NAMED &&
            function->amount >= LEAST_BESIDE_FIRST * functions.items->amount)
            strings_printf(arena, &named, "%s more in %s", duration_text(function->amount).string,
                           culprit_name(arena, function));
    return as_list(arena, named);
}

/* Says what kind the loss is that the named functions leave, if that is much. */
static void add_rest(Text *text, Arena *arena, const Culprits *functions, size_t named) {
    double rest[SPENT_KINDS] = {0};
    for (size_t i = named; i < functions->count; i++)
        rest[functions->items[i].spent] += functions->items[i].amount;
    Strings kinds = {0};
    for (Spent spent = 0; spent < SPENT_KINDS; spent++)
        if (rest[spent] >= NOTABLE_UNPLACED)
            strings_printf(arena, &kinds, "%s to %s", percent_text(rest[spent]).string,
                           causes[spent].noun);
    if (kinds.count)
        text_printf(text, " Spread over %s, it loses %s.",
                    named ? "other functions" : "many functions", as_list(arena, kinds));
}

static const char *finding_for(Arena *arena, const LostLines *lost) {
    const Summary *point = lost->summary;
    const char *measure = measure_name(point->sweep, point->scaling_measure);
    if (lost->gap)
        return arena_printf(arena, "Where %s loses %s efficiency could not be seen: %s.",
                            curve_name(arena, point), measure, lost->gap);
    Culprits functions = culprits_by_function(arena, &lost->lines);
    Strings named = {0};
    LIST_EACH (function, functions)
        if (named.count < MOST_NAMED && function->amount >= LEAST_NAMED)
            strings_printf(arena, &named, "%s to %s %s", percent_text(function->amount).string,
                           causes[function->spent].before_place, culprit_name(arena, function));
    Text text = {0};
    text_printf(&text, "With %s%s, %s loses %s of its %s efficiency%s%s.",
                workers_name(arena, point),
                at_problem(arena, point->sweep, point->sweep_case->problem),
                curve_name(arena, point), percent_text(1 - point->efficiency.value).string, measure,
                named.count ? ": " : "", as_list(arena, named));
    add_rest(&text, arena, &functions, named.count);
    if (lost->unplaced >= NOTABLE_UNPLACED)
        text_printf(&text,
                    " Where it loses %s could not be seen, since its threads were off their CPUs, "
                    "as when they wait for I/O or for other programs, or were loading libraries.",
                    percent_text(lost->unplaced).string);
    if (lost->only_timed >= NOTABLE_ONLY_TIMED)
        text_printf(&text, " Another %s was not seen, as only its timed samples lose it.",
                    percent_text(lost->only_timed).string);
    if (lost->had_load)
        text_add(&text, " Other work on the machine may be part of the cause.");
    text_add(&text, scaling_remarks(arena, point));
    return text_finish(&text, arena);
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    Explanations all = leading_explanations(arena, analysis);
    LIST_EACH (lost, all)
        list_push(arena, findings, finding_for(arena, lost));
}

static Culprits largest(Culprits culprits) {
    culprits.count = MIN(culprits.count, MOST_SHOWN);
    while (culprits.count && culprits.items[culprits.count - 1].amount < LEAST_SHOWN)
        culprits.count--;
    return culprits;
}

static void add_chart(Section *section, const LostLines *lost) {
    Arena *arena = section->arena;
    const Summary *point = lost->summary;
    Culprits functions = largest(culprits_by_function(arena, &lost->lines));
    Chart *chart =
        chart_new(arena, chart_name(arena, "causes", section->charts.count + 1),
                  arena_printf(arena, "What costs %s its efficiency", curve_name(arena, point)));
    chart->subtitle = arena_printf(arena, "%s%s", workers_name(arena, point),
                                   at_problem(arena, point->sweep, point->sweep_case->problem));
    chart->caption = "A bar is the sum over a function's lines, and names the largest of them.";
    chart->x = (ChartAxis){.label = "Efficiency lost (%)", .scale = SCALE_LINEAR};
    Series *series[SPENT_KINDS] = {0};
    double rest = 1 - point->efficiency.value;
    LIST_EACH (function, functions) {
        Spent spent = function->spent;
        if (!series[spent])
            series[spent] =
                chart_add_series(chart, causes[spent].label, MARK_ROWS, causes[spent].colour);
        const char *label = function->line
                                ? arena_printf(arena, "%s:%s", function->function, function->line)
                                : function->function;
        double at = chart_add_category(chart, &chart->y, label);
        rest -= function->amount;
        chart_add_plain_point(chart, series[spent], at, 100 * function->amount);
    }
    chart_add_plain_point(chart, chart_add_series(chart, NULL, MARK_ROWS, CHART_GREY),
                          chart_add_category(chart, &chart->y, "all the rest"),
                          100 * fmax(0, rest));
    chart_finish(chart, &section->charts);
}

static Table lines_table(Arena *arena, const Analysis *analysis) {
    Table table = {arena, .title = "The lines that cost most efficiency"};
    Explanations all = leading_explanations(arena, analysis);
    LIST_EACH (lost, all) {
        Culprits lines = largest(lost->lines);
        LIST_EACH (line, lines) {
            table_add_case(&table, lost->summary, axes_worth_naming(analysis->sweep),
                           line == lines.items);
            table_add_text(&table, "cause", causes[line->spent].label);
            table_add_text(&table, "where", culprit_name(arena, line));
            table_add_percent(&table, "share", line->amount);
            table_add_text(&table, "notes", flags_of(arena, lost));
        }
    }
    list_push(arena, &table.notes, "causes.csv has every line, for every case that scales poorly.");
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    section->introduction = "Idle threads' time is charged to the code that runs meanwhile. Slower "
                            "work takes more CPU time than it did on the fewest threads.";
    Explanations all = leading_explanations(section->arena, analysis);
    LIST_EACH (lost, all)
        add_chart(section, lost);
    section_add_table(section, lines_table, OPEN_UNLESS_HUGE);
}

const Topic topic_causes = {"causes", "Where efficiency is lost", add_findings, fill_section};

typedef struct {
    const Case *sweep_case;
    const Culprit *line;
    const char *flags, *note;
    size_t order;
} CsvRow;

static int by_falling_share(const void *a, const void *b) {
    const CsvRow *left = a, *right = b;
    if (left->line->amount != right->line->amount)
        return left->line->amount < right->line->amount ? 1 : -1;
    return (left->order > right->order) - (left->order < right->order);
}

void causes_write_csv(Text *out, Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    LIST(CsvRow) rows = {0};
    LIST_EACH (curve, analysis->curves) {
        LIST_EACH (point, curve->points) {
            LostLines lost = profile_lost_lines(arena, curve, *point);
            LIST_EACH (line, lost.lines)
                list_push(arena, &rows,
                          (CsvRow){(*point)->sweep_case, line, flags_of(arena, &lost),
                                   scaling_note(arena, *point), rows.count});
        }
    }
    if (rows.count)
        qsort(rows.items, rows.count, sizeof(CsvRow), by_falling_share);
    Strings taken =
        STRINGS("variant", "cause", "function", "file", "line", "share", "flags", "scaling_note");
    csv_add_text(out, "variant");
    LIST_EACH (axis, sweep->axes)
        csv_add_text(out, name_claim(arena, &taken, axis->name, "axis_"));
    text_add(out, "cause,function,file,line,share,flags,scaling_note\r\n");
    LIST_EACH (row, rows) {
        const AxisValue *const *values = row->sweep_case->values;
        csv_add_text(out, row->sweep_case->variant->name);
        for (size_t i = 0; i < sweep->axes.count; i++)
            csv_add_text(out, values[i] ? values[i]->text : NULL);
        csv_add_text(out, causes[row->line->spent].name);
        csv_add_text(out, row->line->function);
        csv_add_text(out, row->line->file);
        csv_add_text(out, row->line->line);
        csv_add_number(out, row->line->amount);
        csv_add_text(out, row->flags);
        csv_add_text(out, row->note);
        csv_end_row(out);
    }
}
