/* Command lines as people type them at a shell. */
#pragma once

#include "base/text.h"

/* Gives the line's words, less their quotes. It is false for a line that takes a shell to carry
 * out: one with an operator, an expansion, an assignment or a first word that is no program. */
bool shell_line_split(Arena *arena, const char *line, Strings *words);
/* Whether a shell would do anything to this text but take it for one word. */
bool shell_alters(const char *text);
/* It is bash if there is one, since sh silently reads {1..5} or &> in another way. */
const char *shell_for_lines(Arena *arena);
/* The words that have that shell carry out the line. With bash, its pipes are checked. */
Strings shell_line_command(Arena *arena, const char *line);
