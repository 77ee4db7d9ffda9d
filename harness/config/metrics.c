#include "config/metrics.h"

#include "config/axes.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_PATTERN_BYTES = 1000, MAX_PATTERN_GROWTH = 10000, MAX_OWN_METRICS = 64 };

/* What glibc would misread, or take minutes and gigabytes over. NULL if there is nothing. */
static const char *pattern_objection(const char *text) {
    double growth = 1;
    if (strlen(text) > MAX_PATTERN_BYTES)
        return "it is longer than the limit of 1000 bytes";
    for (const char *at = text; *at; at++) {
        if (*at == '\\' && (at[1] == 'd' || at[1] == 'D'))
            return "POSIX has no \\d; write [0-9]";
        if (*at == '\\' && isdigit((unsigned char)at[1]))
            return "POSIX extended expressions have no back-references";
        if (*at == '\\' && at[1]) {
            at++;
        } else if (*at == '{') { /* glibc copies the operand once per repetition */
            char *end;
            double most = (double)strtol(at + 1, &end, 10);
            growth *=
                fmax(2, *end == ',' ? fmax(most + 1, (double)strtol(end + 1, NULL, 10)) : most);
        } else if (at[1] && strchr("*+?}", *at) && strchr("*+?{", at[1]) &&
                   (at == text || at[-1] != '[') && at[2] != ']') {
            return "POSIX has no lazy or stacked repetition such as *? or ++";
        }
    }
    return growth > MAX_PATTERN_GROWTH ? "its {m,n} repetitions are too large" : NULL;
}

static bool read_pattern(Reader *reader, cJSON *item, void *field) {
    Sweep *sweep = reader->sweep;
    Pattern *pattern = arena_new(&sweep->arena, Pattern);
    if (!read_text(reader, item, &pattern->text))
        return false;
    char message[200];
    const char *objection = pattern_objection(pattern->text);
    int code = objection ? 0 : regcomp(&pattern->compiled, pattern->text, REG_EXTENDED);
    if (code) {
        regerror(code, &pattern->compiled, message, sizeof message);
        objection = message;
    }
    if (objection)
        return reader_fail(reader, item, "not a usable regular expression: %s", objection);
    list_push(&sweep->arena, &sweep->patterns, pattern);
    *(Pattern **)field = pattern;
    return true;
}

bool read_patterns(Reader *reader, cJSON *item, void *field) {
    EACH_OF_ONE_OR_MANY (member, item) {
        Pattern *pattern;
        if (!read_pattern(reader, member, &pattern))
            return false;
        list_push(&reader->sweep->arena, (Patterns *)field, pattern);
    }
    return true;
}

static bool read_unit(Reader *reader, cJSON *item, void *field) {
    static const char *const units[] = {"s", "ms", "us", "ns", NULL};
    int choice = 0;
    bool ok = read_choice(reader, item, units, &choice);
    *(double *)field = pow(1000, choice);
    return ok;
}

static bool read_match(Reader *reader, cJSON *item, void *field) {
    static const char *const rules[] = {"last", "first", "sum", NULL};
    int choice = 0;
    bool ok = read_choice(reader, item, rules, &choice);
    *(MatchRule *)field = (MatchRule)choice;
    return ok;
}

static bool read_scale(Reader *reader, cJSON *item, void *field) {
    double number;
    if (!read_text(reader, item, field))
        return false;
    return strchr(*(const char **)field, '{') || (scalar_number(item, &number) && number > 0) ||
           reader_expected(reader, item,
                           "a number above 0, or a placeholder such as \"{iterations}\"");
}

/* The metric of the result line that a rule of this name fills, or NO_METRIC. */
static MetricId printed_metric_named(const char *name) {
    for (MetricId id = 0; id < BUILTIN_METRICS; id++)
        if (builtin_metrics[id].source == SOURCE_RESULT_LINE &&
            (string_equal(name, builtin_metrics[id].name) ||
             string_equal(name, builtin_metrics[id].stem)))
            return id;
    return NO_METRIC;
}

