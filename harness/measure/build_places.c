/* The places that matter are the files outside its own folder that a build writes and then reads,
 * moves or removes. A log that it only adds to cannot reach a program, and a cache is made to be
 * shared. Such a file that stays is there for the next build. One that goes may have had a name of
 * its own, as a compiler's temporary files do, which shows when a second build has other names.
 *
 * A compiler is made to run beside others, so what it does with temporary files and with those of
 * the machine is its own affair. Only what it leaves in the user's folders counts. */
#include "measure/build_places.h"

#include "base/files.h"
#include "cases/build_tools.h"
#include "cases/input_rules.h"

#include <string.h>

typedef struct {
    BuildHabit habit;
    bool has_built;
} VariantHabit;

static VariantHabit *habit_of(BuildPlaces *places, const Variant *variant) {
    Hash key = hash_word(0, variant->position);
    VariantHabit *known = hash_index_get(&places->habits, key);
    if (!known) {
        known = arena_new(&places->arena, VariantHabit);
        known->habit = BUILD_UNTRIED;
        hash_index_set(&places->habits, key, known);
    }
    return known;
}

static bool is_outside(const Recipe *recipe, const char *path) {
    return *path == '/' ? !path_within(recipe->build_dir, path) : string_starts_with(path, "..");
}

static bool is_plain_compilation(const Recipe *recipe) {
    const Strings *words = &recipe->build.argv;
    for (size_t i = 1; i < words->count; i++)
        if (string_equal(words->items[i - 1], "-o") && is_outside(recipe, words->items[i]))
            return false;
    return program_is_compiler(words->items[0]);
}

/* A `make -C` that finds all up to date writes nothing this time, so its trace would mislead. */
static bool names_other_folder(const Recipe *recipe, const char *home) {
    Arena arena SCOPED(arena_release) = {0};
    const char *before = "";
    LIST_EACH (word, recipe->build.argv) {
        char *rest = arena_string(&arena, *word);
        for (const char *part; (part = strsep(&rest, " \t\n\"';|&<>()="));) {
            const char *path = string_starts_with(part, "-C") ? part + 2 : part;
            if (*path == '/' && path[1] && !string_matches(before, "-I|-L|-isystem") &&
                is_outside(recipe, path) &&
                (path_within(home, path) || !input_is_of_system(path)) && path_is_folder(path))
                return true;
            before = *part ? part : before;
        }
    }
    return false;
}

BuildHabit build_habit(BuildPlaces *places, const Variant *variant, const Recipe *recipe,
                       bool is_traced) {
    BuildHabit learnt = habit_of(places, variant)->habit;
    if (learnt == BUILD_SHARES)
        return BUILD_SHARES;
    if (!recipe->build.argv.count || is_plain_compilation(recipe))
        return BUILD_PRIVATE;
    return !is_traced || names_other_folder(recipe, variant->process.home) ? BUILD_SHARES : learnt;
}

static bool is_left_with_user(const char *home, const char *path) {
    const char *temporary = getenv("TMPDIR");
    bool is_of_machine = input_is_of_system(path) || path_within("/tmp", path) ||
                         (temporary && *temporary == '/' && path_within(temporary, path));
    return path_is_file(path) && (path_within(home, path) || !is_of_machine);
}

bool build_places_learn(BuildPlaces *places, Tracing *tracing, bool succeeded) {
    Footprint *footprint = &tracing->footprint;
    const Recipe *recipe = tracing->recipe;
    const char *folder = path_absolute(&places->arena, recipe->build_dir);
    Strings paths = footprint_working_files(footprint);
    const char *home = tracing->variant->process.home;
    bool is_plain = recipe->build.argv.count && is_plain_compilation(recipe);
    bool shares = false, has_temporaries = false;
    LIST_EACH (path, paths) {
        if (path_within(folder, *path) || input_is_incidental(home, *path) ||
            (is_plain && !is_left_with_user(home, *path)))
            continue;
        const char *writer = hash_index_get(&places->writers, hash_string(0, *path));
        shares = shares || path_is_file(*path) || (writer && !string_equal(writer, folder));
        has_temporaries = true;
        hash_index_set(&places->writers, hash_string(0, *path), (char *)folder);
    }
    VariantHabit *known = habit_of(places, tracing->variant);
    if (shares || (footprint->unknown && !is_plain))
        known->habit = BUILD_SHARES;
    else if (known->habit == BUILD_UNTRIED && succeeded && (known->has_built || !has_temporaries))
        known->habit = BUILD_PRIVATE;
    known->has_built = known->has_built || succeeded;
    return !shares;
}

static void stamp(BuildPlaces *places, const char *path, size_t moment) {
    size_t *kept = arena_new(&places->arena, size_t);
    *kept = moment;
    hash_index_set(&places->moments, hash_string(0, path), kept);
}

static size_t moment_of(const BuildPlaces *places, const char *path) {
    const size_t *moment = hash_index_get(&places->moments, hash_string(0, path));
    return moment ? *moment : 0;
}

void build_places_note_writes(BuildPlaces *places, const Tracing *tracing, bool had_company) {
    stamp(places, tracing->recipe->build_dir, ++places->now);
    places->now += had_company;
    LIST_EACH (file, tracing->footprint.files)
        if ((*file)->kinds & MAKING_TOUCHES && is_outside(tracing->recipe, (*file)->real))
            stamp(places, (*file)->real, places->now);
}

void build_places_keep_alone(BuildPlaces *places, const Variant *variant) {
    habit_of(places, variant)->habit = BUILD_SHARES;
}

bool build_places_written_since(const BuildPlaces *places, const char *folder, const char *path) {
    return moment_of(places, path) > moment_of(places, folder);
}

void build_places_release(BuildPlaces *places) {
    hash_index_release(&places->moments);
    hash_index_release(&places->habits);
    hash_index_release(&places->writers);
    arena_release(&places->arena);
}
