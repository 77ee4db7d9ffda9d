#include "record/format.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <time.h>

static const struct {
    const char *name;
    size_t offset;
} key_parts[] = {{"key", offsetof(CaseKey, whole)},
                 {"program", offsetof(CaseKey, program)},
                 {"tools", offsetof(CaseKey, tools)},
                 {"arguments", offsetof(CaseKey, arguments)},
                 {"environment", offsetof(CaseKey, environment)},
                 {"class", offsetof(CaseKey, machine)}};

static cJSON *begin_line(const char *type) {
    cJSON *object = cJSON_CreateObject();
    json_add_string(object, "type", type);
    return object;
}

static void end_line(Text *line, cJSON *object) {
    json_print(line, object, false);
    cJSON_Delete(object);
}

static int whole_number(double number, int otherwise) {
    return number >= 0 && number < INT_MAX ? (int)number : otherwise;
}

static NamedTexts parse_texts(const cJSON *object, Arena *arena) {
    NamedTexts texts = {0};
    if (!cJSON_IsObject(object))
        return texts;
    texts.capacity = (size_t)cJSON_GetArraySize(object);
    texts.items = arena_array(arena, texts.capacity, sizeof *texts.items);
    for (const cJSON *member = object->child; member; member = member->next)
        if (cJSON_IsString(member))
            texts.items[texts.count++] = (NamedText){arena_string(arena, member->string),
                                                     arena_string(arena, member->valuestring)};
    return texts;
}

/* Gives NAN for a text that is not a time in UTC. */
static double seconds_since_1970(const char *started) {
    struct tm utc = {0};
    return started && strptime(started, "%Y-%m-%dT%H:%M:%SZ", &utc) ? (double)timegm(&utc) : NAN;
}

static void add_fresh_marks(cJSON *object, const Run *run, const FreshMarks *marks) {
    cJSON *list = NULL;
    LIST_EACH (mark, *marks) {
        if (mark->machine != run->machine.class_hash)
            continue;
        list = list ? list : cJSON_AddArrayToObject(object, "fresh");
        cJSON *item = cJSON_CreateObject();
        json_add_string(item, "variant", mark->variant);
        json_add_number(item, "time", mark->time);
        cJSON *cases = mark->narrowed ? cJSON_AddArrayToObject(item, "cases") : NULL;
        LIST_EACH (identity, mark->cases)
            cJSON_AddItemToArray(cases, cJSON_CreateString(hash_text(*identity).string));
        cJSON_AddItemToArray(list, item);
    }
}

static FreshMark parse_fresh_mark(const cJSON *item, const Run *run, Arena *arena) {
    const cJSON *cases = json_member(item, "cases");
    FreshMark mark = {.machine = run->machine.class_hash,
                      .variant = arena_string(arena, json_string(item, "variant")),
                      .time = fmin(json_number(item, "time"), run->time),
                      .narrowed = cases != NULL};
    Hash identity;
    for (const cJSON *each = cases ? cases->child : NULL; each; each = each->next)
        if (cJSON_IsString(each) && hash_parse(each->valuestring, &identity))
            list_push(arena, &mark.cases, identity);
    return mark;
}

FreshMarks parse_fresh_marks(const cJSON *line, const Run *run, Arena *arena) {
    FreshMarks marks = {0};
    const cJSON *list = json_member(line, "fresh");
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        if (json_number(item, "time") > 0)
            list_push(arena, &marks, parse_fresh_mark(item, run, arena));
    return marks;
}

void format_run(Text *line, const Run *run, const FreshMarks *marks, const Sweep *sweep) {
    cJSON *object = begin_line("run");
    json_add_number(object, "format", RECORD_FORMAT);
    json_add_string(object, "id", run->id);
    json_add_string(object, "started", run->started);
    json_add_number(object, "later_s", run->time - seconds_since_1970(run->started));
    add_fresh_marks(object, run, marks);
    json_add_string(object, "version", run->version);
    json_add_string(object, "commit", run->commit);
    json_add_string(object, "job", run->job);
    json_add_string(object, "tuned_by", run->tuned_by);
    json_add_number(object, "seed", (double)run->seed);
    cJSON *machine = cJSON_AddObjectToObject(object, "machine");
    json_add_hash(machine, "class", run->machine.class_hash);
    json_add_string(machine, "cpu", run->machine.cpu);
    json_add_string(machine, "gpu", run->machine.gpu);
    json_add_number(machine, "cores", run->machine.cores);
    json_add_number(machine, "cpus", run->machine.cpus);
    if (run->machine.fast_cores)
        json_add_number(machine, "fast_cores", run->machine.fast_cores);
    cJSON *facts = cJSON_AddObjectToObject(machine, "facts");
    LIST_EACH (fact, run->machine.facts)
        json_add_string(facts, fact->name, fact->value);
    if (sweep->config_file.path) {
        json_add_string(object, "config_file", sweep->config_file.path);
        json_add_hash(object, "config_hash", sweep->config_file.hash);
    }
    json_add_string(object, "config", sweep->standalone);
    end_line(line, object);
}

