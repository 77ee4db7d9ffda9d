/* Placeholders such as {threads}. They are filled in one pass and without a shell, so nothing in a
 * value is interpreted. */
#pragma once

#include "model/sweep.h"

/* {source_dir} is this folder of {build_dir}. */
#define SOURCE_FOLDER "source"

typedef enum {
    PART_WHOLE,
    PART_X,
    PART_Y,
    PART_LINKED,
    PART_CONFIG_DIR,
    PART_BUILD_DIR,
    PART_SOURCE_DIR
} Part;

/* What the name of a placeholder stands for. */
typedef struct {
    int axis; /* -1 for the folders */
    Part part;
    const char *member; /* the name of the linked value */
} Placeholder;

bool placeholder_find(const Sweep *sweep, const char *name, size_t length, Placeholder *found);
/* The names of all placeholders but the folders. */
Strings placeholder_names(Arena *arena, const Sweep *sweep);
/* Takes a placeholder of an axis that the case has. */
Scalar placeholder_value(const Placeholder *placeholder, const Case *sweep_case);

typedef struct {
    uint32_t axes;     /* as Variant.axes */
    uint32_t beyond_x; /* those of them that are named other than by a pair's x */
    bool build_dir, source_dir;
} Mentions;

/* Adds what the template mentions. The error has the cause alone; the caller knows the place. */
bool template_check(const Sweep *sweep, const char *template, Mentions *mentions, Error *error);

/* Whether it names {build_dir} or {source_dir}, which do not exist before the build. */
bool template_names_build(const char *template);

/* What the placeholders stand for. */
typedef struct {
    const Sweep *sweep;
    const Case *sweep_case;
    const char *config_dir, *build_dir;
} Scope;

/* These take only templates that have passed template_check. */
void template_expand(Text *text, const char *template, const Scope *scope);
const char *template_string(Arena *arena, const char *template, const Scope *scope) NEVER_NULL;
