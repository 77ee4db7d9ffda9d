/* The columns of summary.csv, as one table: each has a name, a way to get its value from a case and
 * a way to show it. The CSV writer loops over the table, and whatever lets a user name a column (a
 * figure, an option of `table`) looks the name up in it. */
#pragma once

#include "analysis/summary.h"
#include "report/words/digits.h"

typedef enum {
    COLUMN_TEXT,
    COLUMN_AXIS, /* text, which is also a number if the axis is numeric */
    COLUMN_COUNT,
    COLUMN_QUANTITY, /* a measured number with a unit */
    COLUMN_RATIO,
    COLUMN_FRACTION /* shown as a percentage */
} ColumnKind;

/* An estimate takes three columns, which share everything but their name and this. */
typedef enum { PART_VALUE, PART_LO, PART_HI } EstimatePart;

typedef struct {
    const char *text; /* NULL unless the column holds text and the case has some */
    Estimate number;  /* NO_ESTIMATE unless it holds numbers and the case has one */
} ColumnValue;

typedef struct SummaryColumn SummaryColumn;
typedef ColumnValue ColumnGetter(Arena *arena, const SummaryColumn *column, const Summary *summary);

struct SummaryColumn {
    const char *name;  /* in summary.csv: "kernel_s_lo" */
    const char *label; /* for people, without the unit: "kernel time" */
    ColumnKind kind;
    ColumnGetter *get;
    const char *unit; /* of a quantity: "s" for every time, and "" for none */
    size_t subject;   /* the axis, the metric or the fact that `get` reads */
    EstimatePart part;
    bool lower_is_better;
    bool of_scaling; /* it rests on the case with the fewest workers, not on the baseline */
    bool exact;      /* the CSV file has all of its digits */
};

typedef LIST(SummaryColumn) SummaryColumns;
typedef LIST(const SummaryColumn *) ColumnRefs;

extern const SummaryColumn VARIANT_COLUMN;

/* In the order of summary.csv. */
SummaryColumns summary_columns(Arena *arena, const Sweep *sweep);
/* The same, and the sides of pairs, such as block_x. */
SummaryColumns selectable_columns(Arena *arena, const Sweep *sweep);
SummaryColumn median_column(Arena *arena, const Sweep *sweep, MetricId id);
bool column_is_median(const SummaryColumn *column); /* of the metric that is its subject */
SummaryColumn speedup_column(Arena *arena, const Sweep *sweep, MetricId id);
/* One that every sweep has, such as "efficiency". */
SummaryColumn standard_column(Arena *arena, const Sweep *sweep, const char *name);
ColumnRefs columns_of_axes(Arena *arena, const Sweep *sweep, uint32_t axes);
bool columns_contain(const ColumnRefs *columns, const SummaryColumn *column);
/* An unknown name is a usage error that begins with `place` and suggests another. */
bool summary_column_find(const SummaryColumns *columns, const char *name, const char *place,
                         const SummaryColumn **column, Error *error);
/* The same for a column that must tell cases apart. */
bool grouping_column_find(const SummaryColumns *columns, PlacedText name,
                          const SummaryColumn **column, Error *error);

/* Whether the column holds a result, rather than something that tells cases apart. */
bool column_is_measured(const SummaryColumn *column);
bool column_is_axis(const SummaryColumn *column, int axis);
/* Whether its values have an order as numbers, which words and shapes such as 16x8 do not. */
bool column_is_numeric(const Sweep *sweep, const SummaryColumn *column);
/* The case's value as text, or NULL if it has none. */
const char *column_text(Arena *arena, const SummaryColumn *column, const Summary *summary);
/* The value comes with its interval, if it has one. A column of one end gives that end alone. */
ColumnValue summary_column_value(Arena *arena, const SummaryColumn *column, const Summary *summary);
/* "kernel_speedup" and "e2e_speedup", and any other metric's whole name, as in "cpu_s_speedup". */
const char *speedup_column_name(Arena *arena, const Sweep *sweep, MetricId id);
/* Whether the column holds the speedups of the metric `subject` over the baseline's. */
bool summary_column_is_speedup(const SummaryColumn *column);
