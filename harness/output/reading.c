#include "output/reading.h"

#include "config/expression.h"
#include "config/template.h"
#include "model/observed.h"
#include "output/printed_number.h"
#include "output/rules.h"
#include "output/search.h"
#include "output/shell_reports.h"
#include "output/verify.h"

#include <math.h>
#include <string.h>

/* It begins the line that a program reports on: "sweepbench: kernel_s=0.5 checksum=9f3c". */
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

/* Where one begins after other text, such as progress dots or an MPI rank's tag; or NULL. */
static const char *result_line_within(const char *line) {
    for (const char *at = line; (at = strstr(at, prefix)); at++) {
        const char *pair = at + strlen(prefix) + strspn(at + strlen(prefix), " \t");
        if (metric_of_pair(pair) != NO_METRIC || string_starts_with(pair, "checksum="))
            return at;
    }
    return NULL;
}

bool reading_has_result_line(const char *text) {
    return result_line_within(text) != NULL;
}

static bool read_number(const char *text, MetricId id, const Sweep *sweep, Arena *arena,
                        Sample *sample, Error *error) {
    const Metric *metric = &sweep->metrics.items[id];
    NumberSite site = {.line = text,
                       .caught = {0, strlen(text)},
                       .pattern = "",
                       .unit = metric->unit,
                       .is_time = metric_is_time(metric),
                       .may_be_negative = metric->may_be_negative};
    PrintedNumber number;
    if (!printed_number_read(&site, &number, error))
        return error_usage(error, "%s=%.60s %s", metric->name, text, error->message);
    double value = factor_apply(number.factor, number.value);
    /* Of two answers only one would be checked, and the other might be the wrong one. */
    double earlier = sample->values[id];
    if (id == METRIC_VALUE && !isnan(earlier) && earlier != value)
        return error_usage(error, "value=%.60s follows value=%s; report one answer", text,
                           number_text(earlier).string);
    sample_set_printed(arena, sweep, sample, id, value, factor_apply(number.factor, number.step));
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

/* Keys that are not ours are passed over, so that programs can add their own. */
static bool result_line_read(const char *line, const Sweep *sweep, Arena *arena, Sample *sample,
                             Error *error) {
    Text copy SCOPED(text_release) = {0};
    text_add(&copy, line + strspn(line, " \t") + strlen(prefix));
    bool ok = true;
    char *rest = NULL;
    for (char *pair = strtok_r(copy.bytes, " \t", &rest); pair && ok;
         pair = strtok_r(NULL, " \t", &rest))
        ok = read_pair(pair, sweep, arena, sample, error);
    return ok || error_usage(error, "bad result line: %s", error->message);
}

static Strings lines_with_results(Reading *reading) {
    Text shown SCOPED(text_release) = {0};
    Strings whole = {0}, within = {0};
    text_add_as_shown(&shown, reading->output->out, strlen(reading->output->out));
    char *rest = shown.bytes;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (string_starts_with(line + strspn(line, " \t"), prefix))
            list_push(reading->arena, &whole, arena_string(reading->arena, line));
        else if (result_line_within(line))
            list_push(reading->arena, &within,
                      arena_string(reading->arena, result_line_within(line)));
    }
    /* Beside a whole result line, one within other text is likelier the echo of a command. */
    return whole.count ? whole : within;
}

static bool has_own_kernel_time(const VariantOutput *output) {
    LIST_EACH (rule, output->metric_rules)
        if (rule->metric == METRIC_KERNEL)
            return true;
    return false;
}

static bool read_result_lines(Reading *reading) {
    Strings lines = lines_with_results(reading);
    double longest_s = NAN;
    LIST_EACH (line, lines) {
        reading_trace(reading, "result line", *line);
        if (!result_line_read(*line, reading->sweep, reading->arena, reading->sample,
                              &reading->error))
            return false;
        longest_s = fmax(longest_s, reading->sample->values[METRIC_KERNEL]);
    }
    if (!has_own_kernel_time(&reading->sweep_case->variant->output))
        reading_doubt_last(reading, METRIC_KERNEL, lines.count, NAN, longest_s);
    if (reading->trace && lines.count > 1)
        text_printf(
            reading->trace,
            "  note     there are %zu result lines, and for each key the last counts; if each rank "
            "prints one, read the time with a metric that has \"match\": \"max\"\n",
            lines.count);
    return true;
}

/* The last digits of what a formula names leave its result this much in doubt. */
static double formula_step(Reading *reading, const MetricFormula *formula, double result) {
    const Sample *sample = reading->sample;
    MetricIds named = formula_metrics(formula->expression);
    double step = 0;
    LIST_EACH (id, named) {
        double value = sample->values[*id], moved;
        if (!sample->steps || !(sample->steps[*id] > 0))
            continue;
        sample->values[*id] += sample->steps[*id];
        if (formula_value(formula->expression, reading->sweep, reading->sweep_case, sample->values,
                          &moved, &reading->error))
            step += fmax(0, fabs(moved - result));
        sample->values[*id] = value;
    }
    return step;
}

