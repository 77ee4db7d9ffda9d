/* Results in other tools' formats. Only cases that are ok are exported. */
#pragma once

#include "analysis/analysis.h"
#include "base/json.h"

/* An export is written as it is made, so its length costs no memory. */
typedef struct {
    int (*write)(const Text *text); /* returns 0, or a status that ends the writing */
    Arena *arena;                   /* for the notices */
    int status;
    Text pending;
    size_t rows;     /* of the document's one long array, so far */
    Strings notices; /* what had to be left out */
} Export;

typedef void Exporter(Export *export, const Analysis *analysis);

Exporter export_hyperfine, export_gbench, export_github, export_extrap, export_best, export_header,
    export_config;

/* Adds a row to the array that the caller has opened, and deletes the row. */
void export_add_row(Export *export, cJSON *row);
/* Writes the pending text, once there is enough for a write. */
void export_flush(Export *export);
/* Writes the rest, and returns the status. */
int export_finish(Export *export);
