/* A topic is one question that a report answers, such as how a program scales. Its findings, tables
 * and charts are together in one file or folder here. To add one, define a Topic, declare it below
 * and give it a row in topics.c.
 *
 * The number of charts is bounded, whatever the size of the sweep: they show the largest problems,
 * and the tables have the rest. */
#pragma once

#include "analysis/search_story.h"
#include "report/chart/figure.h"
#include "report/section.h"
#include "report/table/cells.h"
#include "report/words/names.h"

typedef struct {
    const char *id, *heading;
    /* Adds the sentences, if any, that the data support. It may be NULL. */
    void (*add_findings)(Arena *arena, Strings *findings, const Analysis *analysis);
    void (*fill_section)(Section *section, const Analysis *analysis);
} Topic;

extern const Topic topic_figures, topic_side_by_side, topic_history, topic_speedup, topic_suite,
    topic_metrics, topic_gpu, topic_scaling, topic_lost_efficiency, topic_causes, topic_phases,
    topic_observed, topic_usage, topic_limits, topic_search, topic_tuning, topic_failures,
    topic_drift, topic_pictures, topic_reproduce, topic_machine, topic_method;

/* Every topic's sentences, the most important first. The first is the report's answer. */
Strings topics_findings(Arena *arena, const Analysis *analysis);
Outline topics_outline(Arena *arena, const Analysis *analysis);

/* The cases that have no result or a doubtful one, and why. */
void failures_add_warnings(Arena *arena, Strings *warnings, const Analysis *analysis);
/* Where machines that stand side by side ran different commands or files. */
void side_by_side_add_warnings(Arena *arena, Strings *warnings, const Analysis *analysis);

/* A suite's geometric means, with a row for every variant and tuning. */
void suite_write_csv(Text *out, Arena *arena, const Analysis *analysis);
Table suite_table(Arena *arena, const Analysis *analysis);

/* Charts that are made in another file than their topic's. */
void charts_add_speedups(Arena *arena, Charts *charts, const Analysis *analysis);
void section_add_times(Section *section, const Analysis *analysis);
void charts_add_scaling(Arena *arena, Charts *charts, const Analysis *analysis);
/* Says how far the control samples found each variant's speed to have moved. */
void drift_add_notes(Arena *arena, Strings *notes, const Analysis *analysis);

/* `number` tells the charts of several searches apart, and counts from 1. */
void charts_add_search(Arena *arena, Charts *charts, const SearchStory *story, size_t number);

/* The variant's fastest curve on the problem, and the fastest of any variant that neither skips
 * work nor is less precise. Both may be NULL. */
const Curve *leading_curve_of(Arena *arena, const Analysis *analysis, const Problem *problem,
                              const Variant *variant);
const Curve *fastest_full_curve(Arena *arena, const Analysis *analysis, const Problem *problem);

/* A smaller factor than this is not worth a finding. */
#define NOTABLE_RATIO 1.1
