#include "measure/watch.h"

#include "base/files.h"
#include "cases/input_rules.h"
#include "cases/named_files.h"
#include "measure/kindred_builds.h"
#include "measure/likeness.h"

#include <math.h>
#include <string.h>

typedef struct {
    const InputList *list;
    double sampled_s;
    bool was_traced; /* in this run, so another trace would tell no more */
} WatchedCase;

/* A build that copies the whole project reads the config and the run's log too. */
void watch_begin(InputWatch *watch, CaseContext *context, Launcher *launcher,
                 const Strings *folders) {
    *watch = (InputWatch){.context = context, .launcher = launcher};
    Arena *arena = &watch->arena;
    Strings own =
        STRINGS(launcher->scratch, context->sweep->path, "/proc/self/fd/1", "/proc/self/fd/2");
    LIST_EACH (folder, *folders)
        list_push(arena, &own, *folder);
    LIST_EACH (path, own)
        list_push(arena, &watch->own, path_absolute(arena, *path));
}

void watch_release(InputWatch *watch) {
    HashIndex *indexes[] = {&watch->cases,           &watch->builds,    &watch->lists,
                            &watch->outdated_builds, &watch->last_seen, &watch->kin_lists,
                            &watch->judged_kin};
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

/* A list as it is put together from others. */
typedef struct {
    PresentFiles *files;
    InputList list;
    HashIndex positions; /* by path */
    Arena arena;
} Union;

static void union_release(Union *all) {
    hash_index_release(&all->positions);
    arena_release(&all->arena);
}

static Input *union_find(const Union *all, const char *path) {
    const size_t *position = hash_index_get(&all->positions, hash_string(0, path));
    return position ? &all->list.inputs.items[*position] : NULL;
}

/* The first content stays, so that an edit between a build and its run shows as a change. */
static void union_add(Union *all, const InputList *list) {
    if (!list)
        return;
    all->list.unknown = all->list.unknown ? all->list.unknown : list->unknown;
    LIST_EACH (each, list->inputs) {
        Input input = *each;
        input.path = input_place(all->files, list, each, &all->arena);
        /* A build and its run may mind other names in one folder. */
        Hash id =
            hash_string(input.kind == INPUT_FOLDER ? hash_string(0, input.about) : 0, input.path);
        const size_t *earlier = hash_index_get(&all->positions, id);
        Input *known = earlier ? &all->list.inputs.items[*earlier] : NULL;
        if (!known) {
            size_t *position = arena_new(&all->arena, size_t);
            *position = all->list.inputs.count;
            hash_index_set(&all->positions, id, position);
            list_push(&all->arena, &all->list.inputs, input);
        } else if (known->kind != INPUT_WRITTEN) {
            known->of_build = known->of_build && input.of_build;
            if (input.kind == INPUT_WRITTEN || input.kind == INPUT_C_LIBRARY)
                *known = input;
        }
    }
}

static const InputList *keep_list(InputWatch *watch, const InputList *list) {
    Hash digest = hash_string(list->is_partial, list->unknown);
    LIST_EACH (input, list->inputs)
        digest += input_digest(input);
    InputList *kept = hash_index_get(&watch->lists, digest);
    if (kept)
        return kept;
    Arena *arena = &watch->arena;
    kept = arena_new(arena, InputList);
    *kept = (InputList){.home = context_files(watch->context)->home,
                        .unknown = arena_string(arena, list->unknown),
                        .is_partial = list->is_partial};
    LIST_EACH (input, list->inputs)
        list_push(arena, &kept->inputs,
                  (Input){input->kind, arena_string(arena, input->path), input->content,
                          arena_string(arena, input->about), input->of_build});
    hash_index_set(&watch->lists, digest, kept);
    return kept;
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
    Strings named = recipe_named_files(recipe, &all.arena);
    LIST_EACH (path, named)
        if (!union_find(&all, *path) && !recipe_has_in_key(recipe, *path) &&
            !(recipe->build_dir && path_within(recipe->build_dir, *path)))
            return false;
    if (watched->sampled_s)
        mark_newer_files(watch, &all.list, recipe, sweep_case->variant, watched->sampled_s);
    watched->list = keep_list(watch, &all.list);
    return true;
}

/* Whether a named file is written shows afterwards, by its stat data. */
Tracing tracing_begin(const Variant *variant, const Recipe *recipe) {
    Tracing tracing = {.variant = variant, .recipe = recipe};
    Strings named = recipe_named_files(recipe, &tracing.named.arena);
    LIST_EACH (path, named)
        footprint_add_file(&tracing.named, *path, TOUCH_UPDATE);
    return tracing;
}

void tracing_release(Tracing *tracing) {
    footprint_release(&tracing->footprint);
    footprint_release(&tracing->named);
}

static double newest_product_s(const InputList *list) {
    double newest_s = 0;
    struct stat status;
    LIST_EACH (input, list->inputs)
        if (input->kind == INPUT_WRITTEN && stat(input->path, &status) == 0)
            newest_s = fmax(newest_s, (double)file_stamp(&status).modified_ns / 1e9);
    return newest_s;
}

/* What an incremental build takes from the last one still depends on that one's inputs. A makefile
 * may not know them all, and then an edit changes nothing, although it should. */
static void keep_earlier_inputs(const InputWatch *watch, const Tracing *tracing, Union *all) {
    const InputList *earlier =
        hash_index_get(&watch->outdated_builds, hash_string(0, tracing->recipe->build_dir));
    if (!earlier)
        return;
    double built_s = newest_product_s(&all->list);
    InputList kept = {.home = earlier->home};
    LIST_EACH (each, earlier->inputs) {
        Input input = *each;
        if (union_find(all, input.path) || input.kind == INPUT_FOLDER ||
            input.kind == INPUT_VARIABLES || input.kind == INPUT_BUILT)
            continue;
        if (input.kind != INPUT_WRITTEN)
            input.content = contents_of(&all->files->contents, input.path);
        /* A search path may lead elsewhere by now, which must not make it stale for ever. */
        if (input.kind != INPUT_WRITTEN && input.kind != INPUT_C_LIBRARY &&
            !input_is_as_it_was(all->files, &input))
            input.kind = INPUT_FILE;
        if (input.content != each->content && input.kind != INPUT_C_LIBRARY &&
            file_is_newer(input.path, built_s))
            kept.unknown = arena_printf(
                &all->arena,
                "its build took no notice of the change to %s; clean it, and use --fresh",
                path_last(input.path));
        list_push(&all->arena, &kept.inputs, input);
    }
    union_add(all, &kept);
}

/* Adds what was traced to the union. */
static bool sort_tracing(InputWatch *watch, Tracing *tracing, const Step *step, bool uses_named,
                         Union *all, Error *error) {
    FootprintSetting setting = {all->files, watch->own, &step->env,
                                &tracing->variant->process.ignore,
                                .of_build = step == &tracing->recipe->build};
    /* A built-in variant's files are in its key, and the installation may be moved. */
    setting.own.capacity = setting.own.count;
    if (!string_equal(tracing->variant->process.home, all->files->home))
        list_push(&all->arena, &setting.own, path_of_installation(&all->arena));
    /* The files in the key are listed too, so that `plan` can name them. */
    LIST_EACH (word, tracing->recipe->reads)
        LIST_EACH (file, (*word)->files)
            if (!setting.of_build)
                footprint_add_file(&tracing->footprint, file->path, TOUCH_READ);
    if (tracing->footprint.unknown &&
        !tools_add_linked_files(watch->launcher, &tracing->named, step, error))
        return false;
    Footprint *sources[] = {&tracing->footprint,
                            uses_named || tracing->footprint.unknown ? &tracing->named : NULL};
    for (size_t i = 0; i < COUNT_OF(sources) && sources[i]; i++) {
        FootprintInputs found = footprint_inputs(sources[i], &setting);
        if (!tools_add_versions(&watch->tool_versions, watch->launcher, &found, &step->env, error))
            return false;
        union_add(all, &found.list);
        if (found.reuses_products)
            keep_earlier_inputs(watch, tracing, all);
        if (found.edited && watch->bears_changes)
            all->list.unknown = arena_printf(&all->arena, "%s keeps changing", found.edited);
        else if (found.edited)
            tracing->changed_file = arena_string(&watch->arena, found.edited);
    }
    return true;
}

/* A compiler that is called by itself takes no flags from the environment. */
static Input inherited_variables(const Tracing *tracing) {
#define SEARCH_PATHS                                                                               \
    "CPATH|C_INCLUDE_PATH|CPLUS_INCLUDE_PATH|LIBRARY_PATH|NVCC_*|GOFLAGS|GOAMD64|CGO_*"
    const Strings *words = &tracing->recipe->build.argv;
    const char *names = words->count && program_is_compiler(words->items[0]) ? SEARCH_PATHS
                                                                             : SEARCH_PATHS
                            "|*FLAGS|*_CC|*_CXX|*_FC|CC|CXX|FC|F77|CUDACXX|CUDAARCHS|RUSTC|LDLIBS|"
                            "CMAKE_BUILD_TYPE|CMAKE_PREFIX_PATH|CMAKE_TOOLCHAIN_FILE|PKG_CONFIG_"
                            "PATH|CARGO_PROFILE_*";
#undef SEARCH_PATHS
    return (Input){INPUT_VARIABLES, "/proc/self/environ", inherited_digest(names, tracing->variant),
                   names, .of_build = true};
}

/* Leaves a digest of the build's products in a file that is named for the build's folder and
 * inputs, and makes that an input. It changes only if the same inputs give other bytes there. */
static bool add_built(Union *all, const Recipe *recipe, Error *error) {
    Hash name = hash_string(0, recipe->build_dir);
    LIST_EACH (input, all->list.inputs)
        if (input->kind != INPUT_FOLDER)
            name += input->content;
    const char *path =
        arena_printf(&all->arena, "%s/.bytes-%s", recipe->build_dir, hash_text(name).string);
    Text text SCOPED(text_release) = {0};
    text_add(&text, hash_text(products_digest(recipe)).string);
    if (!file_replace(path, &text, error))
        return false;
    list_push(&all->arena, &all->list.inputs,
              (Input){INPUT_BUILT, path, hash_bytes(0, text.bytes, text.length), .of_build = true});
    return true;
}

static const char *changed_input(InputWatch *watch, const InputList *list, const Variant *variant) {
    PresentFiles *files = context_files(watch->context);
    contents_next_moment(&files->contents);
    return inputs_compare(files, list, variant, true).path;
}

const InputList *watch_kin_list(InputWatch *watch, const Variant *variant, const Recipe *recipe) {
    Hash kin = build_kin(variant, recipe);
    const InputList *list = kin ? hash_index_get(&watch->kin_lists, kin) : NULL;
    return list && !watch->bears_changes && !changed_input(watch, list, variant) ? list : NULL;
}

/* An edit to an ignored file would pass unseen, and could change what is included. */
static void offer_to_kin(InputWatch *watch, const Tracing *tracing, const InputList *traced) {
    const VariantProcess *process = &tracing->variant->process;
    Hash kin = build_kin(tracing->variant, tracing->recipe);
    if (!kin || tracing->changed_file || process->ignore.count)
        return;
    const InputList *list = keep_list(watch, traced);
    if (hash_index_add(&watch->judged_kin, hash_word(kin, (uintptr_t)list)) &&
        build_kin_reads_alike(tracing->recipe, list, process->home))
        hash_index_set(&watch->kin_lists, kin, (void *)list);
}

bool watch_learn_build(InputWatch *watch, Tracing *tracing, const InputList **list, Error *error) {
    Union all SCOPED(union_release) = {.files = context_files(watch->context)};
    if (tracing->kin_list) {
        union_add(&all, tracing->kin_list);
        tracing->changed_file =
            arena_string(&watch->arena, changed_input(watch, tracing->kin_list, tracing->variant));
    } else {
        if (!sort_tracing(watch, tracing, &tracing->recipe->build, false, &all, error))
            return false;
        list_push(&all.arena, &all.list.inputs, inherited_variables(tracing));
        offer_to_kin(watch, tracing, &all.list);
    }
    if (!add_built(&all, tracing->recipe, error))
        return false;
    *list = keep_list(watch, &all.list);
    if (!tracing->changed_file)
        hash_index_set(&watch->builds, hash_string(0, tracing->recipe->build_dir), (void *)*list);
    return true;
}

bool watch_learn_case(InputWatch *watch, Tracing *tracing, const Case *sweep_case, bool ended_well,
                      Error *error) {
    WatchedCase *watched = watched_case(watch, sweep_case);
    Union all SCOPED(union_release) = {context_files(watch->context),
                                       .list.is_partial = !ended_well};
    /* What the old list has must still hold, but the trace knows better what the case reads. */
    tracing->changed_file = watch_changed_file(watch, sweep_case);
    union_add(&all, watch_build_inputs(watch, tracing->recipe->build_dir));
    if (!sort_tracing(watch, tracing, &tracing->recipe->run, !ended_well, &all, error))
        return false;
    if (!ended_well)
        union_add(&all, watched->list);
    if (!tracing->changed_file && !watch->bears_changes)
        tracing->changed_file = recipe_product_in_key(watch->context, sweep_case, tracing->recipe);
    if (tracing->changed_file)
        return true;
    if (may_be_lent(&all.list, tracing->recipe))
        hash_index_set(&watch->last_seen, family_of(sweep_case),
                       (void *)keep_list(watch, &all.list));
    if (watched->sampled_s)
        tracing->changed_file = mark_newer_files(watch, &all.list, tracing->recipe,
                                                 tracing->variant, watched->sampled_s);
    *watched = (WatchedCase){keep_list(watch, &all.list), .was_traced = ended_well};
    return true;
}

bool watch_adopt_build(InputWatch *watch, const Variant *variant, const char *build_dir,
                       const InputList *list) {
    PresentFiles *files = context_files(watch->context);
    bool is_current = !changed_input(watch, list, variant);
    /* A build that has been moved may still look for its libraries where it was made. */
    LIST_EACH (input, list->inputs)
        if (input->kind == INPUT_BUILT && !path_within(build_dir, input->path))
            is_current = false;
    Union all SCOPED(union_release) = {.files = files};
    union_add(&all, list);
    LIST_EACH (input, all.list.inputs)
        if (input->kind == INPUT_WRITTEN)
            present_add_product(files, input->path);
    hash_index_set(is_current ? &watch->builds : &watch->outdated_builds, hash_string(0, build_dir),
                   (void *)keep_list(watch, &all.list));
    return is_current;
}

const InputList *watch_build_inputs(const InputWatch *watch, const char *build_dir) {
    return hash_index_get(&watch->builds, hash_string(0, build_dir));
}

/* A file that the case has now left with other bytes is what it writes, and no input. */
static void give_up_rewritten_files(InputWatch *watch, WatchedCase *watched) {
    Union all SCOPED(union_release) = {context_files(watch->context),
                                       .list.is_partial = watched->list->is_partial};
    InputList written = {.home = watched->list->home};
    LIST_EACH (input, watched->list->inputs) {
        const char *path = input->kind == INPUT_REWRITTEN
                               ? input_place(all.files, watched->list, input, &all.arena)
                               : NULL;
        if (path && contents_of(&all.files->contents, path) != input->content) {
            present_add_product(all.files, path);
            list_push(&all.arena, &written.inputs, (Input){INPUT_WRITTEN, .path = input->path});
        }
    }
    if (!written.inputs.count)
        return;
    union_add(&all, watched->list);
    union_add(&all, &written);
    watched->list = keep_list(watch, &all.list);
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
    if (!change.path || !watch->bears_changes)
        return change.path;
    all.list.unknown = arena_printf(&all.arena, "%s keeps changing", change.path);
    all.list.is_partial = watched->list->is_partial;
    union_add(&all, watched->list);
    watched->list = keep_list(watch, &all.list);
    return NULL;
}

unsigned watch_flags(const InputWatch *watch, const Case *sweep_case) {
    const InputList *list = watch_inputs(watch, sweep_case);
    return (unsigned)(list && list->unknown) << FLAG_FILES_UNKNOWN;
}
