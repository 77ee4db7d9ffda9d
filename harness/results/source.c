#include "results/source.h"

#include "base/files.h"
#include "cases/case_list.h"
#include "cases/space.h"
#include "config/config.h"
#include "record/record.h"
#include "record/samples.h"
#include "results/dataset.h"
#include "results/machine_name.h"
#include "results/own_units.h"
#include "results/stored_cases.h"
#include "results/two_configs.h"

#include <math.h>
#include <string.h>

static const Run *newest_run(const Record *record) {
    return record->runs.items[record->runs.count - 1];
}

/* Reads the config and the record's runs. The rest is as for record_open_parts. */
static bool site_read(Site *site, Location location, int runs_before, Records *parts,
                      Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    const char *results = location_results(&arena, &location);
    site->has_config = !results;
    if (site->has_config && (!location_load_config(&location, &site->sweep, error) ||
                             !location_check_folder(&location, &site->sweep, error)))
        return false;
    const char *folder =
        site->has_config ? location_folder(&location, &site->sweep, "results") : results;
    if (!record_open_parts(&site->record, folder, runs_before, parts, error))
        return false;
    if (!site->record.runs.count)
        return error_usage(error, "%s holds no results; `sweepbench run` measures them", folder);
    return site->has_config ||
           location_load_stored_config(&location, &site->record, &site->sweep, error);
}

/* A report has a row for every case of the config, measured or not, unless `tune` has
 * chosen among them or there are too many to list. "cores" and "max" are those of the machine that
 * measured last, not of this one. */
static bool list_cases(Site *site, bool stored_too, Error *error) {
    Sweep *sweep = &site->sweep;
    const Machine *machine = &newest_run(&site->record)->machine;
    Space space;
    bool ok = space_open(&space, sweep, machine->cores, machine->cpus, error);
    if (ok && newest_run(&site->record)->tuned_by)
        space_add_tuned_cases(&space, &site->record, newest_run(&site->record));
    else if (ok && space_size(&space) > MAX_CASES)
        space_add_stored_cases(&space, &site->record, true);
    if (sweep->cases.count && newest_run(&site->record)->tuned_by)
        ok = space_add_untuned_cases(&space, error);
    if (sweep->cases.count)
        site->untried = untried_notice(&space, &sweep->arena);
    ok = ok && (sweep->cases.count || sweep_expand(sweep, machine->cores, machine->cpus, error));
    if (ok && stored_too)
        space_add_stored_cases(&space, &site->record, false);
    if (ok)
        sweep_order_cases(sweep);
    space_release(&space);
    return ok;
}

/* Lists the sweep's cases, and finds which stored versions are theirs now. */
static bool site_find_cases(Site *site, const SourceRequest *request, Error *error) {
    if (!list_cases(site, request->stored_too, error))
        return false;
    if (!site->has_config)
        return true;
    if (!request->find_programs(&site->sweep, &site->record, &site->present, error))
        return false;
    record_follow_renames(&site->record, &site->sweep, &site->present);
    return true;
}

/* Side by side, the cases of several machines go into one sweep, with the machine as one more
 * problem axis. All that holds for problems then holds for machines: each has its own baseline,
 * best tuning and scaling curves, and tables and figures can take it as a column or a series. */
typedef struct {
    Site *site; /* its cases are listed, and its samples are not loaded yet */
    const Machine *machine;
    const char *given_name; /* or NULL */
} MachineSide;

typedef LIST(MachineSide) MachineSides;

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

/* The linked and derived values of a problem are the first source's. */
static bool solves_same_problem(Sweep *sweep, const Case *joint, const MachineSide *side,
                                const Case *own_case, Strings *notices) {
    Arena scratch SCOPED(arena_release) = {0};
    ValueDifferences differences =
        problem_differences(&scratch, &(Scope){.sweep = &side->site->sweep, .sweep_case = own_case},
                            &(Scope){.sweep = sweep, .sweep_case = joint});
    LIST_EACH (value, differences)
        strings_add_once(
            &sweep->arena, notices,
            arena_printf(&sweep->arena, "%s differs: it is %s in %s and %s in the first source%s",
                         value->name, value->mine.text, side->site->record.folder,
                         value->theirs.text,
                         isnan(value->mine.number) ? "" : ", so those cases are left out"));
    return !is_other_problem(&differences);
}

