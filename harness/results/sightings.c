#include "results/sightings.h"

#include "base/files.h"
#include "cases/input_rules.h"

typedef struct {
    Hash content;
    int run;
    bool is_product; /* the sweep's own processes write it, so its changes are no edits */
} Sighting;

/* A project's own file is the same one after the project has moved. */
static Hash file_digest(const CaseVersion *version, const Input *input) {
    const char *within = path_within(version->inputs->home, input->path);
    return hash_string(version->key.machine, within ? within : input->path);
}

/* The nodes of a cluster may differ in their system's files. */
static bool can_tell_of_edit(const CaseVersion *version, const Input *input) {
    return input->kind < INPUT_C_LIBRARY && input->content != CONTENT_UNKNOWN &&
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

void sightings_add_record(Sightings *sightings, const Record *record) {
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

bool sightings_outdate(Sightings *sightings, const CaseVersion *version, const Variant *variant) {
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
    hash_index_release(&sightings->verdicts);
    arena_release(&sightings->arena);
}
