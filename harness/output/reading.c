#include "output/reading.h"

#include "config/template.h"
#include "output/result_line.h"
#include "output/verify.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Sweep *sweep;
    const Case *sweep_case;
    const Output *output;
    Arena *arena;
    Sample *sample;

    Text line;
    Text *trace;
    Error error;
} Reading;

bool rule_reads_files(const MetricRule *rule) {
    return !string_equal(rule->from, "stdout") && !string_equal(rule->from, "stderr");
}

static const OutputFile *find_file(const Output *output, const char *glob) {
    LIST_EACH (file, output->files)
        if (string_equal(file->glob, glob))
            return file;
    return NULL;
}

bool output_suffices(const Output *output, const Variant *variant) {
    LIST_EACH (rule, variant->metric_rules) {
        const OutputFile *file = find_file(output, rule->from);
        if (rule_reads_files(rule) && (!file || (rule->pattern && file->hash && !file->text)))
            return false;
    }
    return !output->cut;
}

static void add_section(Text *text, const char *title, const char *content) {
    if (content && *content)
        text_printf(text, "--- %s ---\n%s%s", title, content,
                    string_ends_with(content, "\n") ? "" : "\n");
}

void output_describe(Text *text, const Output *output) {
    size_t before = text->length;
    add_section(text, "stdout", output->out);
    add_section(text, "stderr", output->err);
    LIST_EACH (file, output->files)
        add_section(text, file->glob, file->text);
    if (text->length == before)
        text_add(text, "(no output)\n");
}

/* Copies the next line into `reading->line`. A carriage return ends one too, as on a terminal. */
static bool next_line(Reading *reading, const char **cursor) {
    if (!*cursor || !**cursor)
        return false;
    size_t length = strcspn(*cursor, "\r\n");
    text_truncate(&reading->line, 0);
    text_add_bytes(&reading->line, *cursor, length);
    *cursor += length + ((*cursor)[length] != '\0');
    return true;
}

static void trace_line(Reading *reading, const char *purpose) {
    if (!reading->trace)
        return;
    text_printf(reading->trace, "  matched  %s: ", purpose);
    text_add_one_line(reading->trace, reading->line.bytes);
    text_add_char(reading->trace, '\n');
}

static bool has_whole_result_line(Reading *reading) {
    for (const char *cursor = reading->output->out; next_line(reading, &cursor);)
        if (result_line_is(reading->line.bytes))
            return true;
    return false;
}

/* Beside a whole result line, one within other text is likelier the echo of a command. */
static bool read_result_lines(Reading *reading) {
    bool whole = has_whole_result_line(reading);
    for (const char *cursor = reading->output->out; next_line(reading, &cursor);) {
        const char *line = whole ? reading->line.bytes : result_line_within(reading->line.bytes);
        if (!line || !result_line_is(line))
            continue;
        trace_line(reading, "result line");
        if (!result_line_read(line, reading->arena, reading->sample, &reading->error))
            return false;
    }
    return true;
}

/* Cuts `reading->line` down to what group 1 caught, or gives NULL. */
static const char *capture(Reading *reading, const MetricRule *rule) {
    regmatch_t groups[2];
    if (regexec(&rule->pattern->compiled, reading->line.bytes, 2, groups, 0) != 0 ||
        groups[1].rm_so < 0)
        return NULL;
    trace_line(reading, rule->name);
    text_truncate(&reading->line, (size_t)groups[1].rm_eo);
    return reading->line.bytes + groups[1].rm_so;
}

static bool store_number(Reading *reading, const MetricRule *rule, double number) {
    double scale = 1;
    if (rule->scale) {
        Scope scope = {reading->sweep, reading->sweep_case, "", ""};
        const char *text = template_string(reading->arena, rule->scale, &scope);
        if (!number_parse(text, &scale) || scale <= 0)
            return error_usage(&reading->error,
                               "the scale of %s, \"%.60s\", is not a number above 0", rule->name,
                               text);
    }
    number = number * scale / rule->per_second;
    if (!isfinite(number))
        return error_usage(&reading->error, "%s is too large", rule->name);
    reading->sample->values[rule->metric] = number;
    return true;
}

static bool search_metric(Reading *reading, const MetricRule *rule, const char *text,
                          Text *chosen) {
    double total = 0, number;
    for (const char *cursor = text; next_line(reading, &cursor);) {
        const char *caught = capture(reading, rule);
        if (!caught)
            continue;
        text_truncate(chosen, 0);
        text_add(chosen, caught);
        if (rule->match == MATCH_FIRST)
            break;
        if (rule->match == MATCH_SUM && !metric_parse(&reading->sweep->metrics.items[rule->metric],
                                                      rule->name, caught, &number, &reading->error))
            return false;
        total += rule->match == MATCH_SUM ? number : 0;
    }
    if (!chosen->bytes)
        return error_usage(&reading->error, "%s: no line of %s matches %s", rule->name, rule->from,
                           rule->pattern->text);
    if (rule->metric == NO_METRIC) {
        reading->sample->checksum = arena_string(reading->arena, chosen->bytes);
        return (chosen->length && chosen->length <= MAX_CHECKSUM_BYTES) ||
               error_usage(&reading->error, "a checksum must have 1 to %d bytes",
                           MAX_CHECKSUM_BYTES);
    }
    if (rule->match == MATCH_SUM && reading->sample->flags >> FLAG_OUTPUT_CUT & 1)
        return error_usage(&reading->error, "%s: the output is too long to sum over", rule->name);
    if (rule->match != MATCH_SUM &&
        !metric_parse(&reading->sweep->metrics.items[rule->metric], rule->name, chosen->bytes,
                      &total, &reading->error))
        return false;
    return store_number(reading, rule, total);
}

