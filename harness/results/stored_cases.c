#include "results/stored_cases.h"

#include "cases/cases.h"

#include <math.h>

/* A larger grid's allowed cases are estimated from a number of random points. */
enum { MOST_POINTS_COUNTED = 200000, POINTS_DRAWN = 50000 };

/* The names of the sweep's variants that the record does not know. */
static Strings new_variants(const Sweep *sweep, const Record *record, Arena *arena) {
    HashIndex known SCOPED(hash_index_release) = {0};
    LIST_EACH (stored, record->cases)
        hash_index_add(&known, hash_string(0, (*stored)->variant));
    Strings names = {0};
    LIST_EACH (variant, sweep->variants)
        if (!hash_index_get(&known, hash_string(0, (*variant)->name)))
            list_push(arena, &names, (*variant)->name);
    return names;
}

/* A variant that is gone may have been renamed, so its tunings are listed for the new ones. Their
 * keys then say whether its samples are theirs. */
static void add_stored_case(Space *space, const StoredCase *stored, const Strings *new_names,
                            bool only_asked) {
    if (!stored->variant)
        return;
    if (sweep_find_variant(space->sweep, stored->variant))
        space_case_from_texts(space, stored->variant, &stored->values, only_asked);
    else
        LIST_EACH (name, *new_names)
            space_case_from_texts(space, *name, &stored->values, true);
}

void space_add_stored_cases(Space *space, const Record *record, bool only_asked) {
    Arena arena SCOPED(arena_release) = {0};
    Strings new_names = new_variants(space->sweep, record, &arena);
    LIST_EACH (stored, record->cases)
        add_stored_case(space, *stored, &new_names, only_asked);
}

void space_add_tuned_cases(Space *space, const Record *record, const Run *run) {
    Arena arena SCOPED(arena_release) = {0};
    Strings new_names = new_variants(space->sweep, record, &arena);
    LIST_EACH (stored, record->cases) {
        const CaseVersion *version = (*stored)->history->version;
        bool was_measured = hash_index_get(&record->sampled_keys, version->key.whole);
        if (was_measured || version->last_run == run->number)
            add_stored_case(space, *stored, &new_names, true);
    }
}

static Hash search_key(const Sweep *sweep, const Variant *variant, const AxisValue **values) {
    uint32_t axes = variant->axes & axes_of_problem(sweep) & ~axes_derived(sweep);
    return hash_word(values_digest(sweep, values, axes), variant->position);
}

bool space_add_untuned_cases(Space *space, Error *error) {
    const Sweep *sweep = space->sweep;
    HashIndex searched SCOPED(hash_index_release) = {0};
    SWEEP_EACH_CASE (sweep_case, sweep)
        hash_index_add(&searched, search_key(sweep, sweep_case->variant, sweep_case->values));
    LIST_EACH (grid, space->grids) {
        uint32_t problem_axes = grid->variant->axes & axes_of_problem(sweep);
        if (grid->variant->limit || grid_size(grid, problem_axes) > MOST_POINTS_COUNTED)
            continue;
        Point problem = {.grid = grid};
        do {
            const AxisValue *values[MAX_AXES] = {0};
            for (size_t axis = 0; axis < sweep->axes.count; axis++)
                if (grid->lists[axis].count)
                    values[axis] = grid->lists[axis].items[problem.choice[axis]];
            if (hash_index_get(&searched, search_key(sweep, grid->variant, values)))
                continue;
            Point first = problem;
            Case *added;
            bool found;
            if (!space_find_first(space, &first, grid->variant->axes & axes_of_tuning(sweep),
                                  &found, error) ||
                (found && !space_add_case(space, &first, &added, error)))
                return false;
        } while (point_next(&problem, problem_axes));
    }
    return true;
}

static double count_allowed(Space *space, const CaseGrid *grid, bool *estimated) {
    double size = grid_size(grid, ALL_AXES), allowed = 0;
    bool draws = size > MOST_POINTS_COUNTED;
    size_t points = draws ? POINTS_DRAWN : (size_t)size;
    Point point = {.grid = grid};
    Random random = {0};
    for (size_t i = 0; i < points; i++) {
        bool is_allowed;
        Error ignored;
        if (draws)
            point_draw(&point, ALL_AXES, &random);
        else
            point_next(&point, ALL_AXES);
        allowed += space_allows(space, &point, &is_allowed, &ignored) && is_allowed;
    }
    *estimated = *estimated || (draws && allowed < POINTS_DRAWN);
    return draws ? allowed / POINTS_DRAWN * size : allowed;
}

const char *untried_notice(Space *space, Arena *arena) {
    double untried = 0;
    bool estimated = false;
    LIST_EACH (grid, space->grids)
        untried += grid->variant->limit ? 0 : count_allowed(space, grid, &estimated);
    untried -= (double)space->sweep->cases.count;
    if (untried < 1)
        return NULL;
    if (estimated) {
        double unit = pow(10, floor(log10(untried)) - 1);
        untried = round(round(untried / unit) * unit);
    }
    return arena_printf(arena, "%s%s other tuning%s not been tried.", estimated ? "About " : "",
                        number_text(untried).string, untried == 1 ? " has" : "s have");
}

/* A stored case is hidden if no case of the sweep has its samples, even under another name. */
static bool is_hidden(const StoredCase *stored) {
    const CaseVersion *version = stored->history->version;
    return stored->variant && version->lines &&
           (!version->sweep_case || version->sweep_case->unlisted);
}

/* A case from before an axis was added or removed cannot be shown under this config. */
static bool has_the_variants_axes(const Sweep *sweep, const Variant *variant,
                                  const StoredCase *stored) {
    uint32_t swept = variant->axes & (axes_of_problem(sweep) | axes_of_tuning(sweep)), named = 0;
    LIST_EACH (value, stored->values) {
        int axis = sweep_find_axis(sweep, value->name);
        if (axis < 0)
            return false;
        named |= 1u << axis;
    }
    return (named & swept) == swept && !(named & ~variant->axes);
}

void note_hidden_cases(const Sweep *sweep, const Record *record, bool stored_too, Arena *arena,
                       Strings *notices) {
    size_t count = 0;
    Strings dropped = {0};
    LIST_EACH (each, record->cases) {
        const StoredCase *stored = *each;
        if (!is_hidden(stored))
            continue;
        const Variant *variant = sweep_find_variant(sweep, stored->variant);
        if (variant)
            count += has_the_variants_axes(sweep, variant, stored);
        else
            strings_add_once(arena, &dropped, stored->variant);
    }
    if (count)
        strings_add_once(
            arena, notices,
            arena_printf(arena, "%s has %zu more case%s than the config asks for; %s shows %s",
                         record->folder, count, plural(count),
                         stored_too ? "only putting the values back" : "`table --stored`",
                         count == 1 ? "it" : "them"));
    if (!dropped.count)
        return;
    Text notice = {0};
    text_printf(&notice,
                "%s also has samples of variants that the config lacks, and shows them if they are "
                "put back:",
                record->folder);
    LIST_EACH (name, dropped) {
        text_add(&notice, name == dropped.items ? " " : ", ");
        text_add_one_line(&notice, *name);
    }
    strings_add_once(arena, notices, text_finish(&notice, arena));
}
