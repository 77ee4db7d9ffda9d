#include "config/metrics.h"

#include "config/axes.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_PATTERN_BYTES = 1000, MAX_PATTERN_GROWTH = 10000, MAX_EXTRA_METRICS = 64 };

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

/* Times are "kernel" or "kernel_s", and so on. */
static Field field_named(const char *name) {
    for (Field field = 0; field <= FIELD_CHECKSUM; field++) {
        const char *full = field_name(field);
        if (string_equal(name, full) || (field_is_time(field) && strlen(name) + 2 == strlen(full) &&
                                         string_starts_with(full, name)))
            return field;
    }
    return FIELD_EXTRA;
}

static bool declare_extra(Reader *reader, const cJSON *item, MetricRule *metric) {
    Sweep *sweep = reader->sweep;
    bool taken = name_is_reserved(metric->name);
    LIST_EACH (axis, sweep->axes)
        taken = taken || string_equal(axis->name, metric->name);
    if (taken)
        return reader_fail_at_key(reader, item,
                                  "an axis or CSV column has this name; choose another");
    if (!name_is_identifier(metric->name))
        return reader_fail_at_key(reader, item,
                                  "expected a name of at most 64 letters, digits and _");
    strings_add_once(&sweep->arena, &sweep->extra_metrics, metric->name);
    while (!string_equal(sweep->extra_metrics.items[metric->extra], metric->name))
        metric->extra++;
    return sweep->extra_metrics.count <= MAX_EXTRA_METRICS ||
           reader_fail_at_key(reader, item, "too many named metrics: the limit is %d",
                              MAX_EXTRA_METRICS);
}

static bool read_metric(Reader *reader, cJSON *item, MetricRule *metric) {
    static const Setting table[] = {{"regex", read_pattern, offsetof(MetricRule, pattern)},
                                    {"unit", read_unit, offsetof(MetricRule, per_second)},
                                    {"from", read_text, offsetof(MetricRule, from)},
                                    {"match", read_match, offsetof(MetricRule, match)},
                                    {"scale", read_scale, offsetof(MetricRule, scale)},
                                    {0}};
    *metric = (MetricRule){.name = arena_string(&reader->sweep->arena, item->string),
                           .from = "stdout",
                           .per_second = 1};
    metric->field = field_named(metric->name);
    if (!settings_read(reader, item, table, metric))
        return false;
    if (!metric->pattern && (metric->field != FIELD_CHECKSUM || !json_member(item, "from")))
        return reader_fail(reader, item, "a metric needs a \"regex\"%s",
                           metric->field == FIELD_CHECKSUM ? ", or a file to hash in \"from\""
                                                           : "");
    if (metric->pattern && metric->pattern->compiled.re_nsub == 0)
        return reader_fail(reader, json_member(item, "regex"),
                           "expected a group in ( ) around the number");
    if (metric->field == FIELD_CHECKSUM && metric->match == MATCH_SUM)
        return reader_fail(reader, json_member(item, "match"), "checksums cannot be summed");
    return metric->field != FIELD_EXTRA || declare_extra(reader, item, metric);
}

bool read_metrics(Reader *reader, cJSON *item, void *field) {
    Variant *variant = field;
    if (!cJSON_IsObject(item))
        return reader_expected(reader, item,
                               "an object such as {\"kernel\": {\"regex\": \"took (.*) s\"}}");
    unsigned fields = 0;
    for (cJSON *member = item->child; member; member = member->next) {
        MetricRule metric;
        if (!read_metric(reader, member, &metric))
            return false;
        if (metric.field != FIELD_EXTRA && fields >> metric.field & 1)
            return reader_fail_at_key(reader, member, "%s is given twice",
                                      field_name(metric.field));
        fields |= 1u << metric.field;
        list_push(&reader->sweep->arena, &variant->metric_rules, metric);
    }
    /* Any name makes a column, so a misspelt "kernel" would otherwise pass without a word. */
    LIST_EACH (metric, variant->metric_rules) {
        const cJSON *member = json_member(item, metric->name);
        if (!(fields >> FIELD_KERNEL & 1) && metric->field == FIELD_EXTRA &&
            json_member(member, "unit"))
            reader_warn(reader, member,
                        "this only adds a CSV column; name it \"kernel\" to get speedups from it");
    }
    return true;
}

Hash metrics_digest(const Variant *variant) {
    Hash digest = 0;
    LIST_EACH (metric, variant->metric_rules) {
        digest = hash_string(hash_string(digest, metric->name),
                             metric->pattern ? metric->pattern->text : NULL);
        digest = hash_string(hash_string(digest, metric->from), metric->scale);
        digest = hash_word(hash_word(digest, metric->match), (uint64_t)metric->per_second);
    }
    LIST_EACH (pattern, variant->expect)
        digest = hash_string(hash_string(digest, "expect"), (*pattern)->text);
    LIST_EACH (pattern, variant->reject)
        digest = hash_string(hash_string(digest, "reject"), (*pattern)->text);
    return digest;
}