static bool apply_formulas(Reading *reading, bool own_only) {
    const Variant *variant = reading->sweep_case->variant;
    LIST_EACH (formula, variant->output.formulas) {
        const Metric *metric = &reading->sweep->metrics.items[formula->metric];
        bool is_own = metric_is_user_defined(metric);
        double result;
        if (own_only && !is_own)
            continue;
        reading->sample->values[formula->metric] = NAN;
        const double *values = reading->sample->values;
        if (formula->is_observed)
            values = values_with_stand_ins(reading->arena, reading->sweep, variant, values);
        if (!formula_value(formula->expression, reading->sweep, reading->sweep_case, values,
                           &result, &reading->error))
            return error_usage(&reading->error, "%s: %s", metric->name, reading->error.message);
        if (!is_own && (isnan(result) || (result < 0 && !metric->may_be_negative)))
            return error_usage(&reading->error, "%s: %.200s %s", metric->name, formula->text,
                               isnan(result) ? "has no value" : "is negative");
        if (formula->is_observed)
            reading->sample->values[formula->metric] = factor_apply(formula->to_stored, result);
        else if (!isnan(result))
            sample_set_printed(
                reading->arena, reading->sweep, reading->sample, formula->metric,
                factor_apply(formula->to_stored, result),
                factor_apply(formula->to_stored, formula_step(reading, formula, result)));
        else if (reading->trace && own_only)
            text_printf(reading->trace,
                        "  note     %s has no value: its formula names a metric that has none "
                        "here, or divides by zero\n",
                        metric->name);
    }
    return true;
}

void reading_apply_formulas(const Sweep *sweep, const Case *sweep_case, Arena *arena,
                            Sample *sample) {
    if (sample->status == STATUS_OK && sweep_case->variant->output.formulas.count)
        apply_formulas(
            &(Reading){.sweep = sweep, .sweep_case = sweep_case, .arena = arena, .sample = sample},
            true);
}

/* Works out the end-to-end time, and flags numbers that cannot be right. */
static bool derive(Reading *reading) {
    Sample *sample = reading->sample;
    double *values = sample->values, wall_s = values[METRIC_WALL],
           excluded_s = values[METRIC_EXCLUDED];
    if (excluded_s >= wall_s)
        return error_usage(&reading->error, "excluded_s=%g, but the process ran for only %g s",
                           excluded_s, wall_s);
    if (!isnan(excluded_s))
        values[METRIC_E2E] = fmax(1, round((wall_s - excluded_s) * 1e9)) / 1e9;
    if (values[METRIC_KERNEL] == 0) {
        values[METRIC_KERNEL] = NAN;
        sample->flags |= 1u << FLAG_ZERO_TIME;
    }
    /* The allowance is for programs that round their time up to a clock tick. */
    if (values[METRIC_KERNEL] > wall_s + 0.01)
        sample->flags |= 1u << FLAG_OVER_WALL;
    const AxisValue *asked = case_threads(reading->sweep, reading->sweep_case);
    if (asked && values[METRIC_THREADS] < asked->number)
        sample->flags |= 1u << FLAG_SMALL_TEAM;
    return true;
}

static void forget_what_was_read(const Sweep *sweep, Sample *sample) {
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        if (metric_is_printed(&sweep->metrics.items[id]))
            sample->values[id] = NAN;
    sample->values[METRIC_E2E] = sample->values[METRIC_WALL];
    sample->steps = NULL;
    sample->checksum = sample->former_checksum = sample->reason = sample->units = NULL;
    sample->flags &= ~(1u << FLAG_ZERO_TIME | 1u << FLAG_OVER_WALL | 1u << FLAG_SMALL_TEAM |
                       1u << FLAG_AMBIGUOUS_NUMBER);
}

/* What was read excuses a missing command, such as `module` on a laptop. It does not excuse a
 * crash, since the script may have timed the program itself, or the line may be another step's.
 * Only the user's `expect` excuses both. */
static bool check_that_it_worked(Reading *reading) {
    const VariantOutput *rules = &reading->sweep_case->variant->output;
    return rules->expect.count ||
           (shell_reports_check_crashes(reading) &&
            (rules->metric_rules.count || reading_has_result_line(reading->output->out) ||
             shell_reports_check_starts(reading)));
}

bool reading_apply(const Sweep *sweep, const Case *sweep_case, const Output *output, Arena *arena,
                   Sample *sample, Text *trace) {
    Reading reading = {.sweep = sweep,
                       .sweep_case = sweep_case,
                       .output = output,
                       .arena = arena,
                       .sample = sample,
                       .trace = trace};
    forget_what_was_read(sweep, sample);
    bool line_ok = read_result_lines(&reading);
    sample->misread = line_ok && !(rules_apply(&reading) && check_that_it_worked(&reading) &&
                                   apply_formulas(&reading, false));
    /* The formulas have a second turn, for those that name the end-to-end time. */
    bool ok = line_ok && !sample->misread && derive(&reading) && apply_formulas(&reading, true);
    sample->status = ok ? STATUS_OK : STATUS_FAILED;
    if (!ok) {
        Text reason = {0};
        text_add_one_line(&reason, reading.error.message);
        sample->reason = text_finish(&reason, arena);
    }
    verify_demand_answer(sweep_case->variant, sample);
    return !reading.found_nothing;
}

bool reading_takes_unstored_values(const Sweep *sweep, const Variant *variant) {
    Text all SCOPED(text_release) = {0};
    text_add(&all, variant->output.placeholders ? variant->output.placeholders : "");
    LIST_EACH (formula, variant->output.formulas)
        text_add(&all, formula_placeholders(formula->expression));
    for (const char *name = all.bytes; (name = strchr(name, '{'));) {
        Placeholder found;
        name++;
        if (placeholder_find(sweep, name, strcspn(name, "}"), &found) && found.axis >= 0 &&
            (found.part == PART_LINKED || sweep->axes.items[found.axis].formula.text))
            return true;
    }
    return false;
}

Hash reading_rules(const Sweep *sweep, const Case *sweep_case) {
    const VariantOutput *rules = &sweep_case->variant->output;
    if (!rules->placeholders)
        return rules->reading_rules;
    Text values SCOPED(text_release) = {0};
    template_expand(&values, rules->placeholders, &(Scope){sweep, sweep_case, "", ""});
    return hash_string(rules->reading_rules, values.bytes);
}
