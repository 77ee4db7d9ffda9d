#include "measure/watch.h"

#include "base/clock.h"
#include "base/files.h"
#include "cases/input_rules.h"
#include "cases/named_files.h"
#include "measure/left_files.h"

#include <math.h>

typedef struct {
    const InputList *list;
    double sampled_s;
    bool was_traced; /* in this run, so another trace would tell no more */
} WatchedCase;

/* A build that copies the whole project reads the config and the run's log too. */
void watch_begin(InputWatch *watch, CaseContext *context, Launcher *launcher,
                 const Strings *folders) {
    *watch = (InputWatch){
        .context = context, .launcher = launcher, .began_s = clock_seconds(CLOCK_REALTIME_COARSE)};
    Arena *arena = &watch->arena;
    Strings own =
        STRINGS(launcher->scratch, context->sweep->path, "/proc/self/fd/1", "/proc/self/fd/2");
    LIST_EACH (folder, *folders)
        list_push(arena, &own, *folder);
    LIST_EACH (path, own)
        list_push(arena, &watch->own, path_absolute(arena, *path));
}

void watch_release(InputWatch *watch) {
    HashIndex *indexes[] = {&watch->cases,           &watch->builds,      &watch->lists,
                            &watch->outdated_builds, &watch->last_seen,   &watch->kin_lists,
                            &watch->judged_kin,      &watch->lost_inputs, &watch->searched_lists,
                            &watch->new_variants};
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        hash_index_release(indexes[i]);
    tool_versions_release(&watch->tool_versions);
    arena_release(&watch->arena);
}

static WatchedCase *watched_case(InputWatch *watch, const Case *sweep_case) {
    WatchedCase *watched = hash_index_get(&watch->cases, sweep_case->identity);
    if (!watched) {
        watched = arena_new(&watch->arena, WatchedCase);
        hash_index_set(&watch->cases, sweep_case->identity, watched);
    }
    return watched;
}

void watch_recall(InputWatch *watch, const Case *sweep_case, const InputList *list,
                  double sampled_s) {
    *watched_case(watch, sweep_case) = (WatchedCase){list, .sampled_s = sampled_s};
}

void watch_recall_lost_inputs(InputWatch *watch, const Variant *variant, const InputList *former) {
    Hash id = hash_word(0, variant->position);
    if (!hash_index_add(&watch->searched_lists, hash_word(id, (uintptr_t)former)))
        return;
    Union all SCOPED(union_release) = {.files = context_files(watch->context)};
    InputList lost = {.home = all.files->home};
    LIST_EACH (input, former->inputs) {
        if (input->of_build || input_is_of_system(input->path))
            continue;
        const char *path = input_place(all.files, former, input, &all.arena);
        if (input->kind == INPUT_FOLDER) {
            Hash names = folder_names_digest(all.files, path, input->about, &all.arena, NULL);
            if (names == CONTENT_ABSENT || names == HASH_OF_NOTHING)
                list_push(&all.arena, &lost.inputs,
                          (Input){INPUT_FOLDER, path, names, .about = input->about});
        } else if (input->kind < INPUT_C_LIBRARY && !path_is_file(path)) {
            list_push(&all.arena, &lost.inputs,
                      (Input){INPUT_FILE, path, .content = CONTENT_ABSENT});
        }
    }
    union_add(&all, hash_index_get(&watch->lost_inputs, id));
    union_add(&all, &lost);
    hash_index_set(&watch->lost_inputs, id, (void *)watch_keep_list(watch, &all.list));
}

const InputList *watch_inputs(const InputWatch *watch, const Case *sweep_case) {
    const WatchedCase *watched = hash_index_get(&watch->cases, sweep_case->identity);
    return watched ? watched->list : NULL;
}

bool watch_sees(const InputWatch *watch, const Variant *variant) {
    return watch->context && !inputs_are_all_ignored(&variant->process.ignore);
}

bool watch_wants_trace(const InputWatch *watch, const Case *sweep_case) {
    const WatchedCase *watched = hash_index_get(&watch->cases, sweep_case->identity);
    return watch_sees(watch, sweep_case->variant) &&
           (!watched || !watched->list || (watched->list->is_partial && !watched->was_traced));
}

