/* What all topics have to say, in the order of the report. */
#include "report/topics/topic.h"

/* clang-format off */
static const Topic *const topics[] = {
    &topic_figures,
    &topic_side_by_side,
    &topic_history,
    &topic_search,
    &topic_suite,
    &topic_speedup,
    &topic_metrics,
    &topic_time,
    &topic_gpu,
    &topic_scaling,
    &topic_lost_efficiency,
    &topic_causes,
    &topic_phases,
    &topic_observed,
    &topic_usage,
    &topic_limits,
    &topic_tuning,
    &topic_failures,
    &topic_drift,
    &topic_pictures,
    &topic_reproduce,
    &topic_machine,
    &topic_method,
};
/* clang-format on */

Strings topics_findings(Arena *arena, const Analysis *analysis) {
    Strings findings = {0};
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        if (topics[i]->add_findings)
            topics[i]->add_findings(arena, &findings, analysis);
    return findings;
}

Strings topics_findings_of_results(Arena *arena, const Analysis *analysis) {
    Strings firsts = {0}, others = {0};
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        Strings own = {0};
        if (topics[i]->add_findings && topics[i] != &topic_failures)
            topics[i]->add_findings(arena, &own, analysis);
        LIST_EACH (finding, own)
            list_push(arena, finding == own.items ? &firsts : &others, *finding);
    }
    LIST_EACH (finding, others)
        list_push(arena, &firsts, *finding);
    return firsts;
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

Sections topics_sections(Arena *arena, const Analysis *analysis) {
    Sections sections = {0};
    Strings chart_names = {0};
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        Section section = {arena, topics[i]->id, .heading = topics[i]->heading};
        topics[i]->fill_section(&section, analysis);
        drop_replaced_charts(arena, &section.charts, &chart_names);
        list_push(arena, &sections, section);
    }
    return sections;
}
