/* A pass over the text before cJSON reads it, because cJSON knows no comments, reports no causes
 * and keeps no positions. */
#ifndef CONFIG_JSON_SYNTAX_H
#define CONFIG_JSON_SYNTAX_H

#include "config/json/reader.h"

typedef LIST(Place) Places;

/* Checks the text, and blanks out its comments and trailing commas. Appends the place of every
 * value, in the order in which the values begin, to a list whose items the caller frees. */
bool syntax_make_strict(Reader *reader, const char *file, Text *text, Places *places);

#endif