static bool read_metric(Reading *reading, const MetricRule *rule) {
    const char *text =
        string_equal(rule->from, "stderr") ? reading->output->err : reading->output->out;
    if (rule_reads_files(rule)) {
        const OutputFile *file = find_file(reading->output, rule->from);
        if (!file || !file->hash)
            return error_usage(&reading->error, "%s: the program left no file %s", rule->name,
                               rule->from);
        if (!rule->pattern) {
            reading->sample->checksum = arena_string(reading->arena, file->hash);
            return true;
        }
        text = file->text;
    } else if (!rule->pattern) {
        reading->sample->checksum =
            arena_string(reading->arena, hash_text(hash_string(0, text)).string);
        return true;
    }
    Text chosen = {0};
    bool ok = search_metric(reading, rule, text, &chosen);
    text_release(&chosen);
    return ok;
}

/* Leaves the line that matched in `reading->line`. */
static bool appears(Reading *reading, const Pattern *pattern, const char *purpose) {
    const Output *output = reading->output;
    for (size_t i = 0; i < output->files.count + 2; i++) {
        const char *cursor = i == 0   ? output->out
                             : i == 1 ? output->err
                                      : output->files.items[i - 2].text;
        while (next_line(reading, &cursor)) {
            if (regexec(&pattern->compiled, reading->line.bytes, 0, NULL, 0) == 0) {
                trace_line(reading, purpose);
                return true;
            }
        }
    }
    return false;
}

static bool apply_patterns(Reading *reading) {
    const Variant *variant = reading->sweep_case->variant;
    LIST_EACH (pattern, variant->reject)
        if (appears(reading, *pattern, "reject"))
            return error_usage(&reading->error, "the output has a rejected line: %.200s",
                               reading->line.bytes);
    LIST_EACH (pattern, variant->expect)
        if (!appears(reading, *pattern, "expect"))
            return error_usage(&reading->error, "the output lacks the expected %s",
                               (*pattern)->text);
    LIST_EACH (rule, variant->metric_rules)
        if (!read_metric(reading, rule))
            return false;
    return true;
}

static bool derive(Reading *reading) {
    Sample *sample = reading->sample;
    double *values = sample->values;
    if (values[METRIC_EXCLUDED] >= sample->values[METRIC_WALL])
        return error_usage(&reading->error, "excluded_s=%g, but the process ran for only %g s",
                           values[METRIC_EXCLUDED], sample->values[METRIC_WALL]);
    if (!isnan(values[METRIC_EXCLUDED]))
        sample->values[METRIC_E2E] =
            fmax(1, round((sample->values[METRIC_WALL] - values[METRIC_EXCLUDED]) * 1e9)) / 1e9;
    if (values[METRIC_KERNEL] == 0) {
        values[METRIC_KERNEL] = NAN;
        sample->flags |= 1u << FLAG_ZERO_TIME;
    }
    /* The allowance is for programs that round their time up to a clock tick. */
    if (values[METRIC_KERNEL] > sample->values[METRIC_WALL] + 0.01)
        sample->flags |= 1u << FLAG_OVER_WALL;
    const AxisValue *asked = case_threads(reading->sweep, reading->sweep_case);
    if (asked && values[METRIC_THREADS] < asked->number)
        sample->flags |= 1u << FLAG_SMALL_TEAM;
    return true;
}

void reading_apply(const Sweep *sweep, const Case *sweep_case, const Output *output, Arena *arena,
                   Sample *sample, Text *trace) {
    Reading reading = {.sweep = sweep,
                       .sweep_case = sweep_case,
                       .output = output,
                       .arena = arena,
                       .sample = sample,
                       .trace = trace};
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        if (metric_is_printed(&sweep->metrics.items[id]))
            sample->values[id] = NAN;
    sample->values[METRIC_E2E] = sample->values[METRIC_WALL];
    sample->checksum = sample->reason = NULL;
    sample->flags &= ~(1u << FLAG_ZERO_TIME | 1u << FLAG_OVER_WALL | 1u << FLAG_SMALL_TEAM);

    bool line_ok = read_result_lines(&reading);
    sample->misread = line_ok && !apply_patterns(&reading);
    sample->status = line_ok && !sample->misread && derive(&reading) ? STATUS_OK : STATUS_FAILED;
    if (sample->status != STATUS_OK) {
        Text reason = {0};
        text_add_one_line(&reason, reading.error.message);
        sample->reason = text_finish(&reason, arena);
    }
    verify_demand_answer(sweep_case->variant, sample);
    text_release(&reading.line);
}
