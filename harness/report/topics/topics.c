#include "report/topics/topics.h"

#include "report/topics/topic.h"

/* clang-format off */
static const Topic *const topics[] = {
    &topic_speedup,
    &topic_time,
    &topic_gpu,
    &topic_scaling,
    &topic_phases,
    &topic_limits,
    &topic_tuning,
    &topic_failures,
    &topic_drift,
    &topic_pictures,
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

Sections topics_sections(Arena *arena, const Analysis *analysis) {
    Sections sections = {0};
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        Section section = {arena, topics[i]->id, .heading = topics[i]->heading};
        topics[i]->fill_section(&section, analysis);
        list_push(arena, &sections, section);
    }
    return sections;
}
