#include "record/editions.h"

#include "base/files.h"
#include "cases/input_rules.h"
#include "cases/named_files.h"

static const char *hashes_path(const Record *record, CaseContext *context) {
    return path_join(&context_files(context)->arena, record->folder, ".hashes");
}

const CaseVersion *newest_with_list(const History *history) {
    for (; history; history = history->older)
        for (const CaseVersion *version = history->version; version; version = version->superseded)
            if (version->inputs)
                return version;
    return NULL;
}

static const InputList *newest_list(const History *history) {
    const CaseVersion *newest = newest_with_list(history);
    return newest ? newest->inputs : NULL;
}

/* The parts of a key that do not depend on which files are known to be products. */
static Hash commands_of(const CaseKey *key) {
    return hash_word(key->arguments, key->environment);
}

/* The variant that now runs the commands of a version, as after a rename; or NULL. */
static const Variant *find_heir(CaseContext *context, HashIndex *by_commands,
                                const CaseVersion *version) {
    if (!by_commands->count) {
        CaseKey *keys = case_keys(context, NULL);
        SWEEP_EACH_CASE (sweep_case, context->sweep)
            hash_index_set(by_commands, commands_of(&keys[sweep_case->position]),
                           (void *)sweep_case->variant);
        free(keys);
        programs_forget_words(&context->programs);
    }
    return hash_index_get(by_commands, commands_of(&version->key));
}

static bool writes_files(const InputList *list) {
    LIST_EACH (input, list->inputs)
        if (input->kind == INPUT_WRITTEN)
            return true;
    return false;
}

/* A file that a dropped variant or build once wrote may be the user's to edit now. */
void editions_recall(const Record *record, CaseContext *context) {
    PresentFiles *files = context_files(context);
    files->copied_after_s = record->copied_after_s;
    contents_load(&files->contents, hashes_path(record, context));
    HashIndex seen SCOPED(hash_index_release) = {0};
    HashIndex by_commands SCOPED(hash_index_release) = {0};
    LIST_EACH (stored, record->cases) {
        const CaseVersion *version = newest_with_list((*stored)->history);
        if (!version || !(*stored)->variant)
            continue;
        const InputList *list = version->inputs;
        const Variant *variant = sweep_find_variant(context->sweep, (*stored)->variant);
        if (!variant && writes_files(list))
            variant = find_heir(context, &by_commands, version);
        if (!variant || !hash_index_add(&seen, hash_word(variant->position, (uintptr_t)list)))
            continue;
        LIST_EACH (input, list->inputs) {
            if (input->kind != INPUT_WRITTEN || (input->of_build && !variant->process.build.count))
                continue;
            Input here = *input;
            here.path = input_place(files, list, input, &files->arena);
            present_add_written(files, &here, NULL, NULL);
        }
    }
}

void editions_save_hashes(const Record *record, CaseContext *context) {
    contents_save(&context_files(context)->contents, hashes_path(record, context));
}

double version_sampled_until(const Record *record, const CaseVersion *version) {
    const double *until_s = hash_index_get(&record->sampled_keys, version->key.whole);
    return until_s ? *until_s : 0;
}

static Hash stem_of(const CaseKey *key) {
    return key->stem ? key->stem : key->whole;
}

/* Without a list, only the files that the command names are known, and only by their dates. */
static InputChange guess_change(CaseContext *context, const Case *sweep_case, double sampled_s,
                                bool is_from_here) {
    PresentFiles *files = context_files(context);
    Arena arena SCOPED(arena_release) = {0};
    Recipe recipe;
    recipe_for_case(context, sweep_case, &arena, &recipe);
    InputList newer = {.home = files->home};
    Strings named = recipe_named_files(&recipe, &arena);
    LIST_EACH (path, named)
        if (is_from_here && file_is_newer(*path, sampled_s) && !recipe_has_in_key(&recipe, *path) &&
            !input_is_incidental(files->home, *path))
            list_push(&arena, &newer.inputs,
                      (Input){INPUT_FILE, *path, .content = CONTENT_UNKNOWN});
    InputChange change = inputs_compare(files, &newer, sweep_case->variant, is_from_here);
    change.is_guess = is_from_here && string_equal(files->home, sweep_case->variant->process.home);
    return change;
}

static bool has_later_edition(const CaseVersion *family, const CaseVersion *version) {
    for (; family; family = family->same_recipe)
        if (family->key.stem == version->key.whole)
            return true;
    return false;
}

static InputChange find_change(const Record *record, CaseContext *context, const Case *sweep_case,
                               EditionsUse use, const CaseVersion *version) {
    const Variant *variant = sweep_case->variant;
    bool is_from_here = version->key.machine == context->machine &&
                        (use != EDITIONS_TO_SHOW || !version->last_run_was_job);
    if (version->inputs)
        return inputs_compare_once(context_files(context), version->inputs, variant, is_from_here);
    double sampled_s = version_sampled_until(record, version);
    if (!sampled_s || inputs_are_all_ignored(&variant->process.ignore))
        return (InputChange){0};
    if (has_later_edition(record_same_recipe(record, &version->key), version))
        return (InputChange){.why = "a file that it reads has changed"};
    return use == EDITIONS_TO_MEASURE ? (InputChange){0}
                                      : guess_change(context, sweep_case, sampled_s, is_from_here);
}

/* The text has to last as long as the record. */
static void judge(Record *record, CaseContext *context, const Case *sweep_case, EditionsUse use,
                  CaseVersion *version) {
    InputChange change = find_change(record, context, sweep_case, use, version);
    change.why = arena_string(&record->arena, change.why);
    change.name = arena_string(&record->arena, change.name);
    change.path = NULL;
    version->change = change;
}

