/* Placeholders such as {threads}. They are filled in one pass and without a shell, so nothing in a
 * value is interpreted. */
#ifndef CONFIG_TEMPLATE_H
#define CONFIG_TEMPLATE_H

#include "model/sweep.h"

typedef struct {
    uint32_t axes; /* as Variant.axes */
    bool build_dir;
} Mentions;

/* Adds what the template mentions. The error has the cause alone; the caller knows the place. */
bool template_check(const Sweep *sweep, const char *template, Mentions *mentions, Error *error);

/* What the placeholders stand for. */
typedef struct {
    const Sweep *sweep;
    const Case *sweep_case;
    const char *config_dir, *build_dir;
} Scope;

/* These take only templates that have passed template_check. */
void template_expand(Text *text, const char *template, const Scope *scope);
const char *template_string(Arena *arena, const char *template, const Scope *scope) NEVER_NULL;

#endif
