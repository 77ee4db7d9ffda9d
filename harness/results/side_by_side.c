#include "results/side_by_side.h"

#include "cases/case_list.h"
#include "cases/space.h"
#include "record/samples.h"
#include "results/machine_name.h"

/* The ways to name a side, from the shortest to one that tells any two apart. */
typedef enum { BY_MODEL, BY_BOTH_MODELS, BY_FOLDER, BY_FOLDER_AND_CLASS, NAMINGS } Naming;

static const char *side_name(Sweep *sweep, const MachineSide *side, Naming naming) {
    Arena *arena = &sweep->arena;
    const char *folder = side->given_name ? side->given_name : side->site->record.folder;
    if (naming == BY_FOLDER || (naming == BY_MODEL && side->given_name))
        return folder;
    const char *model =
        machine_name(arena, side->machine, naming != BY_MODEL || sweep_uses_gpu(sweep));
    if (naming == BY_FOLDER_AND_CLASS)
        return arena_printf(arena, "%s (%s, %.4s)", model, folder,
                            hash_text(side->machine->class_hash).string);
    return side->given_name ? arena_printf(arena, "%s (%s)", folder, model) : model;
}

static bool name_sides(Sweep *sweep, const MachineSides *sides, Strings *names, Error *error) {
    for (Naming naming = 0; naming < NAMINGS; naming++) {
        *names = (Strings){0};
        LIST_EACH (side, *sides)
            strings_add_once(&sweep->arena, names, side_name(sweep, side, naming));
        if (names->count == sides->count)
            return true;
    }
    return error_usage(error, "the same results are named twice");
}

static bool add_machine_axis(Sweep *sweep, const Strings *names, Error *error) {
    int axis = sweep_add_problem_axis(sweep, machine_column_name(sweep), names);
    if (axis < 0)
        return error_usage(error, "%s: the sweep has no room for an axis that names the machine",
                           sweep_origin(sweep));
    sweep->axes.items[axis].role = AXIS_IS_MACHINE;
    return true;
}

/* Gives NULL if the joint sweep has no such variant, or gives it other axes. */
static Case *add_case(Space *space, const Sweep *own, const Case *own_case, const char *machine) {
    Sweep *sweep = space->sweep;
    NamedText texts[MAX_AXES + 1] = {{sweep->axes.items[sweep_machine_axis(sweep)].name, machine}};
    NamedTexts values = {.items = texts, .count = 1};
    for (size_t axis = 0; axis < own->axes.count; axis++)
        if (own_case->values[axis] && !own->axes.items[axis].derived_from)
            texts[values.count++] =
                (NamedText){own->axes.items[axis].name, own_case->values[axis]->text};
    Case *added = space_case_from_texts(space, own_case->variant->name, &values, false);
    /* A count such as "cores" is another on each machine, so the joint space may lack the case. */
    if (added && !added->ungrown && own_case->ungrown && sweep->scaling.weak &&
        sweep->scaling.grown_axis >= 0)
        added->ungrown =
            sweep_intern_value(sweep, (size_t)sweep->scaling.grown_axis, *own_case->ungrown);
    return added;
}

/* Returns the joint case for each of the side's own, by position. */
static Case **add_cases(Space *space, const MachineSide *side, const char *machine,
                        Strings *notices) {
    const Sweep *own = &side->site->sweep;
    Arena *arena = &space->sweep->arena;
    Case **joint = arena_array(arena, own->cases.count, sizeof(Case *));
    const Variant *told = NULL;
    SWEEP_EACH_CASE (own_case, own) {
        joint[own_case->position] = add_case(space, own, own_case, machine);
        if (joint[own_case->position] || own_case->variant == told)
            continue;
        told = own_case->variant;
        strings_add_once(arena, notices,
                         arena_printf(arena,
                                      "the variant \"%s\" of %s is left out: the first source has "
                                      "none of that name with the same axes",
                                      told->name, side->site->record.folder));
    }
    return joint;
}

/* Hands what the side's record and programs say of its own cases over to the joint ones. */
static void hand_over(Site *site, Case *const *joint, PresentPrograms *present) {
    SWEEP_EACH_CASE (own_case, &site->sweep) {
        const Case *joint_case = joint[own_case->position];
        if (!joint_case)
            continue;
        record_alias(&site->record, own_case->identity, joint_case);
        if (site->has_config) {
            present->keys[joint_case->position] = site->present.keys[own_case->position];
            present->runnable[joint_case->position] = site->present.runnable[own_case->position];
        }
    }
    LIST_EACH (version, site->record.versions)
        if ((*version)->sweep_case)
            (*version)->sweep_case = joint[(*version)->sweep_case->position];
}

static bool load_samples(Sweep *sweep, const MachineSides *sides, Case **const *joint,
                         JoinInput *input, Error *error) {
    Arena *arena = &sweep->arena;
    PresentPrograms *present = arena_new(arena, PresentPrograms);
    present->keys = arena_array(arena, sweep->cases.count, sizeof *present->keys);
    present->runnable = arena_array(arena, sweep->cases.count, sizeof *present->runnable);
    input->present = present;
    uint32_t samples_before = 0;
    LIST_EACH (side, *sides) {
        Record *record = &side->site->record;
        hand_over(side->site, joint[side - sides->items], present);
        record->sample_count = samples_before;
        if (!record_load_samples(record, sweep, error))
            return false;
        samples_before = record->sample_count;
        list_push(arena, &input->records, record);
    }
    return true;
}

bool sides_gather(Sweep *sweep, const MachineSides *sides, JoinInput *input, Strings *notices,
                  Error *error) {
    Strings names;
    if (!name_sides(sweep, sides, &names, error) || !add_machine_axis(sweep, &names, error))
        return false;
    Case ***joint = arena_array(&sweep->arena, sides->count, sizeof *joint);
    const Machine *first = sides->items[0].machine;
    Space space;
    bool ok = space_open(&space, sweep, first->cores, first->cpus, error);
    for (size_t i = 0; ok && i < sides->count; i++)
        joint[i] = add_cases(&space, &sides->items[i], names.items[i], notices);
    space_release(&space);
    if (!ok)
        return false;
    sweep_order_cases(sweep);
    return load_samples(sweep, sides, joint, input, error);
}