/* An edition whose case could not start, as after an edit that broke the build, has no list that
 * could show a change. It is over once the files are again those of another edition, or have been
 * so in a later run. */
static void end_undone_editions(CaseVersion *family) {
    for (CaseVersion *each = family; each; each = each->same_recipe) {
        if (!each->key.stem || each->inputs || each->change.why)
            continue;
        for (const CaseVersion *other = family; other; other = other->same_recipe)
            if (stem_of(&other->key) == each->key.stem && other->inputs &&
                (!other->change.why || other->last_run > each->last_run))
                each->change.why = "an edit to a file that it reads has been undone";
    }
}

/* An edition that was begun and never measured must not hide one that has samples. */
static bool is_preferred(const Record *record, const CaseVersion *version,
                         const CaseVersion *other) {
    if (!other)
        return true;
    bool is_measured = version->inputs || version_sampled_until(record, version);
    bool other_is = other->inputs || version_sampled_until(record, other);
    return is_measured != other_is ? is_measured : version->last_run > other->last_run;
}

/* After an edit was undone, the last edition differs in that file too, which is no news. */
static void explain_by_nearest(CaseVersion *family, Hash stem) {
    const CaseVersion *nearest = NULL;
    for (const CaseVersion *each = family; each; each = each->same_recipe)
        if (stem_of(&each->key) == stem && each->change.count &&
            (!nearest || each->change.count < nearest->change.count))
            nearest = each;
    for (CaseVersion *each = family; nearest && each; each = each->same_recipe)
        if (stem_of(&each->key) == stem && each->change.count > nearest->change.count)
            each->change.why = nearest->change.why;
}

void editions_choose(Record *record, CaseContext *context, const Case *sweep_case, EditionsUse use,
                     CaseKey *key) {
    Hash stem = stem_of(key);
    const CaseVersion *current = NULL, *changed = NULL;
    CaseVersion *family = record_same_recipe(record, key);
    for (CaseVersion *each = family; each; each = each->same_recipe)
        judge(record, context, sweep_case, use, each);
    if (!inputs_are_all_ignored(&sweep_case->variant->process.ignore))
        end_undone_editions(family);
    for (const CaseVersion *each = family; each; each = each->same_recipe) {
        const CaseVersion **best = each->change.why ? &changed : &current;
        if (stem_of(&each->key) == stem && is_preferred(record, each, *best))
            *best = each;
    }
    if (current) {
        *key = current->key;
    } else if (changed) {
        explain_by_nearest(family, stem);
        /* The key follows from the files, so that two copies of a record can still be merged. */
        key->stem = stem;
        key->whole = hash_word(changed->key.whole, changed->change.digest);
        while (hash_index_get(&record->versions_by_key, key->whole))
            key->whole = hash_word(key->whole, changed->change.digest);
    }
    /* If the key from the config has changed, a list can still say which file did that. */
    const History *last = record_history(record, sweep_case);
    if (last && last->version->inputs && !last->version->change.why &&
        !keys_share_recipe(&last->version->key, key))
        judge(record, context, sweep_case, use, last->version);
}

/* Whether the project has files of its own, and all of them stayed where the list was made. */
static bool files_were_left_behind(const PresentFiles *files, const InputList *list) {
    if (!list || string_equal(list->home, files->home))
        return false;
    Arena arena SCOPED(arena_release) = {0};
    bool has_own = false;
    LIST_EACH (input, list->inputs) {
        if (input->kind >= INPUT_FOLDER || input->content == CONTENT_ABSENT ||
            !path_within(list->home, input->path))
            continue;
        if (path_is_file(input_place(files, list, input, &arena)))
            return false;
        has_own = true;
    }
    return has_own;
}

CaseKey *editions_keys(Record *record, CaseContext *context, EditionsUse use, bool *runnable) {
    editions_recall(record, context);
    CaseKey *keys = case_keys(context, runnable);
    SWEEP_EACH_CASE (sweep_case, context->sweep) {
        CaseKey *key = &keys[sweep_case->position];
        /* A missing script or source is just a word to its recipe, which has no problem with it. */
        if (runnable && !key->program &&
            files_were_left_behind(context_files(context),
                                   newest_list(record_history(record, sweep_case))))
            runnable[sweep_case->position] = false;
        editions_choose(record, context, sweep_case, use, key);
    }
    return keys;
}

void editions_add_notices(const CaseVersions *versions, Arena *arena, Strings *notices) {
    enum { MOST_REASONS = 3 };
    size_t updated = 0, untraced = 0;
    Strings reasons = {0};
    LIST_EACH (each, *versions) {
        const CaseVersion *version = *each;
        updated += version->change.has_new_c_library && !version->change.why;
        untraced += version->change.is_guess && !version->change.why &&
                    (version->extras.count ||
                     (version->samples.count && !version->samples.items[0].provisional));
        if (version->inputs && version->inputs->unknown && reasons.count < MOST_REASONS)
            strings_add_once(arena, &reasons, version->inputs->unknown);
    }
    if (updated)
        strings_printf(arena, notices,
                       "The C library has been updated since %zu case%s built or measured. That "
                       "makes nothing stale; `run --fresh` measures again.",
                       updated, updated == 1 ? " was" : "s were");
    if (untraced)
        strings_printf(arena, notices,
                       "The files of %zu stored case%s are not known yet; `run` finds them, and "
                       "measures again if one is newer.",
                       untraced, plural(untraced));
    if (reasons.count)
        strings_printf(arena, notices, "Not all the files that cases read could be seen: %s.",
                       strings_joined(arena, &reasons, "; "));
}
