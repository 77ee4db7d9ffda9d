/* The pass before cJSON, which knows no comments, reports no causes and keeps no positions. */
#ifndef CONFIG_SYNTAX_H
#define CONFIG_SYNTAX_H

#include "config/document.h"

/* Checks the text, blanks out comments and trailing commas in place, and appends to the reader the
 * place of every value in the order that the values begin. */
bool syntax_make_strict(Reader *reader, const char *file, Text *text);

#endif
