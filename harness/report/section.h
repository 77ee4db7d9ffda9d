/* One section of the report, as a plain value. A topic fills it, and the page shows its parts in
 * the order in which they are listed here. One with nothing but an introduction is left out. */
#pragma once

#include "analysis/summary.h"
#include "report/chart/chart.h"
#include "report/table/table.h"

/* A table that does not apply has no rows. Release it with table_release. */
typedef Table TableMaker(Arena *arena, const Analysis *analysis);
/* The same for a table that there is one of for each subject, such as an observer. */
typedef Table SubjectTableMaker(Arena *arena, const Analysis *analysis, size_t subject);

/* A table with more rows than this starts folded away. */
typedef enum { OPEN_NEVER = 0, OPEN_IF_SHORT = 16, OPEN_UNLESS_HUGE = 100 } OpenRows;

/* Tables are made one at a time as the page is written, since each can be large. */
typedef struct {
    TableMaker *make;
    OpenRows most_open_rows;
    SubjectTableMaker *make_of; /* in the place of `make` */
    size_t subject;
} SectionTable;

typedef struct {
    const char *png_base64, *name, *caption;
} Picture;

typedef struct {
    Arena *arena;   /* owns or outlives everything here */
    const char *id; /* the anchor in the page */
    const char *heading;
    const char *introduction; /* may be NULL */
    Strings paragraphs, bullets;
    Strings notices; /* what went wrong in filling it; the command prints these too */
    Charts charts;
    const char *key_chart; /* the one that shows the first finding; NULL for the first */
    LIST(Picture) pictures;
    LIST(SectionTable) tables;
    bool starts_open;
} Section;

/* All that the page shows. */
typedef struct {
    Strings findings;   /* the most important first */
    Strings warnings;   /* what puts figures in doubt, which is never folded away */
    const Chart *chart; /* the one of a section's that shows the first finding, or NULL */
    LIST(Section) sections;
} Outline;

static inline void section_add_table(Section *section, TableMaker *make, OpenRows most_open_rows) {
    list_push(section->arena, &section->tables,
              (SectionTable){.make = make, .most_open_rows = most_open_rows});
}

static inline void section_add_table_of(Section *section, SubjectTableMaker *make, size_t subject,
                                        OpenRows most_open_rows) {
    list_push(section->arena, &section->tables,
              (SectionTable){NULL, most_open_rows, make, subject});
}

/* Writes index.html. The pictures of the charts that were drawn are read from `folder`. */
void page_write(Text *out, const Analysis *analysis, const Outline *outline, const char *folder);