bool parse_run(const cJSON *line, Arena *arena, Run *run) {
    const cJSON *machine = json_member(line, "machine"), *facts = json_member(machine, "facts");
    run->started = arena_string(arena, json_string(line, "started"));
    run->time = seconds_since_1970(run->started) + fmax(0, json_number(line, "later_s"));
    run->id = arena_string(arena, json_string(line, "id"));
    run->version = arena_string(arena, json_string(line, "version"));
    run->commit = arena_string(arena, json_string(line, "commit"));
    run->job = arena_string(arena, json_string(line, "job"));
    run->tuned_by = arena_string(arena, json_string(line, "tuned_by"));
    if (hash_parse(json_string(line, "config_hash"), &run->config_file.hash))
        run->config_file.path = arena_string(arena, json_string(line, "config_file"));
    run->seed = (uint64_t)fmin(fmax(0, json_number(line, "seed")), UINT32_MAX);
    run->machine.cpu = arena_string(arena, json_string(machine, "cpu"));
    run->machine.gpu = arena_string(arena, json_string(machine, "gpu"));
    run->machine.cores = whole_number(json_number(machine, "cores"), 0);
    run->machine.cpus = whole_number(json_number(machine, "cpus"), 0);
    run->machine.fast_cores = whole_number(json_number(machine, "fast_cores"), 0);
    run->machine.facts = parse_texts(facts, arena);
    return hash_parse(json_string(machine, "class"), &run->machine.class_hash) &&
           isfinite(run->time) && run->version && run->commit && run->machine.cpu &&
           run->machine.cores && run->machine.cpus && run->id && json_string(line, "config");
}

void format_binding(Text *line, const Binding *binding, InputTable *table, const Sweep *sweep,
                    const Case *sweep_case) {
    cJSON *object = begin_line("case");
    json_add_string(object, "variant", sweep_case->variant->name);
    cJSON *values = cJSON_AddObjectToObject(object, "values");
    for (size_t axis = 0; axis < sweep->axes.count; axis++)
        if (sweep_case->values[axis] && !sweep->axes.items[axis].derived_from)
            json_add_string(values, sweep->axes.items[axis].name, sweep_case->values[axis]->text);
    json_add_hash(object, "identity", binding->identity);
    for (size_t i = 0; i < COUNT_OF(key_parts); i++)
        json_add_hash(object, key_parts[i].name,
                      *(const Hash *)((const char *)&binding->key + key_parts[i].offset));
    if (binding->key.stem)
        json_add_hash(object, "stem", binding->key.stem);
    json_add_flag(object, "fresh", binding->fresh);
    json_add_flag(object, "retry", binding->retry);
    if (binding->put_off_s > 0)
        json_add_number(object, "put_off_s", binding->put_off_s);
    if (binding->inputs)
        cJSON_AddItemToObject(object, "inputs", input_list_format(table, binding->inputs));
    end_line(line, object);
}

bool parse_binding(const cJSON *line, InputTable *table, Arena *arena, Binding *binding) {
    *binding = (Binding){.fresh = json_flag(line, "fresh"),
                         .retry = json_flag(line, "retry"),
                         .put_off_s = fmax(0, json_number(line, "put_off_s")),
                         .inputs = input_list_parse(table, json_member(line, "inputs"), arena)};
    hash_parse(json_string(line, "stem"), &binding->key.stem);
    for (size_t i = 0; i < COUNT_OF(key_parts); i++)
        if (!hash_parse(json_string(line, key_parts[i].name),
                        (Hash *)((char *)&binding->key + key_parts[i].offset)))
            return false;
    return hash_parse(json_string(line, "identity"), &binding->identity);
}

void parse_case_names(const cJSON *line, Arena *arena, const char **variant, NamedTexts *values) {
    const char *name = json_string(line, "variant");
    *variant = arena_string(arena, name ? name : "");
    *values = parse_texts(json_member(line, "values"), arena);
}

/* Keeps the start and the end, where parameters and results are. Returns whether it cut. */
static bool add_capped(cJSON *object, const char *key, const char *text, size_t cap) {
    size_t length = text ? strlen(text) : 0;
    if (length <= cap) {
        json_add_string(object, key, text);
        return false;
    }
    Text kept SCOPED(text_release) = {0};
    text_add_bytes(&kept, text, cap / 2);
    text_printf(&kept, "\n[%zu bytes left out]\n%s", length - cap / 2 * 2, text + length - cap / 2);
    json_add_string(object, key, kept.bytes);
    return true;
}

