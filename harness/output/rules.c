#include "output/rules.h"

#include "base/pattern.h"
#include "cases/resources.h"
#include "config/template.h"
#include "output/printed_answer.h"
#include "output/printed_number.h"
#include "output/search.h"

#include <math.h>
#include <string.h>

void reading_trace(Reading *reading, const char *purpose, const char *line) {
    if (!reading->trace)
        return;
    text_printf(reading->trace, "  matched  %s: ", purpose);
    text_add_one_line(reading->trace, line);
    text_add_char(reading->trace, '\n');
}

static const char *fill(const Reading *reading, const char *template) {
    Scope scope = {reading->sweep, reading->sweep_case, .config_dir = "", .build_dir = ""};
    return template_string(reading->arena, template, &scope);
}

/* A placeholder stands for its value as literal text. */
static bool begin_search(Reading *reading, const Regex *regex, const char *text,
                         TextSearch *search) {
    const Pattern *pattern = regex->compiled;
    if (!pattern) {
        Text filled = {0};
        const char *rest = regex->text;
        size_t length;
        for (const char *at; (at = pattern_find_placeholder(rest, &length)); rest = at + length) {
            text_add_bytes(&filled, rest, (size_t)(at - rest));
            pattern_add_literal(&filled, fill(reading, arena_copy(reading->arena, at, length)));
        }
        text_add(&filled, rest);
        Pattern *own = arena_new(reading->arena, Pattern);
        reading->found_nothing = !pattern_compile(
            own, reading->arena, text_finish(&filled, reading->arena), &reading->error);
        if (reading->found_nothing)
            return error_usage(&reading->error,
                               "with this case's values, %s is not a usable regular expression: %s",
                               regex->text, reading->error.message);
        pattern = own;
    }
    search_begin(search, pattern, text);
    return true;
}

/* A line that matched, kept while the search goes on. */
typedef struct {
    Text line;
    Span caught;
    bool is_only_alike; /* the pattern itself passes over it */
} FoundLine;

/* The numbers of the lines that count, in the metric's unit. */
typedef struct {
    double sum, least, most, finest_step;
    size_t count;
} Tally;

static bool read_scale(Reading *reading, const MetricRule *rule, double *scale) {
    const char *text = rule->scale ? fill(reading, rule->scale) : "1";
    return (number_parse(text, scale) && *scale > 0) ||
           error_usage(&reading->error, "the scale of %s, \"%.60s\", is not a number above 0",
                       rule->name, text);
}

/* Shows the part of a long line that has the number. */
static bool fail_at_line(Reading *reading, const MetricRule *rule, const FoundLine *found) {
    enum { SHOWN_BEFORE = 80, MOST_CAUGHT = 60 };
    const char *line = found->line.bytes;
    size_t start = found->caught.start, length = found->caught.end - start;
    return error_usage(&reading->error, "%s=%.*s %s, in the line: %.200s", rule->name,
                       (int)MIN(length, MOST_CAUGHT), line + start, reading->error.message,
                       line + (start > SHOWN_BEFORE ? start - SHOWN_BEFORE : 0));
}

static void note_unconverted_unit(Reading *reading, const Metric *metric, const char *unit) {
    if (!*unit || !metric_is_user_defined(metric))
        return;
    const char *earlier = reading->sample->units ? reading->sample->units : "";
    const char *entry = arena_printf(reading->arena, ";%s=%s;", metric->name, unit);
    if (!strstr(earlier, entry))
        reading->sample->units =
            arena_printf(reading->arena, "%s%s", earlier, entry + (*earlier != '\0'));
}

/* A pattern that passes over a line may be too narrow, or may tell two quantities apart by how they
 * are printed. Either guess could give a false figure. */
static bool require_own_match(Reading *reading, const FoundLine *found) {
    return !found->is_only_alike ||
           error_usage(
               &reading->error,
               "is missed by the pattern, which matches lines like it (use (\\S+) and no unit to "
               "take it, or more of their words to leave it out)");
}

static bool add_to_tally(Reading *reading, const MetricRule *rule, const FoundLine *found,
                         Tally *tally) {
    const Metric *metric = &reading->sweep->metrics.items[rule->metric];
    double scale;
    if (!read_scale(reading, rule, &scale))
        return false;
    NumberSite site = {.line = found->line.bytes,
                       .caught = found->caught,
                       .pattern = rule->regex.text,
                       .unit = rule->unit,
                       .is_time = unit_is_time(rule->unit),
                       .may_be_negative = metric->may_be_negative,
                       .scale = rule->scale ? scale : 0};
    /* A time that is scaled by an axis is the time of one step, in whatever unit is printed. */
    site.scale_may_convert = rule->scale && !(site.is_time && strchr(rule->scale, '{'));
    PrintedNumber number;
    if (!require_own_match(reading, found) || !printed_number_read(&site, &number, &reading->error))
        return fail_at_line(reading, rule, found);
    Factor factor = factor_product(number.factor, rule->to_stored);
    double value = factor_apply(factor, number.value * scale);
    tally->sum += value;
    tally->least = fmin(tally->least, value);
    tally->most = fmax(tally->most, value);
    tally->finest_step = fmin(tally->finest_step, factor_apply(factor, number.step * scale));
    tally->count++;
    note_unconverted_unit(reading, metric, number.unit);
    reading->sample->flags |= (unsigned)number.ambiguous << FLAG_AMBIGUOUS_NUMBER;
    return true;
}

