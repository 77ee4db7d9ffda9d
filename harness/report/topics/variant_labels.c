#include "report/topics/variant_labels.h"

#include "report/topics/topic.h"
#include "report/words/marks.h"

/* "threads=16", or "best threads" if that differs between the variant's cases. It is empty for a
 * variant without the axis. */
static const char *count_on(const Figure *figure, const Case *first, int axis) {
    const Sweep *sweep = figure->sweep;
    if (!variant_uses(first->variant, axis))
        return "";
    LIST_EACH (summary, figure->cases) {
        const Case *other = (*summary)->sweep_case;
        bool grows = sweep->scaling.weak && axis == sweep->scaling.axis;
        if (other->variant == first->variant && other->values[axis] != first->values[axis])
            return arena_printf(figure->arena, "%s %s", grows ? "growing" : "best",
                                sweep->axes.items[axis].name);
    }
    return values_name(figure->arena, sweep, first->values, 1u << axis, VOICE_LISTED);
}

/* Threads that vary beside the scaling axis are workers too. */
static const char *workers_label(const Figure *figure, const Case *first) {
    const Sweep *sweep = figure->sweep;
    int threads = sweep_threads_axis(sweep);
    const char *label = count_on(figure, first, sweep->scaling.axis);
    uint32_t beside = axes_that_vary(sweep) & ~axes_behind(sweep, sweep->scaling.axis);
    return threads >= 0 && set_has(beside, threads)
               ? comma_joined(figure->arena, label, count_on(figure, first, threads))
               : label;
}

static const Case *first_case_of(const Figure *figure, const Variant *variant) {
    LIST_EACH (summary, figure->cases)
        if ((*summary)->sweep_case->variant == variant)
            return (*summary)->sweep_case;
    return NULL;
}

void figure_label_variants(Figure *figure) {
    Arena *arena = figure->arena;
    LIST(const Case *) firsts = {0};
    Strings counts = {0}, notes = {0};
    LIST_EACH (variant, figure->sweep->variants) {
        const Case *first = first_case_of(figure, *variant);
        const char *count = first ? workers_label(figure, first) : "";
        if (first)
            list_push(arena, &firsts, first);
        if (*count)
            strings_add_once(arena, &counts, count);
    }
    if (counts.count == 1)
        figure->subtitle = comma_joined(arena, figure->subtitle, counts.items[0]);
    Legend legend = {.arena = arena};
    LIST_EACH (first, firsts) {
        const Variant *variant = (*first)->variant;
        const char *count = counts.count > 1 ? workers_label(figure, *first) : "";
        figure_rename_variant(
            figure, variant,
            comma_joined(arena, legend_name(&legend, variant->name, variant), count));
    }
    legend_add_notes(&legend, &notes);
    LIST_EACH (note, notes)
        figure->subtitle =
            arena_printf(arena, "%s%s(%s)", figure->subtitle, *figure->subtitle ? " " : "", *note);
}
