/* What footprint_inputs.c and footprint_folders.c share. */
#pragma once

#include "measure/footprint.h"

/* The sorting of one footprint. */
typedef struct {
    Footprint *footprint;
    const FootprintSetting *setting;
    Arena *arena;
    HashIndex written;               /* paths without links */
    HashIndex found_names;           /* the last names of the files that were there */
    HashIndex entered;               /* folders from which a glob may have taken a file */
    LIST(const TouchedFile *) links; /* see is_users_link */
    Strings built_links;             /* those of the setting, or that this build made */
    bool has_python, has_ccache, has_makefile, has_compiled;
    size_t cache_files;
    FootprintInputs result;
} Sorting;

bool sorting_is_written(const Sorting *sorting, const char *path);
bool sorting_is_own(const Sorting *sorting, const char *path);
bool sorting_passes_built_link(const Sorting *sorting, const char *path);
bool sorting_is_incidental(const Sorting *sorting, const char *path);
void sorting_add_input(Sorting *sorting, Input input);
bool sorting_was_listed(const Sorting *sorting, const char *path);
bool sorting_is_input(const Sorting *sorting, const TouchedFile *file);
/* Adds the listed folders, each with the kinds of name that would matter if they were new. */
void sort_folders(Sorting *sorting);
