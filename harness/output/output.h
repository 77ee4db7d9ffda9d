/* What a process printed, and the files that it left. */
#pragma once

#include "model/sample.h"

/* The files in the working folder that one glob matched, joined in order of name. */
typedef struct {
    const char *glob;
    const char *text; /* NULL if they were only hashed */
    const char *hash; /* NULL if nothing matched */
} OutputFile;

/* All text is valid UTF-8, so it may differ from the bytes that were written. Hashes are of the
 * bytes, whole. */
typedef struct {
    const char *out, *err;
    /* NULL where the hash of the text is the same, or the text is all that was kept. */
    const char *out_hash, *err_hash;
    LIST(OutputFile) files;
    bool cut; /* the middle of some text is missing */
} Output;

const OutputFile *output_file(const Output *output, const char *glob);
/* Whether the output holds all that the variant's rules look at. */
bool output_suffices(const Output *output, const Variant *variant);
/* Everything in it under headings, for a person to read. */
void output_describe(Text *text, const Output *output);

/* Appends `size` bytes of an open file as valid UTF-8, and returns whether that was all of them. Of
 * more than two parts it keeps the first and the last, which `is_ring` says is stored as a ring
 * after the first. The lines at the cut are dropped, since half a number would read as another. */
bool text_add_both_ends(Text *text, int fd, uint64_t size, uint64_t part, bool is_ring);