/* Returns the first file that is newer than the samples, which then can never be as it was. */
static const char *mark_newer_files(InputWatch *watch, InputList *list, const Recipe *recipe,
                                    const Variant *variant, double sampled_s) {
    const char *first = NULL;
    const PresentFiles *files = context_files(watch->context);
    LIST_EACH (input, list->inputs) {
        if (input->kind == INPUT_C_LIBRARY || input->kind >= INPUT_FOLDER ||
            input->content == CONTENT_ABSENT ||
            !file_is_newer(input->path, files->copied_after_s
                                            ? fmin(files->copied_after_s, sampled_s)
                                            : sampled_s) ||
            recipe_has_in_key(recipe, input->path) || present_is_product(files, input->path))
            continue;
        if (!file_is_newer(input->path, sampled_s)) {
            list->unknown = "its samples have no list, and a copy has lost the dates that would "
                            "show an edit; use --fresh if there was one";
            continue;
        }
        input->content = CONTENT_UNKNOWN;
        if (!first && !input_is_ignored(&variant->process.ignore, files->home, input->path))
            first = arena_string(&watch->arena, input->path);
    }
    return first;
}

/* A script, or a program that reads files of the user's, may read others for another tuning. */
static bool may_be_lent(const InputList *list, const Recipe *recipe) {
    LIST_EACH (input, list->inputs) {
        if (input->of_build || input->kind == INPUT_WRITTEN)
            continue;
        if (string_matches(path_last(input->path),
                           "sh|bash|dash|zsh|python*|perl*|ruby*|node|julia|R|Rscript|lua*|java"))
            return false;
        if (input->content != CONTENT_ABSENT && !input_is_of_system(input->path) &&
            !input_is_shared_library(input->path) && !recipe_has_in_key(recipe, input->path))
            return false;
    }
    return true;
}

static Hash family_of(const Case *sweep_case) {
    return hash_word(hash_word(0, sweep_case->variant->position), (uintptr_t)sweep_case->problem);
}

bool watch_borrow(InputWatch *watch, const Case *sweep_case, const Recipe *recipe) {
    WatchedCase *watched = watched_case(watch, sweep_case);
    const InputList *lent = hash_index_get(&watch->last_seen, family_of(sweep_case));
    if (watched->list || !lent)
        return watched->list != NULL;
    Union all SCOPED(union_release) = {context_files(watch->context), .list.is_partial = true};
    union_add(&all, watch_build_inputs(watch, recipe->build_dir));
    union_add(&all, lent);
    left_files_mark_as_in(&all, lent, recipe);
    Strings named = recipe_named_files(recipe, &all.arena);
    LIST_EACH (path, named)
        if (!union_find(&all, *path) && !recipe_has_in_key(recipe, *path) &&
            !(recipe->build_dir && path_within(recipe->build_dir, *path)))
            return false;
    if (watched->sampled_s)
        mark_newer_files(watch, &all.list, recipe, sweep_case->variant, watched->sampled_s);
    watched->list = watch_keep_list(watch, &all.list);
    return true;
}

/* Whether the processes asked for the path, or for a missing folder above it. */
static bool was_sought(const Footprint *footprint, const char *path, Arena *arena) {
    while (!footprint_file(footprint, path)) {
        path = path_parent(arena, path);
        if (path_is_folder(path))
            return false;
    }
    return true;
}

/* Python finds a module by listing a folder, so no trace shows that it missed one. A case that
 * ended early may have missed anything. */
static void add_lost_inputs(const InputWatch *watch, const Tracing *tracing, Union *all) {
    const InputList *lost =
        hash_index_get(&watch->lost_inputs, hash_word(0, tracing->variant->position));
    if (!lost)
        return;
    InputList missed = {.home = lost->home};
    LIST_EACH (input, lost->inputs)
        if (all->list.is_partial || input_is_module(input->path) ||
            was_sought(&tracing->footprint, input->path, &all->arena))
            list_push(&all->arena, &missed.inputs, *input);
    union_add(all, &missed);
}