static void add_output(cJSON *object, const Output *output, size_t cap) {
    bool cut = output->cut;
    if (output->out && *output->out)
        cut |= add_capped(object, "stdout", output->out, cap);
    if (output->err && *output->err)
        cut |= add_capped(object, "stderr", output->err, cap);
    json_add_string(object, "stdout_hash", output->out_hash);
    json_add_string(object, "stderr_hash", output->err_hash);
    cJSON *files = output->files.count ? cJSON_AddObjectToObject(object, "files") : NULL;
    LIST_EACH (file, output->files) {
        cJSON *entry = cJSON_AddObjectToObject(files, file->glob);
        json_add_string(entry, "hash", file->hash);
        cut |= add_capped(entry, "text", file->text, cap);
    }
    json_add_flag(object, "cut", cut);
}

void parse_output(const cJSON *line, Arena *scratch, Output *output) {
    const cJSON *files = json_member(line, "files");
    const char *out = json_string(line, "stdout"), *err = json_string(line, "stderr");
    *output = (Output){.out = out ? out : "",
                       .err = err ? err : "",
                       .out_hash = json_string(line, "stdout_hash"),
                       .err_hash = json_string(line, "stderr_hash"),
                       .cut = json_flag(line, "cut")};
    for (const cJSON *file = cJSON_IsObject(files) ? files->child : NULL; file; file = file->next)
        list_push(scratch, &output->files,
                  (OutputFile){file->string, json_string(file, "text"), json_string(file, "hash")});
}

/* The user's metrics have an object of their own, so that their names cannot clash with ours. */
static void add_values(cJSON *object, const Sweep *sweep, const Sample *sample) {
    cJSON *own = NULL;
    for (MetricId id = 0; id < sweep->metrics.count; id++) {
        const Metric *metric = &sweep->metrics.items[id];
        if (metric_is_user_defined(metric) && !own)
            own = cJSON_AddObjectToObject(object, "metrics");
        if (metric->source != SOURCE_OBSERVER && id != METRIC_CPU_TIME)
            json_add_number(metric_is_user_defined(metric) ? own : object, metric->name,
                            sample->values[id]);
    }
    format_observed(object, sweep, sample);
}

static void parse_values(const cJSON *line, const Sweep *sweep, Sample *sample) {
    for (MetricId id = 0; id < sweep->metrics.count; id++) {
        const Metric *metric = &sweep->metrics.items[id];
        if (metric->source != SOURCE_OBSERVER)
            sample->values[id] = metric_is_user_defined(metric)
                                     ? json_number(json_member(line, "metrics"), metric->name)
                                     : json_number(line, metric->name);
    }
    /* The record has only its two parts. */
    sample->values[METRIC_CPU_TIME] =
        sample->values[METRIC_USER_TIME] + sample->values[METRIC_SYSTEM_TIME];
}

static void add_steps(cJSON *object, const Sweep *sweep, const Sample *sample) {
    cJSON *steps = sample->steps ? cJSON_AddObjectToObject(object, "steps") : NULL;
    for (MetricId id = 0; steps && id < sweep->metrics.count; id++)
        if (sample->steps[id] > 0)
            json_add_number(steps, sweep->metrics.items[id].name, sample->steps[id]);
}

static void parse_steps(const cJSON *steps, const Sweep *sweep, Arena *scratch, Sample *sample) {
    sample->steps =
        steps ? arena_array(scratch, sweep->metrics.count, sizeof *sample->steps) : NULL;
    for (MetricId id = 0; steps && id < sweep->metrics.count; id++)
        sample->steps[id] = fmax(0, json_number(steps, sweep->metrics.items[id].name));
}

/* Gives ROLE_COUNT for a role that is not known. Earlier releases gave pilots a flag instead. */
static SampleRole parse_role(const cJSON *line) {
    const char *name = json_string(line, "role");
    if (!name)
        return json_flag(line, "pilot") ? ROLE_PILOT : ROLE_TIMED;
    SampleRole role = 0;
    while (role < ROLE_COUNT && !string_equal(name, role_name(role)))
        role++;
    return role;
}

