#include "base/hash.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct HashEntry {
    Hash key;
    void *value;
} HashEntry;

Hash hash_bytes(Hash so_far, const void *bytes, size_t length) {
    return XXH64(bytes, length, so_far);
}

Hash hash_string(Hash so_far, const char *string) {
    return hash_bytes(so_far, string ? string : "", string ? strlen(string) + 1 : 0);
}

Hash hash_word(Hash so_far, uint64_t word) {
    word = htole64(word);
    return hash_bytes(so_far, &word, sizeof word);
}

bool hash_file(const char *path, Hash *hash, Error *error) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_errno(error, "cannot read %s", path);
    XXH64_state_t *state = XXH64_createState();
    XXH64_reset(state, 0);
    bool ok = true;
    char chunk[65536];
    for (ssize_t got; ok && (got = read(fd, chunk, sizeof chunk)) != 0;) {
        if (got > 0)
            XXH64_update(state, chunk, (size_t)got);
        else if (errno != EINTR)
            ok = error_errno(error, "cannot read %s", path);
    }
    *hash = XXH64_digest(state);
    XXH64_freeState(state);
    close(fd);
    return ok;
}

Hash hash_lines_in_any_order(Hash so_far, FILE *lines) {
    char *line = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getline(&line, &room, lines)) > 0;)
        so_far += hash_bytes(0, line, (size_t)length - (line[length - 1] == '\n'));
    free(line);
    return so_far;
}

ShortText hash_text(Hash hash) {
    ShortText text;
    snprintf(text.string, sizeof text.string, "%016" PRIx64, hash);
    return text;
}

bool hash_parse(const char *text, Hash *hash) {
    if (!text || strspn(text, "0123456789abcdef") != 16 || text[16])
        return false;
    *hash = strtoull(text, NULL, 16);
    return true;
}

/* Keys are digests already, so their low bits serve as the slot. */
static HashEntry *find_entry(const HashIndex *index, Hash key) {
    size_t slot = key & (index->capacity - 1);
    while (index->entries[slot].value && index->entries[slot].key != key)
        slot = (slot + 1) & (index->capacity - 1);
    return &index->entries[slot];
}

void *hash_index_get(const HashIndex *index, Hash key) {
    return index->entries ? find_entry(index, key)->value : NULL;
}

void hash_index_set(HashIndex *index, Hash key, void *value) {
    if (2 * index->count >= index->capacity) {
        HashIndex larger = {.count = index->count,
                            .capacity = index->capacity ? 2 * index->capacity : 16};
        larger.entries = memory_zeroed(larger.capacity, sizeof *larger.entries);
        for (size_t i = 0; i < index->capacity; i++)
            if (index->entries[i].value)
                *find_entry(&larger, index->entries[i].key) = index->entries[i];
        free(index->entries);
        *index = larger;
    }
    HashEntry *entry = find_entry(index, key);
    index->count += !entry->value;
    *entry = (HashEntry){key, value};
}

bool hash_index_add(HashIndex *index, Hash key) {
    static char present;
    if (hash_index_get(index, key))
        return false;
    hash_index_set(index, key, &present);
    return true;
}

void hash_index_release(HashIndex *index) {
    free(index->entries);
    *index = (HashIndex){0};
}
