/* The part of watch.h that is about builds. */
#include "base/files.h"
#include "cases/tool_variables.h"
#include "measure/kindred_builds.h"
#include "measure/likeness.h"
#include "measure/revision_check.h"
#include "measure/watch_lists.h"

#include <math.h>
#include <string.h>

static Input inherited_variables(const Tracing *tracing) {
    const char *names = variables_read_by_build(&tracing->recipe->build.argv);
    return (Input){INPUT_VARIABLES, "/proc/self/environ", inherited_digest(names, tracing->variant),
                   names, .of_build = true};
}

static Hash digest_of_bytes_file(Hash products) {
    return hash_bytes(0, hash_text(products).string, strlen(hash_text(products).string));
}

/* Leaves a digest of the build's products in a file that is named for the build's folder and
 * inputs, and makes that an input. It changes only if the same inputs give other bytes there. */
static bool add_built(Union *all, const Recipe *recipe, Hash products, Error *error) {
    Hash name = hash_string(0, recipe->build_dir);
    LIST_EACH (input, all->list.inputs)
        if (input->kind != INPUT_FOLDER)
            name += input->content;
    const char *path =
        arena_printf(&all->arena, "%s/.bytes-%s", recipe->build_dir, hash_text(name).string);
    Text text SCOPED(text_release) = {0};
    text_add(&text, hash_text(products).string);
    if (!file_replace(path, &text, error))
        return false;
    list_push(&all->arena, &all->list.inputs,
              (Input){INPUT_BUILT, path, digest_of_bytes_file(products), .of_build = true});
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
    const InputList *list = watch_keep_list(watch, traced);
    if (hash_index_add(&watch->judged_kin, hash_word(kin, (uintptr_t)list)) &&
        build_kin_reads_alike(tracing->recipe, list, process->home))
        hash_index_set(&watch->kin_lists, kin, (void *)list);
}

static const Input *first_of_kind(const InputList *list, InputKind kind) {
    LIST_EACH (input, list->inputs)
        if (input->kind == kind)
            return input;
    return NULL;
}

static Hash built_bytes(const InputList *list) {
    const Input *built = first_of_kind(list, INPUT_BUILT);
    return built ? built->content : CONTENT_UNKNOWN;
}

void watch_note_new_variant(InputWatch *watch, const Variant *variant) {
    hash_index_add(&watch->new_variants, hash_word(0, variant->position));
}

/* If a variant's first build sets flags, the products that it finds may have had others. */
static void doubt_first_products(InputWatch *watch, const Tracing *tracing) {
    const Recipe *recipe = tracing->recipe;
    Hash folder = hash_string(0, recipe->build_dir);
    if (recipe->source_dir || hash_index_get(&watch->outdated_builds, folder) ||
        !hash_index_get(&watch->new_variants, hash_word(0, tracing->variant->position)) ||
        !build_sets_flags(&recipe->build.argv, &recipe->build.env))
        return;
    OutdatedBuild *unknown = arena_new(&watch->arena, OutdatedBuild);
    *unknown = (OutdatedBuild){arena_new(&watch->arena, InputList), .had_other_flags = true};
    hash_index_set(&watch->outdated_builds, folder, unknown);
}

/* `try` or the user may have made the products again since the last build that is known, and with
 * its flags. So their date shows the new flags only if it is after the config's, and not even then
 * if the build gives the same bytes as that one. */
static void doubt_later_products(InputWatch *watch, const Recipe *recipe, Hash products) {
    OutdatedBuild *outdated =
        hash_index_get(&watch->outdated_builds, hash_string(0, recipe->build_dir));
    if (!outdated || !outdated->had_other_flags)
        return;
    double until_s = digest_of_bytes_file(products) == built_bytes(outdated->list)
                         ? watch->began_s
                         : fmin(watch->began_s, file_modified_s(watch->context->sweep->path));
    outdated->built_s = fmax(outdated->built_s, until_s);
}

bool watch_learn_build(InputWatch *watch, Tracing *tracing, const InputList **list, Error *error) {
    Union all SCOPED(union_release) = {.files = context_files(watch->context)};
    Hash products = products_digest(tracing->recipe);
    if (tracing->kin_list) {
        union_add(&all, tracing->kin_list);
        tracing->changed_file =
            arena_string(&watch->arena, changed_input(watch, tracing->kin_list, tracing->variant));
    } else {
        doubt_first_products(watch, tracing);
        doubt_later_products(watch, tracing->recipe, products);
        if (!union_add_tracing(watch, tracing, &tracing->recipe->build, false, &all, error))
            return false;
        list_push(&all.arena, &all.list.inputs, inherited_variables(tracing));
        all.list.bypasses_copy =
            revision_is_bypassed(&all.arena, tracing->recipe, &tracing->footprint);
        offer_to_kin(watch, tracing, &all.list);
    }
    if (!add_built(&all, tracing->recipe, products, error))
        return false;
    *list = watch_keep_list(watch, &all.list);
    if (!tracing->changed_file)
        hash_index_set(&watch->builds, hash_string(0, tracing->recipe->build_dir), (void *)*list);
    return true;
}