static bool store_tally(Reading *reading, const MetricRule *rule, const Tally *tally) {
    double count = (double)tally->count;
    double value = rule->match == MATCH_MAX    ? tally->most
                   : rule->match == MATCH_MIN  ? tally->least
                   : rule->match == MATCH_MEAN ? tally->sum / count
                                               : tally->sum;
    if (!isfinite(value))
        return error_usage(&reading->error, "%s is too large", rule->name);
    sample_set_printed(reading->arena, reading->sweep, reading->sample, rule->metric, value,
                       tally->finest_step * (rule->match == MATCH_SUM ? count : 1));
    return true;
}

static bool takes_every_line(const MetricRule *rule) {
    return rule->match != MATCH_FIRST && rule->match != MATCH_LAST;
}

/* Keeps the next line that counts. With "first" there is only one. */
static bool next_match(Reading *reading, const MetricRule *rule, TextSearch *search,
                       FoundLine *found) {
    bool needs_first_group = rule->metric != NO_METRIC || rule->match_given;
    if ((rule->match == MATCH_FIRST && search->found) || !search_next(search, needs_first_group))
        return false;
    reading_trace(reading, rule->name, search->line.bytes);
    text_truncate(&found->line, 0);
    text_add(&found->line, search->line.bytes);
    found->caught = search->caught;
    found->is_only_alike = search->caught_like_line;
    return true;
}

static bool require_match(Reading *reading, const MetricRule *rule, const TextSearch *search) {
    reading->found_nothing = !search->found;
    return search->found || error_usage(&reading->error, "%s: no line of %s matches %s", rule->name,
                                        rule->from, search->matcher.pattern->text);
}

/* The answers on the lines that count. */
typedef struct {
    Text first, joined; /* they are joined until that is too long to show */
    Hash digest;
    bool vary, tell; /* some differ; some are more than "nan" */
} Checksums;

static void checksums_release(Checksums *all) {
    text_release(&all->first);
    text_release(&all->joined);
    *all = (Checksums){0};
}

static void add_checksum(const MetricRule *rule, const char *answer, Checksums *all) {
    if (rule->match_given)
        checksums_release(all);
    if (!all->first.length)
        text_add(&all->first, answer);
    all->vary = all->vary || !string_equal(answer, all->first.bytes);
    all->tell = all->tell || !printed_answer_is_void(answer);
    all->digest =
        rule->any_order ? all->digest + hash_string(0, answer) : hash_string(all->digest, answer);
    if (all->joined.length <= MAX_CHECKSUM_BYTES)
        text_add_item(&all->joined, " ", answer);
}

/* Lines that all agree are one checksum, since each rank may print it. */
static const char *checksum_of(Arena *arena, const MetricRule *rule, const Checksums *all) {
    const Text *shown = all->vary ? &all->joined : &all->first;
    if (!all->tell || (shown->length <= MAX_CHECKSUM_BYTES && !(all->vary && rule->any_order)))
        return shown->length <= MAX_CHECKSUM_BYTES ? arena_string(arena, shown->bytes) : "nan";
    return arena_string(arena,
                        hash_text(all->vary ? all->digest : hash_string(0, shown->bytes)).string);
}

static bool read_checksums(Reading *reading, const MetricRule *rule, TextSearch *search,
                           FoundLine *found) {
    Checksums all SCOPED(checksums_release) = {0};
    Text answer SCOPED(text_release) = {0}, former SCOPED(text_release) = {0};
    Sample *sample = reading->sample;
    search->number_groups = search->matcher.pattern->groups;
    while (next_match(reading, rule, search, found)) {
        if (search->caught_non_finite || search->match.has_group) {
            text_truncate(&former, 0);
            text_add_bytes(&former, found->line.bytes + found->caught.start,
                           found->caught.end - found->caught.start);
        }
        text_truncate(&answer, 0);
        if (search->caught_non_finite)
            text_add(&answer, former.bytes);
        else
            printed_answer_add(&answer, search);
        if (answer.length)
            add_checksum(rule, answer.bytes, &all);
    }
    if (!require_match(reading, rule, search))
        return false;
    if (!all.first.length)
        return error_usage(&reading->error, "checksum: the groups of %s catch nothing",
                           rule->regex.text);
    if (all.vary && set_has(sample->flags, FLAG_OUTPUT_CUT))
        return error_usage(
            &reading->error,
            "checksum: the output is too long to read every line; choose one with \"match\"");
    sample->checksum = checksum_of(reading->arena, rule, &all);
    if (former.length && former.length <= MAX_CHECKSUM_BYTES &&
        !string_equal(former.bytes, sample->checksum))
        sample->former_checksum = arena_string(reading->arena, former.bytes);
    return true;
}

