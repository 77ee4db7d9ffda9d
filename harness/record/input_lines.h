/* A list of inputs as JSON. Lists mostly name the same files, so a run numbers each file the first
 * time that it writes it, and a list is a few ranges of those numbers. */
#pragma once

#include "base/json.h"
#include "cases/inputs.h"

/* The numbers of one run's files, as it is written or read. Zeroed, it is empty. */
typedef struct {
    LIST(Input) inputs;
    HashIndex numbers, lists;
    Arena arena;
} InputTable;

cJSON *input_list_format(InputTable *table, const InputList *list) NEVER_NULL;
/* The list goes in the arena. Gives NULL if it is damaged, or needs a line that was. */
const InputList *input_list_parse(InputTable *table, const cJSON *object, Arena *arena);
void input_table_release(InputTable *table);
