#include "output/result_line.h"

#include "output/printed_number.h"

#include <math.h>
#include <string.h>

static const char prefix[] = "sweepbench:";

/* The metric that "KEY=..." gives, or NO_METRIC. */
static MetricId metric_of_pair(const char *pair) {
    for (MetricId id = 0; id < BUILTIN_METRICS; id++) {
        const Metric *metric = &builtin_metrics[id];
        if (metric->source == SOURCE_RESULT_LINE && string_starts_with(pair, metric->name) &&
            pair[strlen(metric->name)] == '=')
            return id;
    }
    return NO_METRIC;
}

bool result_line_is(const char *line) {
    return string_starts_with(line + strspn(line, " \t"), prefix);
}

const char *result_line_within(const char *line) {
    for (const char *at = line; (at = strstr(at, prefix)); at++) {
        const char *pair = at + strlen(prefix) + strspn(at + strlen(prefix), " \t");
        if (metric_of_pair(pair) != NO_METRIC || string_starts_with(pair, "checksum="))
            return at;
    }
    return NULL;
}

static bool read_number(const char *text, MetricId id, const Sweep *sweep, Arena *arena,
                        Sample *sample, Error *error) {
    const Metric *metric = &sweep->metrics.items[id];
    NumberSite site = {text, {0, strlen(text)}, "", metric_is_time(metric), metric->may_be_negative,
                       ""};
    PrintedNumber number;
    if (!printed_number_read(&site, &number, error))
        return error_usage(error, "%s=%.60s %s", metric->name, text, error->message);
    /* Of two answers only one would be checked, and the other might be the wrong one. */
    double earlier = sample->values[id];
    if (id == METRIC_VALUE && !isnan(earlier) && earlier != number.value)
        return error_usage(error, "value=%.60s follows value=%s; report one answer", text,
                           number_text(earlier).string);
    const TimeUnit *unit = number.unit ? number.unit : &UNIT_SECOND;
    sample_set_printed(arena, sweep, sample, id, time_unit_to_seconds(unit, number.value),
                       time_unit_to_seconds(unit, number.step));
    sample->flags |= (unsigned)number.ambiguous << FLAG_AMBIGUOUS_NUMBER;
    return true;
}

static bool read_pair(char *pair, const Sweep *sweep, Arena *arena, Sample *sample, Error *error) {
    char *value = strchr(pair, '=');
    if (!value)
        return error_usage(error, "expected KEY=VALUE, found \"%.60s\"", pair);
    MetricId id = metric_of_pair(pair);
    *value++ = '\0';
    if (id != NO_METRIC)
        return read_number(value, id, sweep, arena, sample, error);
    if (!string_equal(pair, "checksum"))
        return true;
    if (!*value || strlen(value) > MAX_CHECKSUM_BYTES)
        return error_usage(error, "a checksum must have 1 to %d bytes", MAX_CHECKSUM_BYTES);
    if (sample->checksum && !string_equal(sample->checksum, value))
        return error_usage(error, "checksum=%.60s follows checksum=%.60s; report one answer", value,
                           sample->checksum);
    sample->checksum = arena_string(arena, value);
    return true;
}

bool result_line_read(const char *line, const Sweep *sweep, Arena *arena, Sample *sample,
                      Error *error) {
    Text copy = {0};
    text_add(&copy, line + strspn(line, " \t") + strlen(prefix));
    bool ok = true;
    char *rest = NULL;
    for (char *pair = strtok_r(copy.bytes, " \t", &rest); pair && ok;
         pair = strtok_r(NULL, " \t", &rest))
        ok = read_pair(pair, sweep, arena, sample, error);
    text_release(&copy);
    return ok || error_usage(error, "bad result line: %s", error->message);
}
