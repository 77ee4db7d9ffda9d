/* What all topics have to say, and what of it matters most. */
#include "report/topics/history.h"
#include "report/topics/topic.h"

/* In the order of the report. So many of a topic's findings rank above the rest of any topic's. */
/* clang-format off */
static const struct {
    const Topic *topic;
    size_t leading;
} topics[] = {
    {&topic_figures, 0},
    {&topic_side_by_side, 1},
    {&topic_history, 3},
    {&topic_search, 1},
    {&topic_suite, 2},
    {&topic_speedup, 1},
    {&topic_gpu, 1},
    {&topic_scaling, 1},
    {&topic_lost_efficiency, 1},
    {&topic_causes, 1},
    {&topic_metrics, 1},
    {&topic_phases, 0},
    {&topic_observed, 1},
    {&topic_limits, 1},
    {&topic_tuning, 1},
    {&topic_usage, 0},
    {&topic_failures, 0},
    {&topic_drift, 0},
    {&topic_pictures, 0},
    {&topic_reproduce, 0},
    {&topic_machine, 0},
    {&topic_method, 0},
};
/* clang-format on */

/* Where no other variant is on offer, or the problem grows, the question is how a program scales.
 */
static bool asks_about_scaling(const Analysis *analysis) {
    return analysis->sweep->scaling.weak || analysis->sweep->variants.count == 1;
}

/* `answering` becomes the row of the topic whose finding is first, if there is any. */
static Strings ranked_findings(Arena *arena, const Analysis *analysis, size_t *answering) {
    Strings leading = {0}, others = {0};
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        Strings own = {0};
        if (topics[i].topic->add_findings)
            topics[i].topic->add_findings(arena, &own, analysis);
        if (!own.count)
            continue;
        bool takes_over = leading.count && topics[*answering].topic == &topic_speedup &&
                          topics[i].topic == &topic_scaling && asks_about_scaling(analysis);
        if (takes_over) { /* The displaced finding says much the same, so it ranks low. */
            const char *fastest = leading.items[0];
            leading.items[0] = own.items[0];
            own.items[0] = fastest;
        }
        if (takes_over || !leading.count)
            *answering = i;
        for (size_t k = 0; k < own.count; k++)
            list_push(arena, k < topics[i].leading && !takes_over ? &leading : &others,
                      own.items[k]);
    }
    LIST_EACH (finding, others)
        list_push(arena, &leading, *finding);
    return leading;
}

Strings topics_findings(Arena *arena, const Analysis *analysis) {
    size_t answering = 0;
    return ranked_findings(arena, analysis, &answering);
}

/* The config's figures come first, so one of them replaces the built-in chart that has its name. */
static void drop_replaced_charts(Arena *arena, Charts *charts, Strings *names) {
    size_t kept = 0;
    LIST_EACH (chart, *charts)
        if (!strings_contain(names, (*chart)->name))
            charts->items[kept++] = *chart;
    charts->count = kept;
    LIST_EACH (chart, *charts)
        list_push(arena, names, (*chart)->name);
}

static const Chart *key_chart_of(const Section *section) {
    LIST_EACH (chart, section->charts)
        if (section->key_chart && string_equal((*chart)->name, section->key_chart))
            return *chart;
    return section->charts.count ? section->charts.items[0] : NULL;
}

Outline topics_outline(Arena *arena, const Analysis *analysis) {
    Outline outline = {0};
    failures_add_warnings(arena, &outline.warnings, analysis);
    side_by_side_add_warnings(arena, &outline.warnings, analysis);
    history_add_warnings(arena, &outline.warnings, analysis);
    topic_observed.add_findings(arena, &outline.warnings, analysis);
    size_t answering = 0;
    Strings findings = ranked_findings(arena, analysis, &answering), chart_names = {0};
    LIST_EACH (finding, findings)
        if (!strings_contain(&outline.warnings, *finding))
            list_push(arena, &outline.findings, *finding);
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        Section section = {arena, topics[i].topic->id, .heading = topics[i].topic->heading};
        topics[i].topic->fill_section(&section, analysis);
        drop_replaced_charts(arena, &section.charts, &chart_names);
        list_push(arena, &outline.sections, section);
        /* If the answer's topic has no chart, the next one that tells of the results will do. */
        if (!outline.chart && findings.count && i >= answering && topics[i].leading)
            outline.chart = key_chart_of(&section);
    }
    return outline;
}