/* Threads may print on one line. But a pattern that begins with its group may as well have caught
 * two different quantities, as in "12 ms, of which 3 ms in MPI". */
static bool add_line_to_tally(Reading *reading, const MetricRule *rule, TextSearch *search,
                              FoundLine *found, Tally *tally) {
    while (add_to_tally(reading, rule, found, tally)) {
        NumberSite site = {.line = found->line.bytes,
                           .caught = found->caught,
                           .pattern = rule->regex.text,
                           .is_time = unit_is_time(rule->unit)};
        if (!search_catch_next_on_line(search, printed_number_extent(&site).end))
            return true;
        found->caught = search->caught;
        if (rule->regex.text[0] == '(' && search->match.whole.start == search->match.group.start &&
            !string_starts_with(rule->regex.text, "(?<="))
            reading->sample->flags |= 1u << FLAG_AMBIGUOUS_NUMBER;
    }
    return false;
}

/* A group such as (\S+) also catches the punctuation after a number, or a nan in its place. */
static bool is_number(const char *text) {
    char *end;
    (void)strtod(text, &end);
    return end != text && !end[strspn(end, ".,;:)]} ")];
}

/* Whether a group of the match holds a number beyond the one that is read. */
static bool catches_second_number(Reading *reading, const TextSearch *search) {
    const Pattern *pattern = search->matcher.pattern;
    if (pattern->groups < 2 || search->caught_non_finite || search->caught_like_line)
        return false;
    NumberSite site = {
        .line = search->line.bytes, .caught = search->caught, .pattern = pattern->text};
    size_t end =
        MAX(search->match.group.end,
            search->match.group.start + printed_number_extent(&site).end - search->caught.start);
    for (size_t number = 2; number <= pattern->groups; number++) {
        Span group;
        if (matcher_group(&search->matcher, number, &group) && group.start >= end &&
            is_number(
                arena_copy(reading->arena, search->subject + group.start, group.end - group.start)))
            return true;
    }
    return false;
}

/* Only a value's first group is checked. */
static bool refuse_second_number(Reading *reading, const MetricRule *rule,
                                 const TextSearch *search) {
    const char *caught = search->line.bytes + search->caught.start;
    if (strcspn(caught, "0123456789") >= search->caught.end - search->caught.start)
        return error_usage(&reading->error,
                           "value: the first group of %.200s catches no number; write that group "
                           "as (?:...), so that the number's comes first",
                           rule->regex.text);
    return error_usage(
        &reading->error,
        "value: the groups of %.200s catch two numbers, and only one can be checked; "
        "keep one group, or name the metric \"checksum\" to check them all",
        rule->regex.text);
}

void reading_doubt_last(Reading *reading, MetricId id, size_t lines, double least, double most) {
    static const double CLOSE = 1.05;
    double last = reading->sample->values[id];
    bool is_flattering = reading->sweep->metrics.items[id].higher_is_better ? last > CLOSE * least
                                                                            : CLOSE * last < most;
    if (!is_flattering || id == METRIC_VALUE)
        return;
    Resources asked = case_resources(reading->sweep, reading->sweep_case);
    int count = (int)lines;
    if (count == asked.ranks || count == asked.threads || count == asked.cpus)
        reading->sample->flags |= 1u << FLAG_AMBIGUOUS_NUMBER;
}

/* A line that does not count must not fail or flag the sample. */
static void tally_aside(const Reading *reading, const MetricRule *rule, const FoundLine *found,
                        Tally *tally) {
    Sample sample = *reading->sample;
    Reading aside = *reading;
    aside.sample = &sample;
    add_to_tally(&aside, rule, found, tally);
}

