/* A topic is one question that a report answers, such as how a program scales. Its findings, tables
 * and charts are together in one file or folder here. To add one, define a Topic, declare it below
 * and give it a row in topics.c.
 *
 * The number of charts is bounded, whatever the size of the sweep: they show the largest problems,
 * and the tables have the rest. */
#ifndef REPORT_TOPICS_TOPIC_H
#define REPORT_TOPICS_TOPIC_H

#include "report/section.h"

typedef struct {
    const char *id, *heading;
    /* Adds the sentences, if any, that the data support. It may be NULL. */
    void (*add_findings)(Arena *arena, Strings *findings, const Analysis *analysis);
    void (*fill_section)(Section *section, const Analysis *analysis);
} Topic;

extern const Topic topic_figures;
extern const Topic topic_side_by_side;
extern const Topic topic_speedup;
extern const Topic topic_suite;
extern const Topic topic_metrics;
extern const Topic topic_time;
extern const Topic topic_gpu;
extern const Topic topic_scaling;
extern const Topic topic_lost_efficiency;
extern const Topic topic_phases;
extern const Topic topic_observed;
extern const Topic topic_usage;
extern const Topic topic_limits;
extern const Topic topic_search;
extern const Topic topic_tuning;
extern const Topic topic_failures;
extern const Topic topic_drift;
extern const Topic topic_pictures;
extern const Topic topic_machine;
extern const Topic topic_method;

/* The few sentences that a report opens with, the most important first. */
Strings topics_findings(Arena *arena, const Analysis *analysis);
/* The same for a reader with room for few: each topic's first before any second, and no count of
 * failures. */
Strings topics_findings_of_results(Arena *arena, const Analysis *analysis);
Sections topics_sections(Arena *arena, const Analysis *analysis);
/* Checks what the config's figures name, so that a mistake is heard of before a run. */
bool figures_check(const Sweep *sweep, Error *error);

/* Charts that are made in another file than their topic's. */
void charts_add_speedups(Arena *arena, Charts *charts, const Analysis *analysis);
void charts_add_scaling(Arena *arena, Charts *charts, const Analysis *analysis);
/* Says how far the control samples found each variant's speed to have moved. */
void drift_add_notes(Arena *arena, Strings *notes, const Analysis *analysis);

/* Any law passes through two points, so a fit is shown only if it has more. */
enum { FEWEST_POINTS_TO_FIT = 3 };

/* A smaller factor than this is not worth a finding. */
#define NOTABLE_RATIO 1.1

#endif
