/* Reads the text of a config into a validated sweep. Release the sweep whether or not these
 * succeed. */
#pragma once

#include "model/sweep.h"

typedef struct {
    const char *path; /* for messages, the default name and relative paths */
    /* Where the built-in variants are. NULL means that the text is a Sweep.standalone. */
    const char *kernels_dir;
    Strings overrides;    /* KEY=VALUE */
    bool fills_revisions; /* the commits between the listed revisions are taken too */
} ConfigOrigin;

bool config_load(Sweep *sweep, const ConfigOrigin *origin, Error *error);
bool config_parse(Sweep *sweep, const ConfigOrigin *origin, const char *text, size_t length,
                  Error *error);
/* A file that is gone, as on another machine, does not count as edited. */
bool config_file_is_edited(const ConfigFile *file);
/* Writes a Sweep.standalone as a file to run. The standard axes need no declarations there. */
void config_write(Text *out, const char *standalone, bool with_declarations);

/* Brings the variant's `reading_rules` and `placeholders` up to date with its rules. */
void variant_digest_rules(Arena *arena, Variant *variant);

/* Lists, for each workload, its name and the text of a config that has all its variants. */
bool catalogue_configs(Arena *arena, const char *kernels_dir, NamedTexts *configs, Error *error);