static bool read_numbers(Reading *reading, const MetricRule *rule, TextSearch *search,
                         FoundLine *found) {
    Tally tally = {.least = INFINITY, .most = -INFINITY, .finest_step = INFINITY}, all = tally;
    size_t workers = (size_t)case_resources(reading->sweep, reading->sweep_case).cpus;
    search->number_groups = 1;
    search->likeness = takes_every_line(rule) ? LIKENESS_OF_SHAPE : LIKENESS_WHOLE;
    while (next_match(reading, rule, search, found)) {
        if (rule->metric == METRIC_VALUE && catches_second_number(reading, search))
            return refuse_second_number(reading, rule, search);
        if (takes_every_line(rule) && !add_line_to_tally(reading, rule, search, found, &tally))
            return false;
        if (!rule->match_given && workers > 1 && search->found <= workers)
            tally_aside(reading, rule, found, &all);
    }
    if (!require_match(reading, rule, search))
        return false;
    if (reading->trace && search->found > 1 && !rule->match_given)
        text_printf(reading->trace,
                    "  note     %s: %zu lines matched, and only the last counts; if each rank or "
                    "thread prints one, add \"match\": \"max\"\n",
                    rule->name, search->found);
    if (takes_every_line(rule) && set_has(reading->sample->flags, FLAG_OUTPUT_CUT))
        return error_usage(&reading->error, "%s: the output is too long to read every line",
                           rule->name);
    if (!(takes_every_line(rule) || add_to_tally(reading, rule, found, &tally)) ||
        !store_tally(reading, rule, &tally))
        return false;
    reading_doubt_last(reading, rule->metric, search->found, all.least, all.most);
    return true;
}

/* `hash` is that of the stream's bytes, if they are not its text. */
static bool hash_stream(Reading *reading, const MetricRule *rule, const char *text,
                        const char *hash) {
    Sample *sample = reading->sample;
    if (hash) {
        sample->checksum = arena_string(reading->arena, hash);
        return !rule->any_order ||
               error_usage(&reading->error,
                           "checksum: %s is too long, or is not text, so its lines cannot be taken "
                           "in any order; write them to a file",
                           rule->from);
    }
    Hash digest = hash_bytes(0, text, strlen(text));
    if (rule->any_order && *text) {
        FILE *lines = fmemopen((char *)text, strlen(text), "r");
        if (!lines)
            return error_errno(&reading->error, "cannot read %s", rule->from);
        digest = hash_lines_in_any_order(HASH_OF_NOTHING, lines);
        fclose(lines);
    }
    sample->checksum = arena_string(reading->arena, hash_text(digest).string);
    if (!rule->any_order)
        sample->former_checksum =
            arena_string(reading->arena, hash_text(hash_string(0, text)).string);
    return true;
}

static bool apply_metric_rule(Reading *reading, const MetricRule *rule) {
    const Output *output = reading->output;
    bool from_stderr = string_equal(rule->from, "stderr");
    const char *text = from_stderr ? output->err : output->out;
    if (rule_reads_files(rule)) {
        const OutputFile *file = output_file(output, rule->kept_as);
        if (!file || !file->hash)
            return error_usage(&reading->error, "%s: the program left no file %s", rule->name,
                               rule->from);
        if (rule_hashes(rule)) {
            reading->sample->checksum = arena_string(reading->arena, file->hash);
            return true;
        }
        text = file->text;
    } else if (rule_hashes(rule)) {
        return hash_stream(reading, rule, text, from_stderr ? output->err_hash : output->out_hash);
    }
    TextSearch search;
    FoundLine found = {0};
    if (!begin_search(reading, &rule->regex, text, &search))
        return false;
    bool ok =
        (rule->metric == NO_METRIC ? read_checksums : read_numbers)(reading, rule, &search, &found);
    text_release(&found.line);
    return search_end(&search, &reading->error) && ok;
}

/* Sets `*line` to the first line that matches, in the streams or the files, or to NULL. */
static bool find_line(Reading *reading, const Regex *regex, const char *purpose,
                      const char **line) {
    const Output *output = reading->output;
    *line = NULL;
    for (size_t i = 0; i < output->files.count + 2 && !*line; i++) {
        const char *text = i == 0   ? output->out
                           : i == 1 ? output->err
                                    : output->files.items[i - 2].text;
        TextSearch search;
        if (!begin_search(reading, regex, text, &search))
            return false;
        if (search_next(&search, false)) {
            *line = arena_string(reading->arena, search.line.bytes);
            reading_trace(reading, purpose, *line);
        }
        if (!search_end(&search, &reading->error))
            return false;
    }
    return true;
}

bool rules_apply(Reading *reading) {
    const Variant *variant = reading->sweep_case->variant;
    const char *line;
    LIST_EACH (regex, variant->output.reject) {
        if (!find_line(reading, regex, "reject", &line))
            return false;
        if (line)
            return error_usage(&reading->error, "the output has a rejected line: %.200s", line);
    }
    LIST_EACH (regex, variant->output.expect) {
        if (!find_line(reading, regex, "expect", &line))
            return false;
        reading->found_nothing = !line;
        if (!line)
            return error_usage(&reading->error, "the output lacks the expected %s", regex->text);
    }
    LIST_EACH (rule, variant->output.metric_rules)
        if (!apply_metric_rule(reading, rule))
            return false;
    return true;
}