/* The factor by which the case's workers multiply the listed size. */
static double size_factor(const Sweep *sweep, const Case *sweep_case) {
    int per = sweep->scaling.per_axis;
    return per >= 0 && sweep_case->values[per] ? sweep_case->values[per]->number : 1;
}

/* Whether the size is per worker is the first source's word too. */
static bool does_same_work(Sweep *sweep, const Case *joint, const MachineSide *side,
                           const Case *own_case, Strings *notices) {
    if (size_factor(sweep, joint) == size_factor(&side->site->sweep, own_case))
        return true;
    strings_add_once(&sweep->arena, notices,
                     arena_printf(&sweep->arena,
                                  "%s and the first source differ in \"grow\", so its cases that "
                                  "may do other work are left out; `--set grow=...` holds for both",
                                  side->site->record.folder));
    return false;
}

/* Gives NULL, with a notice, if the joint sweep has no case that is the same. */
static Case *add_case(Space *space, const MachineSide *side, const Case *own_case,
                      const char *machine, Strings *notices) {
    Sweep *sweep = space->sweep;
    const Sweep *own = &side->site->sweep;
    NamedText texts[MAX_AXES + 1] = {{sweep->axes.items[sweep_machine_axis(sweep)].name, machine}};
    NamedTexts values = {.items = texts, .count = 1};
    for (size_t axis = 0; axis < own->axes.count; axis++)
        if (own_case->values[axis] && !own->axes.items[axis].derived_from)
            texts[values.count++] =
                (NamedText){own->axes.items[axis].name, own_case->values[axis]->text};
    const Case *joint = space_unlisted_case(space, own_case->variant->name, &values);
    if (!joint)
        strings_add_once(&sweep->arena, notices,
                         arena_printf(&sweep->arena,
                                      "the variant \"%s\" of %s is left out: the first source has "
                                      "none of that name with the same axes",
                                      own_case->variant->name, side->site->record.folder));
    if (!joint || !solves_same_problem(sweep, joint, side, own_case, notices) ||
        !does_same_work(sweep, joint, side, own_case, notices))
        return NULL;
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
    Case **joint = arena_array(&space->sweep->arena, own->cases.count, sizeof(Case *));
    SWEEP_EACH_CASE (own_case, own)
        joint[own_case->position] = add_case(space, side, own_case, machine, notices);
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

/* Gives the sweep, which has no cases yet, those of every side. Loads their samples by its
 * patterns, and sets the input's records and present programs. All is in the sweep's arena. */
static bool sides_gather(Sweep *sweep, const MachineSides *sides, JoinInput *input,
                         Strings *notices, Error *error) {
    Strings names;
    if (!sides->items)
        return error_usage(error, "there are no results to show side by side");
    if (!name_sides(sweep, sides, &names, error))
        return false;
    int axis = sweep_add_problem_axis(sweep, machine_column_name(sweep), &names);
    if (axis < 0)
        return error_usage(error, "%s: the sweep has no room for an axis that names the machine",
                           sweep_origin(sweep));
    sweep->axes.items[axis].role = AXIS_IS_MACHINE;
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

static Site *new_site(Source *source) {
    Site *site = arena_new(&source->arena, Site);
    list_push(&source->arena, &source->sites, site);
    return site;
}

static void add_notices(Source *source, const Strings *notices) {
    LIST_EACH (notice, *notices)
        strings_add_once(&source->arena, &source->notices, *notice);
}

/* A mended pattern or another baseline does not reach a results folder until the next run. */
static void note_edited_config(Source *source, const Site *site) {
    const ConfigFile *file = &newest_run(&site->record)->config_file;
    if (!site->has_config && config_file_is_edited(file))
        strings_printf(&source->arena, &source->notices,
                       "%s is shown by the config of its last run, but %s has been edited since; "
                       "name that file to use it",
                       site->record.folder, file->path);
}

static bool open_one(Source *source, const SourceRequest *request, Error *error) {
    Site *site = new_site(source);
    if (!site_read(site, request->location, 0, NULL, error) ||
        !site_find_cases(site, request, error) ||
        !record_load_samples(&site->record, &site->sweep, error))
        return false;
    JoinInput input = {.present = site->has_config ? &site->present : NULL,
                       .current_only = request->current_only};
    list_push(&source->arena, &input.records, &site->record);
    dataset_join(&source->dataset, &site->sweep, &input);
    if (site->untried)
        list_push(&source->dataset.arena, &source->dataset.notices, site->untried);
    note_hidden_cases(&site->sweep, &site->record, request->stored_too, &source->arena,
                      &source->notices);
    return true;
}

/* Reads the folder once, and opens a site for each of its classes of machine. */
static bool add_sides(Source *source, const SourceRequest *request, NamedText given,
                      int *runs_before, MachineSides *sides, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Location location = request->location;
    location.path = given.value;
    Site *whole = new_site(source);
    Records parts = {0};
    bool ok = site_read(whole, location, *runs_before, &parts, error);
    *runs_before = whole->record.last_run_number;
    LIST_EACH (side, *sides)
        if (ok && string_equal(path_absolute(&arena, side->site->record.folder),
                               path_absolute(&arena, whole->record.folder)))
            ok = error_usage(error, "the same results are named twice: %s", whole->record.folder);
    LIST_EACH (part, parts) {
        Site *site = new_site(source);
        *site = (Site){.record = **part, .has_config = whole->has_config};
        ok = ok &&
             (site->has_config
                  ? location_load_config(&location, &site->sweep, error)
                  : location_load_stored_config(&location, &site->record, &site->sweep, error)) &&
             site_find_cases(site, request, error);
        list_push(&source->arena, sides,
                  (MachineSide){site, &site->record.runs.items[0]->machine, given.name});
    }
    return ok;
}

/* The first site is the first folder as a whole. Its sweep has no cases yet, and takes them all. */
static bool open_side_by_side(Source *source, const SourceRequest *request, Error *error) {
    MachineSides sides = {0};
    int runs_before = 0;
    LIST_EACH (given, request->side_by_side)
        if (!add_sides(source, request, *given, &runs_before, &sides, error))
            return false;
    Sweep *sweep = &source->sites.items[0]->sweep;
    LIST_EACH (side, sides)
        site_keep_own_units(side->site, source->sites.items[0], &source->notices);
    JoinInput input = {.current_only = request->current_only};
    if (!sides_gather(sweep, &sides, &input, &source->notices, error))
        return false;
    dataset_join(&source->dataset, sweep, &input);
    return true;
}

bool source_open(Source *source, const SourceRequest *request, Error *error) {
    *source = (Source){0};
    bool ok = (request->side_by_side.count ? open_side_by_side : open_one)(source, request, error);
    LIST_EACH (site, source->sites) {
        if ((*site)->has_config)
            add_notices(source, &(*site)->sweep.warnings);
        add_notices(source, &(*site)->record.notices);
    }
    if (!ok)
        return false;
    Site *first = source->sites.items[0];
    /* Of several sources, some are meant to be from before an edit. */
    if (!request->location.is_one_of_several)
        note_edited_config(source, first);
    source->results_folder = request->side_by_side.count > 1 ? NULL : first->record.folder;
    source->reports_folder = location_folder(&request->location, &first->sweep, "reports");
    return true;
}

void source_release(Source *source) {
    dataset_release(&source->dataset);
    LIST_EACH (site, source->sites) {
        record_release(&(*site)->record);
        sweep_release(&(*site)->sweep);
    }
    arena_release(&source->arena);
    *source = (Source){0};
}