void format_sample(Text *line, const SampleEntry *entry, const Sweep *sweep) {
    const Sample *sample = &entry->sample;
    cJSON *object = begin_line("sample");
    json_add_hash(object, "key", entry->key);
    json_add_number(object, "round", sample->round);
    json_add_string(object, "status", status_name(sample->status));
    json_add_number(object, "exit_code", sample->exit_code < 0 ? NAN : (double)sample->exit_code);
    json_add_number(object, "started_s", sample->started_s);
    json_add_number(object, "untimed_s", sample->untimed_s > 0 ? sample->untimed_s : NAN);
    add_values(object, sweep, sample);
    add_steps(object, sweep, sample);
    json_add_string(object, "units", sample->units);
    if (sample->built)
        json_add_hash(object, "built", sample->built);
    json_add_string(object, "checksum", sample->checksum);
    json_add_string(object, "former_checksum", sample->former_checksum);
    cJSON *flags = sample->flags ? cJSON_AddArrayToObject(object, "flags") : NULL;
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if (set_has(sample->flags, flag))
            cJSON_AddItemToArray(flags, cJSON_CreateString(flag_name(flag)));
    json_add_string(object, "role", sample->role == ROLE_TIMED ? NULL : role_name(sample->role));
    if (role_traits[sample->role].fresh)
        cJSON_AddBoolToObject(object, "opens_batch", sample->opens_batch);
    json_add_flag(object, "paired", sample->paired);
    json_add_flag(object, "provisional", sample->provisional);
    json_add_flag(object, "misread", sample->misread);
    json_add_flag(object, "retake", entry->is_retake);
    json_add_string(object, "reason", sample->reason);
    json_add_number(object, "timeout_s", entry->timeout_s);
    if (entry->reading_rules)
        json_add_hash(object, "rules", entry->reading_rules);
    json_add_string(object, "preview", entry->preview_id);
    json_add_string(object, "preview_png", entry->preview_png);
    add_output(object, &entry->output, sweep->sampling.keep_output);
    end_line(line, object);
}

static unsigned parse_flags(const cJSON *names) {
    unsigned flags = 0;
    for (const cJSON *name = names ? names->child : NULL; name; name = name->next)
        for (Flag flag = 0; flag < FLAG_COUNT; flag++)
            flags |= (unsigned)string_equal(name->valuestring, flag_name(flag)) << flag;
    return flags;
}

static bool is_plausible(const Sweep *sweep, const Sample *sample) {
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        if (sample->values[id] < 0 && !sweep->metrics.items[id].may_be_negative)
            return false;
    if (sample->status == STATUS_OK || sample->exit_code == 0)
        return sample->values[METRIC_WALL] > 0 && sample->values[METRIC_E2E] > 0 &&
               sample->values[METRIC_KERNEL] != 0;
    return true;
}

bool parse_sample(const cJSON *line, const Sweep *sweep, Arena *scratch, SampleEntry *entry) {
    *entry = (SampleEntry){.sample = sample_blank(scratch, sweep),
                           .timeout_s = json_number(line, "timeout_s")};
    Sample *sample = &entry->sample;
    const char *status = json_string(line, "status");
    while (sample->status < STATUS_COUNT && !string_equal(status, status_name(sample->status)))
        sample->status++;
    sample->round = whole_number(json_number(line, "round"), 0);
    sample->exit_code = whole_number(json_number(line, "exit_code"), -1);
    sample->started_s = json_number(line, "started_s");
    sample->untimed_s = fmax(0, json_number(line, "untimed_s"));
    parse_values(line, sweep, sample);
    parse_steps(json_member(line, "steps"), sweep, scratch, sample);
    parse_observed(line, sweep, scratch, sample);
    hash_parse(json_string(line, "built"), &sample->built);
    sample->checksum = json_string(line, "checksum");
    sample->former_checksum = json_string(line, "former_checksum");
    sample->units = json_string(line, "units");
    sample->reason = json_string(line, "reason");
    sample->flags = parse_flags(json_member(line, "flags"));
    sample->role = parse_role(line);
    if (sample->role == ROLE_COUNT)
        return false;
    /* Release 0.2.0 counted rounds from 1 in each batch. */
    sample->opens_batch = json_member(line, "opens_batch")
                              ? json_flag(line, "opens_batch")
                              : role_traits[sample->role].fresh && sample->round == 1;
    sample->paired = json_flag(line, "paired");
    sample->provisional = json_flag(line, "provisional");
    sample->misread = json_flag(line, "misread");
    entry->is_retake = json_flag(line, "retake");
    hash_parse(json_string(line, "rules"), &entry->reading_rules);
    entry->preview_id = json_string(line, "preview");
    entry->preview_png = json_string(line, "preview_png");

    return sample->status < STATUS_COUNT && hash_parse(json_string(line, "key"), &entry->key) &&
           is_plausible(sweep, sample) && (sample->status == STATUS_OK || sample->reason);
}