/* A build's folder is emptied when it is next tried, so its last use may be all that is known. A
 * borrowed list has the lender's build too. */
static double built_s(const InputList *list, double used_s) {
    LIST_EACH (input, list->inputs)
        if (input->kind == INPUT_BUILT && path_is_file(input->path))
            return file_modified_s(input->path);
    return used_s;
}

static bool had_other_variables(const InputList *list, const Variant *variant) {
    const Input *variables = first_of_kind(list, INPUT_VARIABLES);
    return variables && inherited_digest(variables->about, variant) != variables->content;
}

/* A build with other flags may have replaced the products since this one made them. */
static void note_other_flags(OutdatedBuild *build, double other_built_s) {
    if (other_built_s <= build->built_s)
        return;
    build->built_s = other_built_s;
    build->had_other_flags = true;
}

static OutdatedBuild *note_outdated(InputWatch *watch, const Variant *variant,
                                    const char *build_dir, const InputList *list,
                                    bool had_other_command, double used_s) {
    OutdatedBuild *build = arena_new(&watch->arena, OutdatedBuild);
    *build =
        (OutdatedBuild){watch_keep_list(watch, list), built_s(list, used_s),
                        .had_other_flags = had_other_command || had_other_variables(list, variant)};
    const OutdatedBuild *other = hash_index_get(&watch->outdated_builds, hash_string(0, build_dir));
    if (other && other->had_other_flags && !other->is_of_gone_variant)
        note_other_flags(build, other->built_s);
    hash_index_set(&watch->outdated_builds, hash_string(0, build_dir), build);
    return build;
}

void watch_recall_former_build(InputWatch *watch, const Case *sweep_case, const CaseKey *key,
                               const InputList *list, double sampled_s, bool is_of_gone_variant) {
    const Variant *variant = sweep_case->variant;
    if (!variant->process.build.count)
        return;
    Union all SCOPED(union_release) = {.files = context_files(watch->context)};
    Recipe recipe;
    recipe_for_case(watch->context, sweep_case, &all.arena, &recipe);
    if (!recipe.build_dir)
        return;
    bool had_other_command = key->arguments != recipe.key.arguments ||
                             key->environment != recipe.key.environment ||
                             key->tools != recipe.key.tools;
    OutdatedBuild *known =
        hash_index_get(&watch->outdated_builds, hash_string(0, recipe.build_dir));
    if (known) {
        if (!is_of_gone_variant && (had_other_command || had_other_variables(list, variant)))
            note_other_flags(known, built_s(list, sampled_s));
        return;
    }
    InputList of_build = {.home = list->home};
    LIST_EACH (input, list->inputs)
        if (input->of_build)
            list_push(&all.arena, &of_build.inputs, *input);
    union_add(&all, &of_build);
    OutdatedBuild *build =
        note_outdated(watch, variant, recipe.build_dir, &all.list, had_other_command, sampled_s);
    build->is_of_gone_variant = is_of_gone_variant;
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
        if (input->kind == INPUT_WRITTEN && !path_is_link(input->path))
            present_add_product(files, input->path);
    if (is_current)
        hash_index_set(&watch->builds, hash_string(0, build_dir),
                       (void *)watch_keep_list(watch, &all.list));
    else
        note_outdated(watch, variant, build_dir, &all.list, false, 0);
    return is_current;
}

const InputList *watch_build_inputs(const InputWatch *watch, const char *build_dir) {
    return hash_index_get(&watch->builds, hash_string(0, build_dir));
}

const char *watch_foreign_product(InputWatch *watch, const InputList *list, const char *build_dir) {
    const InputList *built = watch_build_inputs(watch, build_dir);
    if (!list || !built)
        return NULL;
    Union known SCOPED(union_release) = {.files = context_files(watch->context)};
    LIST_EACH (product, built->inputs) {
        if (!input_is_left_over(product))
            continue;
        if (!known.list.inputs.count)
            union_add(&known, list);
        const Input *then = union_find(&known, product->path);
        if (then && input_is_left_over(then) && then->content == product->content)
            continue;
        if (built_bytes(built) != built_bytes(list) ||
            (then && string_equal(then->about, ABOUT_USED)))
            return product->path;
    }
    return NULL;
}
