/* Reads the regular expressions of a config. */
#ifndef CONFIG_REGEXES_H
#define CONFIG_REGEXES_H

#include "config/json/settings.h"

ReadSetting read_regexes;          /* Regexes */
ReadSetting read_regex_with_group; /* Regex */

/* The placeholders in a regular expression, one after the other, as a template. */
const char *regex_placeholders(Arena *arena, const char *text);

#endif
