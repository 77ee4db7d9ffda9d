#include "results/source.h"

#include "record/samples.h"
#include "results/join.h"
#include "results/side_by_side.h"
#include "results/stored_cases.h"

static Site *new_site(Source *source) {
    Site *site = arena_new(&source->arena, Site);
    list_push(&source->arena, &source->sites, site);
    return site;
}

static void add_notices(Source *source, const Strings *notices) {
    LIST_EACH (notice, *notices)
        strings_add_once(&source->arena, &source->notices, *notice);
}

static bool open_one(Source *source, const SourceRequest *request, Error *error) {
    Site *site = new_site(source);
    if (!site_read(site, &request->location, NULL, 0, error) ||
        !site_find_cases(site, request->stored_too, request->find_programs, error) ||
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

static bool is_first_of_its_class(const Record *record, Run *const *run) {
    for (Run *const *earlier = record->runs.items; earlier < run; earlier++)
        if ((*earlier)->machine.class_hash == (*run)->machine.class_hash)
            return false;
    return true;
}

/* Reads the whole folder to learn its classes of machine, and then opens a site for each. */
static bool add_sides(Source *source, const SourceRequest *request, NamedText given,
                      int *runs_before, MachineSides *sides, Error *error) {
    Location location = request->location;
    location.path = given.value;
    Site *whole = new_site(source);
    if (!site_read(whole, &location, NULL, 0, error))
        return false;
    LIST_EACH (run, whole->record.runs) {
        if (!is_first_of_its_class(&whole->record, run))
            continue;
        MachineSide side = {
            .site = new_site(source), .machine = &(*run)->machine, .given_name = given.name};
        if (!site_read(side.site, &location, side.machine, *runs_before, error) ||
            !site_find_cases(side.site, request->stored_too, request->find_programs, error))
            return false;
        list_push(&source->arena, sides, side);
    }
    *runs_before += whole->record.last_run_number;
    return true;
}

/* The first site is the first folder as a whole. Its sweep has no cases yet, and takes them all. */
static bool open_side_by_side(Source *source, const SourceRequest *request, Error *error) {
    MachineSides sides = {0};
    int runs_before = 0;
    LIST_EACH (given, request->side_by_side)
        if (!add_sides(source, request, *given, &runs_before, &sides, error))
            return false;
    Sweep *sweep = &source->sites.items[0]->sweep;
    JoinInput input = {.current_only = request->current_only};
    Strings left_out = {0};
    if (!sides_gather(sweep, &sides, &input, &left_out, error))
        return false;
    add_notices(source, &left_out);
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
    source->results_folder = request->side_by_side.count > 1 ? NULL : first->record.folder;
    source->reports_folder = location_folder(&request->location, &first->sweep, "reports");
    return true;
}

void source_release(Source *source) {
    dataset_release(&source->dataset);
    LIST_EACH (site, source->sites)
        site_release(*site);
    arena_release(&source->arena);
    *source = (Source){0};
}
