#include "measure/watch_lists.h"

#include "base/elf_file.h"
#include "base/files.h"
#include "cases/build_tools.h"
#include "cases/input_rules.h"
#include "cases/named_files.h"

#include <math.h>

void union_release(Union *all) {
    hash_index_release(&all->positions);
    arena_release(&all->arena);
}

Input *union_find(const Union *all, const char *path) {
    const size_t *position = hash_index_get(&all->positions, hash_string(0, path));
    return position ? &all->list.inputs.items[*position] : NULL;
}

void union_add(Union *all, const InputList *list) {
    if (!list)
        return;
    all->list.unknown = all->list.unknown ? all->list.unknown : list->unknown;
    all->list.lists_empty_folder |= list->lists_empty_folder;
    all->list.bypasses_copy |= list->bypasses_copy;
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

const InputList *watch_keep_list(InputWatch *watch, const InputList *list) {
    Hash digest = hash_string(hash_word(list->is_partial, list->lists_empty_folder), list->unknown);
    digest = hash_word(digest, list->bypasses_copy);
    LIST_EACH (input, list->inputs)
        digest += input_digest(input);
    InputList *kept = hash_index_get(&watch->lists, digest);
    if (kept)
        return kept;
    Arena *arena = &watch->arena;
    kept = arena_new(arena, InputList);
    *kept = (InputList){.home = context_files(watch->context)->home,
                        .unknown = arena_string(arena, list->unknown),
                        .is_partial = list->is_partial,
                        .lists_empty_folder = list->lists_empty_folder,
                        .bypasses_copy = list->bypasses_copy};
    LIST_EACH (input, list->inputs)
        list_push(arena, &kept->inputs,
                  (Input){input->kind, arena_string(arena, input->path), input->content,
                          arena_string(arena, input->about), input->of_build});
    hash_index_set(&watch->lists, digest, kept);
    return kept;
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

static bool is_product(const Input *input) {
    return (input->kind == INPUT_WRITTEN || input_is_by_hand(input)) &&
           !input_is_from_cmake(input->path);
}

typedef struct {
    Input *input;
    double made_s;
} Product;

/* The oldest come first, so that a large build is not gone through for each of its sources. */
typedef struct {
    LIST(Product) by_date;
    size_t held; /* how many hold_older_products has dealt with */
} Products;

static int by_date_made(const void *left, const void *right) {
    const Product *a = left, *b = right;
    return (a->made_s > b->made_s) - (a->made_s < b->made_s);
}

/* What make was led to compile again does not show that it noticed a change, and nor does a log. A
 * library that it has no rule for does not show that it missed one. */
static bool is_telling_product(const Footprint *footprint, const Input *input) {
    if (!is_product(input) || !footprint->has_remade)
        return is_product(input);
    const TouchedFile *file = footprint_file(footprint, input->path);
    if (!file || input_is_by_hand(input))
        return false;
    return !(file->kinds & MAKING_TOUCHES) ||
           (file->kinds & ~MAKING_TOUCHES && !input_is_remade(input->path) &&
            !file_is_compiled(input->path));
}

/* It points into the union's list, so it lasts until that grows. */
static Products date_products(Union *all, const Footprint *footprint) {
    Products products = {0};
    LIST_EACH (input, all->list.inputs)
        if (is_telling_product(footprint, input))
            list_push(&all->arena, &products.by_date,
                      (Product){input, file_modified_s(input->path)});
    if (products.by_date.count)
        qsort(products.by_date.items, products.by_date.count, sizeof(Product), by_date_made);
    return products;
}

static size_t count_older(const Products *products, double time_s) {
    SEARCH_SORTED(at, products->by_date.count, products->by_date.items[at].made_s < time_s);
    return at;
}

static void say_overlooked(Union *all, const char *what, const Input *product, InputList *kept) {
    kept->unknown = arena_printf(
        &all->arena, "its build took no notice of %s, and kept %s; clean it, and run again", what,
        path_last(product->path));
}

/* Makes an input of each product that is older than a change, and so was not made again after it.
 * `kept` gets the reason if that is true of all of them. */
static void hold_older_products(Union *all, Products *products, double changed_s, const char *what,
                                InputList *kept) {
    size_t older = count_older(products, changed_s);
    for (; products->held < older; products->held++) {
        Input *input = products->by_date.items[products->held].input;
        if (input->kind == INPUT_WRITTEN)
            input->content = contents_of(&all->files->contents, input->path);
        else
            input->about = ABOUT_HELD;
    }
    /* A file that is gone has no date. */
    if (older && older == products->by_date.count && changed_s > 0)
        say_overlooked(all, arena_printf(&all->arena, "the change to %s", what),
                       products->by_date.items[older - 1].input, kept);
}

/* A file that is put back with its old date, as by `mv`, looks older to make than products that
 * were made before it came. */
static bool is_backdated(const Products *products, const char *path) {
    return count_older(products, file_modified_s(path)) <
               count_older(products, file_changed_s(path)) &&
           !input_is_of_system(path);
}

/* The newest product if all are left over from before a change, or else NULL. */
static const Input *newest_if_all_left_over(Union *all, const Footprint *footprint) {
    Products products = date_products(all, footprint);
    const Input *newest = NULL;
    LIST_EACH (product, products.by_date) {
        if (!input_is_left_over(product->input))
            return NULL;
        newest = product->input;
    }
    return newest;
}

static bool shares_a_product(const Union *all, const InputList *earlier) {
    LIST_EACH (input, earlier->inputs) {
        const Input *seen = union_find(all, input->path);
        if (seen && is_product(seen))
            return true;
    }
    return false;
}

/* What an incremental build takes from the last one still depends on that one's inputs. A makefile
 * may not know them all, and seldom counts itself among them. Then an edit changes nothing until
 * the user cleans or rebuilds by hand, which must make the case stale. */
static void keep_earlier_inputs(const InputWatch *watch, const Tracing *tracing, Union *all) {
    const OutdatedBuild *outdated =
        hash_index_get(&watch->outdated_builds, hash_string(0, tracing->recipe->build_dir));
    if (!outdated || (outdated->is_of_gone_variant && !shares_a_product(all, outdated->list)))
        return;
    const InputList *earlier = outdated->list;
    InputList kept = {.home = earlier->home};
    Products products = date_products(all, &tracing->footprint);
    if (outdated->had_other_flags)
        hold_older_products(all, &products, nextafter(outdated->built_s, INFINITY),
                            "its command or flags", &kept);
    LIST_EACH (each, earlier->inputs) {
        Input input = *each, *seen = union_find(all, input.path);
        if (input.kind == INPUT_FOLDER || input.kind == INPUT_VARIABLES ||
            input.kind == INPUT_BUILT)
            continue;
        if (input.kind == INPUT_WRITTEN) {
            if (!input_is_held(&input) ||
                contents_of(&all->files->contents, input.path) != input.content)
                input.content = CONTENT_ABSENT;
            else if (seen)
                seen->content = input.content;
            if (!seen)
                list_push(&all->arena, &kept.inputs, input);
            continue;
        }
        if (seen && input_is_by_hand(seen) && input_is_by_hand(&input) &&
            seen->content == input.content && string_equal(input.about, ABOUT_HELD))
            seen->about = ABOUT_HELD;
        if (seen && (seen->kind == INPUT_WRITTEN || input_is_from_cmake(input.path)))
            continue;
        bool has_old_date = !input_is_by_hand(&input) && is_backdated(&products, input.path);
        if (seen && !has_old_date && !input_is_makefile(input.path))
            continue;
        input.content = contents_of(&all->files->contents, input.path);
        /* A search path may lead elsewhere by now, which must not make it stale for ever. */
        if (input.kind != INPUT_C_LIBRARY && !input_is_as_it_was(all->files, &input))
            input.kind = INPUT_FILE;
        if (input.content != each->content && input.kind != INPUT_C_LIBRARY)
            hold_older_products(all, &products,
                                has_old_date ? file_changed_s(input.path)
                                             : file_modified_s(input.path),
                                path_last(input.path), &kept);
        if (!seen)
            list_push(&all->arena, &kept.inputs, input);
    }
    union_add(all, &kept);
    /* A build that is repeated, as by --fresh, goes on overlooking what the last one did. */
    const Input *left = newest_if_all_left_over(all, &tracing->footprint);
    if (!all->list.unknown && left)
        say_overlooked(all, "an earlier change", left, &all->list);
}

bool union_add_tracing(InputWatch *watch, Tracing *tracing, const Step *step, bool uses_named,
                       Union *all, Error *error) {
    FootprintSetting setting = {all->files, watch->own, &step->env,
                                &tracing->variant->process.ignore,
                                .of_build = step == &tracing->recipe->build};
    if (!setting.of_build && tracing->recipe->build_dir) {
        setting.build_dir = path_absolute(&all->arena, tracing->recipe->build_dir);
        setting.built_s = file_modified_s(path_join(&all->arena, setting.build_dir, BUILT_MARK));
    }
    /* A built-in variant's files are in its key, and the installation may be moved. */
    setting.own.capacity = setting.own.count;
    if (!string_equal(tracing->variant->process.home, all->files->home))
        list_push(&all->arena, &setting.own, path_of_installation(&all->arena));
    /* What "files" puts into a "cwd" is in the key, and is gone after the sample. */
    if (!setting.of_build && tracing->recipe->cwd)
        LIST_EACH (file, step->files)
            list_push(&all->arena, &setting.own,
                      path_join(&all->arena, path_absolute(&all->arena, tracing->recipe->cwd),
                                file->name));
    LIST_EACH (input, all->list.inputs)
        if (input->kind == INPUT_WRITTEN && input->of_build && path_is_folder(input->path))
            list_push(&all->arena, &setting.built_links, input->path);
    /* The files in the key are listed too, so that `plan` can name them. */
    LIST_EACH (word, tracing->recipe->reads)
        LIST_EACH (file, (*word)->files)
            if (!setting.of_build)
                footprint_add_file(&tracing->footprint, file->path, TOUCH_READ);
    if (!setting.of_build && tracing->recipe->cwd)
        footprint_add_folder(&tracing->footprint, tracing->recipe->cwd);
    if (tracing->footprint.unknown &&
        !tools_add_linked_files(watch->launcher, &tracing->named, step, error))
        return false;
    if (tracing->namesake_doubt && !all->list.unknown)
        all->list.unknown = arena_string(&all->arena, tracing->namesake_doubt);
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