bool watch_learn_case(InputWatch *watch, Tracing *tracing, const Case *sweep_case, bool ended_well,
                      Error *error) {
    WatchedCase *watched = watched_case(watch, sweep_case);
    Union all SCOPED(union_release) = {context_files(watch->context),
                                       .list.is_partial = !ended_well};
    /* What the old list has must still hold, but the trace knows better what the case reads. */
    tracing->changed_file = watch_changed_file(watch, sweep_case);
    union_add(&all, watch_build_inputs(watch, tracing->recipe->build_dir));
    left_files_mark_used(&all, tracing);
    if (!union_add_tracing(watch, tracing, &tracing->recipe->run, !ended_well, &all, error))
        return false;
    if (!ended_well)
        union_add(&all, watched->list);
    add_lost_inputs(watch, tracing, &all);
    all.list.lists_empty_folder =
        !tracing->recipe->cwd && !tracing->recipe->run.files.count &&
        footprint_lists_empty_folder(&tracing->footprint,
                                     path_absolute(&all.arena, watch->launcher->work));
    if (!tracing->changed_file && !watch->bears_changes)
        tracing->changed_file = recipe_product_in_key(watch->context, sweep_case, tracing->recipe);
    if (tracing->changed_file)
        return true;
    if (!tracing->is_mistaken && may_be_lent(&all.list, tracing->recipe))
        hash_index_set(&watch->last_seen, family_of(sweep_case),
                       (void *)watch_keep_list(watch, &all.list));
    if (watched->sampled_s)
        tracing->changed_file = mark_newer_files(watch, &all.list, tracing->recipe,
                                                 tracing->variant, watched->sampled_s);
    *watched = (WatchedCase){watch_keep_list(watch, &all.list), .was_traced = ended_well};
    return true;
}

/* A file that the case has now left with other bytes is what it writes, and no input. */
static void give_up_rewritten_files(InputWatch *watch, WatchedCase *watched) {
    Union all SCOPED(union_release) = {context_files(watch->context),
                                       .list.is_partial = watched->list->is_partial};
    InputList written = {.home = watched->list->home};
    LIST_EACH (input, watched->list->inputs) {
        const char *path = input->kind == INPUT_REWRITTEN && !input->of_build
                               ? input_place(all.files, watched->list, input, &all.arena)
                               : NULL;
        if (path && contents_of(&all.files->contents, path) != input->content) {
            present_add_written(all.files, &(Input){INPUT_WRITTEN, path, .about = input->about},
                                &written, &all.arena);
            list_push(&all.arena, &written.inputs,
                      (Input){INPUT_WRITTEN, input->path, .about = input->about});
        }
    }
    if (!written.inputs.count)
        return;
    union_add(&all, watched->list);
    union_add(&all, &written);
    watched->list = watch_keep_list(watch, &all.list);
}

/* Such a file holds whatever that build last made, in place of what the user put there. */
static void doubt_products_of_others(InputWatch *watch, WatchedCase *watched,
                                     const Variant *variant) {
    const InputList *list = watched->list;
    Union all SCOPED(union_release) = {context_files(watch->context),
                                       .list.is_partial = list->is_partial};
    if (list->unknown || !all.files->built.count)
        return;
    LIST_EACH (input, list->inputs) {
        const char *path = input_place(all.files, list, input, &all.arena);
        if (input_is_of_other_build(all.files, input, path, &all.arena) &&
            !input_is_ignored(&variant->process.ignore, all.files->home, path))
            all.list.unknown = arena_printf(
                &all.arena,
                "%s uses %s, which the build of another case overwrites; give it a copy or a "
                "\"build\" of its own",
                variant->name, path_last(path));
    }
    if (!all.list.unknown)
        return;
    union_add(&all, list);
    watched->list = watch_keep_list(watch, &all.list);
}

const char *watch_changed_file(InputWatch *watch, const Case *sweep_case) {
    WatchedCase *watched = hash_index_get(&watch->cases, sweep_case->identity);
    if (!watched || !watched->list || !watch_sees(watch, sweep_case->variant))
        return NULL;
    Union all SCOPED(union_release) = {.files = context_files(watch->context)};
    contents_next_moment(&all.files->contents);
    give_up_rewritten_files(watch, watched);
    if (watch->bears_changes && watched->list->unknown)
        return NULL;
    InputChange change = inputs_compare(all.files, watched->list, sweep_case->variant, true);
    if (!change.path)
        doubt_products_of_others(watch, watched, sweep_case->variant);
    if (!change.path || !watch->bears_changes)
        return change.path;
    all.list.unknown = arena_printf(&all.arena, "%s keeps changing", change.path);
    all.list.is_partial = watched->list->is_partial;
    union_add(&all, watched->list);
    watched->list = watch_keep_list(watch, &all.list);
    return NULL;
}

unsigned watch_flags(const InputWatch *watch, const Case *sweep_case) {
    const InputList *list = watch_inputs(watch, sweep_case);
    return (unsigned)(list && list->unknown) << FLAG_FILES_UNKNOWN |
           (unsigned)(list && list->lists_empty_folder) << FLAG_EMPTY_FOLDER;
}
