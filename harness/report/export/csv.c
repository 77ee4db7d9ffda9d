#include "report/export/csv.h"

#include "config/names.h"
#include "results/machine_name.h"

#include <string.h>

/* A number such as "-3", or a region such as "-2.5,1,-1.25,1.25", begins like a formula but is
 * none. */
static bool is_list_of_numbers(const char *text) {
    if (text[strspn(text, "0123456789+-.eE,")])
        return false;
    for (char *end;; text = end + 1) {
        (void)strtod(text, &end);
        if (end == text || *end != ',')
            return end != text && !*end;
    }
}

static bool looks_like_formula(const char *text) {
    const char *start = text + strspn(text, " \t\r\n");
    return *start && strchr("=+-@", *start) && !is_list_of_numbers(text);
}

void csv_add_text(Text *out, const char *text) {
    text = text ? text : "";
    const char *quote = strpbrk(text, ",;\t\"\r\n") ? "\"" : "";
    text_add(out, quote);
    text_add(out, looks_like_formula(text) ? "'" : "");
    while (*text) {
        size_t length = strcspn(text, "\"");
        text_add_valid_utf8(out, text, length);
        text += length;
        if (*text) {
            text_add(out, "\"\"");
            text++;
        }
    }
    text_add(out, quote);
    text_add_char(out, ',');
}

/* Thirteen digits keep every nanosecond of an hour and hide the rounding of a subtraction. */
void csv_add_number(Text *out, double number) {
    if (isfinite(number))
        text_printf(out, "%.13g", number);
    text_add_char(out, ',');
}

void csv_add_estimate(Text *out, Estimate estimate) {
    csv_add_number(out, estimate.value);
    csv_add_number(out, estimate.lo);
    csv_add_number(out, estimate.hi);
}

void csv_end_row(Text *out) {
    text_truncate(out, out->length - 1);
    text_add(out, "\r\n");
}

static void add_exact(Text *out, double number) {
    text_add(out, isfinite(number) ? number_text(number).string : "");
    text_add_char(out, ',');
}

static void add_header(Text *out, const Sweep *sweep, const char *columns) {
    Arena arena SCOPED(arena_release) = {0};
    Strings claimed = {0};
    char *rest = arena_string(&arena, columns);
    while (rest)
        list_push(&arena, &claimed, strsep(&rest, ","));
    text_add(out, "variant,");
    LIST_EACH (axis, sweep->axes)
        if (axis->role != AXIS_IS_MACHINE)
            csv_add_text(out, name_claim(&arena, &claimed, axis->name, "axis_"));
    text_printf(out, "%s,", columns);
    LIST_EACH (metric, sweep->metrics)
        if (metric_is_user_defined(metric))
            csv_add_text(out, name_claim(&arena, &claimed, metric->name, "metric_"));
    csv_add_text(out, name_claim(&arena, &claimed, machine_column_name(sweep), "standard_"));
    csv_end_row(out);
}

static void add_case(Text *out, const Sweep *sweep, const Case *sweep_case) {
    csv_add_text(out, sweep_case->variant->name);
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (sweep->axes.items[axis].role != AXIS_IS_MACHINE)
            csv_add_text(out, sweep_case->values[axis] ? sweep_case->values[axis]->text : NULL);
}

typedef struct {
    const Case *sweep_case;
    const Sample *sample;
    const char *machine;
} CaseSample;

static int by_order_taken(const void *a, const void *b) {
    uint32_t left = ((const CaseSample *)a)->sample->order;
    uint32_t right = ((const CaseSample *)b)->sample->order;
    return (left > right) - (left < right);
}

static const char SAMPLE_COLUMNS[] =
    "run,round,status,exit_code,wall_s,e2e_s,kernel_s,setup_s,h2d_s,d2h_s,write_s,user_s,sys_s,"
    "max_rss_kib,checksum,flags,excluded_s,value,flops,bytes,threads_used,started_s,reason";

static void add_sample(Text *out, const Sweep *sweep, const Sample *sample) {
    text_printf(out, "%d,%d,%s,", sample->run->number, sample->round, status_name(sample->status));
    csv_add_number(out, sample->exit_code < 0 ? NAN : (double)sample->exit_code);
    static const MetricId measured[] = {
        METRIC_WALL, METRIC_E2E,   METRIC_KERNEL,    METRIC_SETUP,       METRIC_H2D,
        METRIC_D2H,  METRIC_WRITE, METRIC_USER_TIME, METRIC_SYSTEM_TIME, METRIC_MAX_RSS};
    for (size_t i = 0; i < COUNT_OF(measured); i++)
        csv_add_number(out, sample->values[measured[i]]);
    csv_add_text(out, sample->checksum);
    flags_describe(out, sample->flags, " ");
    text_add_char(out, ',');
    csv_add_number(out, sample->values[METRIC_EXCLUDED]);
    for (MetricId id = METRIC_VALUE; id <= METRIC_THREADS; id++)
        add_exact(out, sample->values[id]);
    csv_add_number(out, sample->started_s);
    csv_add_text(out, sample->reason);
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        if (metric_is_user_defined(&sweep->metrics.items[id]))
            add_exact(out, sample->values[id]);
}

void csv_write_samples(Text *out, const Dataset *dataset) {
    const CaseResults *groups[] = {&dataset->cases, &dataset->limits};
    LIST(CaseSample) rows = {0};
    Arena arena SCOPED(arena_release) = {0};
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        LIST_EACH (result, *groups[group]) {
            const char *machine =
                machine_column_text(&arena, dataset->sweep, result->sweep_case, result->machine);
            LIST_EACH (sample, result->samples)
                list_push(NULL, &rows, (CaseSample){result->sweep_case, sample, machine});
        }
    }
    if (rows.count)
        qsort(rows.items, rows.count, sizeof *rows.items, by_order_taken);
    add_header(out, dataset->sweep, SAMPLE_COLUMNS);
    LIST_EACH (row, rows) {
        add_case(out, dataset->sweep, row->sweep_case);
        add_sample(out, dataset->sweep, row->sample);
        csv_add_text(out, row->machine);
        csv_end_row(out);
    }
    free(rows.items);
}

void csv_add_column(Text *out, Arena *arena, const SummaryColumn *column, const Summary *summary) {
    ColumnValue value =
        summary ? summary_column_value(arena, column, summary) : (ColumnValue){NULL, NO_ESTIMATE};
    if (value.text)
        csv_add_text(out, value.text);
    else
        (column->exact ? add_exact : csv_add_number)(out, value.number.value);
}

void csv_write_cases(Text *out, const Sweep *sweep, const SummaryRefs *cases) {
    Arena arena SCOPED(arena_release) = {0};
    SummaryColumns columns = summary_columns(&arena, sweep);
    LIST_EACH (column, columns)
        csv_add_text(out, column->name);
    csv_end_row(out);
    LIST_EACH (summary, *cases) {
        LIST_EACH (column, columns)
            csv_add_column(out, &arena, column, *summary);
        csv_end_row(out);
    }
}