static bool declare_own_metric(Reader *reader, const cJSON *item, MetricRule *rule) {
    Sweep *sweep = reader->sweep;
    bool taken = name_is_reserved(rule->name);
    LIST_EACH (axis, sweep->axes)
        taken = taken || string_equal(axis->name, rule->name);
    if (taken)
        return reader_fail_at_key(reader, item,
                                  "an axis or CSV column has this name; choose another");
    if (!name_is_identifier(rule->name))
        return reader_fail_at_key(reader, item,
                                  "expected a name of at most 64 letters, digits and _");
    rule->metric = BUILTIN_METRICS;
    while (rule->metric < sweep->metrics.count &&
           !string_equal(sweep->metrics.items[rule->metric].name, rule->name))
        rule->metric++;
    if (rule->metric == sweep->metrics.count)
        list_push(&sweep->arena, &sweep->metrics,
                  (Metric){rule->name, rule->name, rule->name, "", SOURCE_PATTERN,
                           .may_be_negative = true});
    return sweep->metrics.count <= BUILTIN_METRICS + MAX_OWN_METRICS ||
           reader_fail_at_key(reader, item, "too many named metrics: the limit is %d",
                              MAX_OWN_METRICS);
}

static bool read_metric(Reader *reader, cJSON *item, MetricRule *rule) {
    static const Setting table[] = {{"regex", read_pattern, offsetof(MetricRule, pattern)},
                                    {"unit", read_unit, offsetof(MetricRule, per_second)},
                                    {"from", read_text, offsetof(MetricRule, from)},
                                    {"match", read_match, offsetof(MetricRule, match)},
                                    {"scale", read_scale, offsetof(MetricRule, scale)},
                                    {0}};
    *rule = (MetricRule){.name = arena_string(&reader->sweep->arena, item->string),
                         .from = "stdout",
                         .per_second = 1};
    rule->metric = printed_metric_named(rule->name);
    bool is_checksum = string_equal(rule->name, "checksum");
    if (!settings_read(reader, item, table, rule))
        return false;
    if (!rule->pattern && (!is_checksum || !json_member(item, "from")))
        return reader_fail(reader, item, "a metric needs a \"regex\"%s",
                           is_checksum ? ", or a file to hash in \"from\"" : "");
    if (rule->pattern && rule->pattern->compiled.re_nsub == 0)
        return reader_fail(reader, json_member(item, "regex"),
                           "expected a group in ( ) around the number");
    if (is_checksum && rule->match == MATCH_SUM)
        return reader_fail(reader, json_member(item, "match"), "checksums cannot be summed");
    return is_checksum || rule->metric != NO_METRIC || declare_own_metric(reader, item, rule);
}

bool read_metrics(Reader *reader, cJSON *item, void *field) {
    Variant *variant = field;
    if (!cJSON_IsObject(item))
        return reader_expected(reader, item,
                               "an object such as {\"kernel\": {\"regex\": \"took (.*) s\"}}");
    bool has_kernel = false;
    for (cJSON *member = item->child; member; member = member->next) {
        MetricRule rule;
        if (!read_metric(reader, member, &rule))
            return false;
        LIST_EACH (earlier, variant->metric_rules)
            if (rule.metric != NO_METRIC && earlier->metric == rule.metric)
                return reader_fail_at_key(reader, member, "%s is given twice",
                                          reader->sweep->metrics.items[rule.metric].name);
        has_kernel = has_kernel || rule.metric == METRIC_KERNEL;
        list_push(&reader->sweep->arena, &variant->metric_rules, rule);
    }
    /* Any name makes a column, so a misspelt "kernel" would otherwise pass without a word. */
    LIST_EACH (rule, variant->metric_rules) {
        const cJSON *member = json_member(item, rule->name);
        if (!has_kernel && rule->metric >= BUILTIN_METRICS && rule->metric != NO_METRIC &&
            json_member(member, "unit"))
            reader_warn(reader, member,
                        "this only adds a CSV column; name it \"kernel\" to get speedups from it");
    }
    return true;
}

Hash metrics_digest(const Variant *variant) {
    Hash digest = 0;
    LIST_EACH (rule, variant->metric_rules) {
        digest = hash_string(hash_string(digest, rule->name),
                             rule->pattern ? rule->pattern->text : NULL);
        digest = hash_string(hash_string(digest, rule->from), rule->scale);
        digest = hash_word(hash_word(digest, rule->match), (uint64_t)rule->per_second);
    }
    LIST_EACH (pattern, variant->expect)
        digest = hash_string(hash_string(digest, "expect"), (*pattern)->text);
    LIST_EACH (pattern, variant->reject)
        digest = hash_string(hash_string(digest, "reject"), (*pattern)->text);
    return digest;
}
