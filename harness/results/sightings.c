#include "results/sightings.h"

#include "base/files.h"
#include "cases/input_rules.h"

#include <string.h>

typedef struct {
    Hash content;
    int run;
    bool is_product; /* the sweep's own processes write it, so its changes are no edits */
} Sighting;

typedef struct {
    const Run *own;
    const RunChain *of_class;
} RunAmongOthers;

typedef struct {
    const CaseVersion *version;
    int run;
} KeySighting;

/* A project's own file is the same one after the project has moved. A folder's digest depends on
 * the names that matter, and that of the variables on those that the variant sets. */
static Hash file_digest(const CaseVersion *version, const Input *input) {
    const char *within = path_within(version->inputs->home, input->path);
    Hash digest = hash_string(version->key.machine, within ? within : input->path);
    if (input->kind == INPUT_VARIABLES)
        digest = hash_string(digest, version->sweep_case->variant->name);
    if (input->kind != INPUT_FOLDER)
        return input->kind == INPUT_VARIABLES ? hash_string(digest, input->about) : digest;
    /* The outputs that are left out have other names once there is another input. */
    for (const char *word = input->about, *end; (end = strchr(word, '/')); word = end + 1)
        if (*word != '!' || end == word + 1)
            digest = hash_bytes(digest, word, (size_t)(end - word));
    return digest;
}

/* The nodes of a cluster may differ in their system's files and in their variables. */
static bool can_tell_of_edit(const CaseVersion *version, const Input *input) {
    if (input->kind == INPUT_VARIABLES)
        return version->sweep_case && !version->last_run_was_job;
    return (input->kind < INPUT_C_LIBRARY || input->kind == INPUT_FOLDER) &&
           input->content != CONTENT_UNKNOWN &&
           !(version->last_run_was_job && input_is_of_system(input->path));
}

static Hash list_digest(const CaseVersion *version) {
    return hash_word(hash_word(version->key.machine, (uintptr_t)version->inputs),
                     (uint64_t)version->last_run);
}

static void add_input(Sightings *sightings, const CaseVersion *version, const Input *input) {
    bool is_product = input->kind == INPUT_WRITTEN;
    if (!is_product && !can_tell_of_edit(version, input))
        return;
    Hash file = file_digest(version, input);
    Sighting *last = hash_index_get(&sightings->files, file);
    if (!last)
        hash_index_set(&sightings->files, file, last = arena_new(&sightings->arena, Sighting));
    if (is_product)
        last->is_product = true;
    else if (version->last_run >= last->run)
        *last = (Sighting){input->content, version->last_run, last->is_product};
}

static void add_runs(Sightings *sightings, const Record *record) {
    HashIndex last_by_class SCOPED(hash_index_release) = {0};
    LIST_EACH (run, record->runs) {
        const RunChain *older = hash_index_get(&last_by_class, (*run)->machine.class_hash);
        if (older && older->run->config == (*run)->config)
            continue;
        RunChain *chain = arena_new(&sightings->arena, RunChain);
        *chain = (RunChain){*run, older};
        hash_index_set(&last_by_class, (*run)->machine.class_hash, chain);
    }
    LIST_EACH (run, record->runs) {
        RunAmongOthers *pair = arena_new(&sightings->arena, RunAmongOthers);
        *pair = (RunAmongOthers){*run, hash_index_get(&last_by_class, (*run)->machine.class_hash)};
        hash_index_set(&sightings->runs, hash_word(0, (uint64_t)(*run)->number), pair);
    }
}

static const RunAmongOthers *run_numbered(const Sightings *sightings, int number) {
    return hash_index_get(&sightings->runs, hash_word(0, (uint64_t)number));
}

/* A key shows changes that no list of inputs does: those in what `version` prints, and all of them
 * where tracing is off or an earlier release measured. */
static void add_keys(Sightings *sightings, const Record *record) {
    HashIndex by_words SCOPED(hash_index_release) = {0};
    LIST_EACH (stored, record->cases) {
        for (const History *past = (*stored)->history; past; past = past->older) {
            const RunAmongOthers *run = run_numbered(sightings, past->run);
            Hash words = run && (*stored)->variant
                             ? config_file_words(&sightings->configs, run->own, (*stored)->variant,
                                                 &(*stored)->values)
                             : 0;
            if (!words)
                continue;
            words = hash_word(words, past->version->key.machine);
            KeySighting *last = hash_index_get(&by_words, words);
            if (!last)
                hash_index_set(&by_words, words, last = arena_new(&sightings->arena, KeySighting));
            if (past->run > last->run)
                *last = (KeySighting){past->version, past->run};
            if (past->run == past->version->last_run)
                hash_index_set(&sightings->keys, hash_word(0, (uintptr_t)past->version), last);
        }
    }
}

void sightings_add_record(Sightings *sightings, const Record *record) {
    add_runs(sightings, record);
    if (record->runs.count > 1)
        add_keys(sightings, record);
    HashIndex added SCOPED(hash_index_release) = {0};
    LIST_EACH (version, record->versions)
        if ((*version)->inputs && hash_index_add(&added, list_digest(*version)))
            LIST_EACH (input, (*version)->inputs->inputs)
                add_input(sightings, *version, input);
}

static bool has_edited_input(const Sightings *sightings, const CaseVersion *version,
                             const Variant *variant) {
    LIST_EACH (input, version->inputs->inputs) {
        const Sighting *last = can_tell_of_edit(version, input)
                                   ? hash_index_get(&sightings->files, file_digest(version, input))
                                   : NULL;
        if (last && !last->is_product && last->run > version->last_run &&
            last->content != input->content &&
            !input_is_ignored(&variant->process.ignore, version->inputs->home, input->path))
            return true;
    }
    return false;
}

bool sightings_saw_config_edit(Sightings *sightings, const Sweep *sweep, const Case *sweep_case,
                               int run) {
    const RunAmongOthers *runs = run_numbered(sightings, run);
    return runs &&
           config_edited_since(&sightings->configs, runs->own, runs->of_class, sweep, sweep_case);
}

/* The nodes of a cluster may differ in their tools. */
static bool has_edited_key(const Sightings *sightings, const CaseVersion *version) {
    const KeySighting *last = hash_index_get(&sightings->keys, hash_word(0, (uintptr_t)version));
    if (!last || last->run <= version->last_run)
        return false;
    bool on_nodes = version->last_run_was_job || last->version->last_run_was_job;
    return last->version->key.program != version->key.program ||
           (!on_nodes && last->version->key.tools != version->key.tools);
}

bool sightings_outdate(Sightings *sightings, const CaseVersion *version, const Variant *variant) {
    if (has_edited_key(sightings, version))
        return true;
    if (!version->inputs)
        return false;
    Hash question = hash_word(list_digest(version), variant->position);
    bool *verdict = hash_index_get(&sightings->verdicts, question);
    if (!verdict) {
        verdict = arena_new(&sightings->arena, bool);
        *verdict = has_edited_input(sightings, version, variant);
        hash_index_set(&sightings->verdicts, question, verdict);
    }
    return *verdict;
}

void sightings_release(Sightings *sightings) {
    hash_index_release(&sightings->files);
    hash_index_release(&sightings->runs);
    hash_index_release(&sightings->keys);
    past_configs_release(&sightings->configs);
    hash_index_release(&sightings->verdicts);
    arena_release(&sightings->arena);
}
