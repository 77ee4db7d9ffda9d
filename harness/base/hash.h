/* 64-bit xxHash digests, and an index from a digest to a pointer. */
#pragma once

#include "base/number.h"
#include "base/text.h"

#include <stdio.h>

typedef uint64_t Hash;

#define HASH_OF_NOTHING 0xef46db3751d8e999u /* what no bytes give */

/* Each folds one more item into `so_far` (0 to begin). Order and item boundaries matter. */
Hash hash_bytes(Hash so_far, const void *bytes, size_t length);
Hash hash_string(Hash so_far, const char *string); /* NULL differs from "" */
Hash hash_word(Hash so_far, uint64_t word);

bool hash_file(const char *path, Hash *hash, Error *error);
/* Adds the lines to a digest in which their order does not count. It begins as HASH_OF_NOTHING. */
Hash hash_lines_in_any_order(Hash so_far, FILE *lines);
/* Sixteen hexadecimal digits, and back. */
ShortText hash_text(Hash hash);
bool hash_parse(const char *text, Hash *hash);

/* Zeroed, it is empty. Values are never NULL. */
typedef struct {
    struct HashEntry *entries;
    size_t count, capacity;
} HashIndex;

void *hash_index_get(const HashIndex *index, Hash key);
void hash_index_set(HashIndex *index, Hash key, void *value);
/* For an index that serves as a set. Returns whether the key is new to it. */
bool hash_index_add(HashIndex *index, Hash key);
void hash_index_release(HashIndex *index);
