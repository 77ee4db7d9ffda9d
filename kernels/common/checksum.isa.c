#include "common/checksum.h"

/* Inlined, xxHash uses the vectors of the instruction set that this copy is compiled for. */
#define XXH_INLINE_ALL
#include <xxhash.h>

/* A piece is summed while hashing has left it in the first-level cache. */
#define PIECE_ELEMENTS 4096

static double sum_uint16(const uint16_t *values, size_t count) {
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static double sum_uint32(const uint32_t *values, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return (double)sum;
}

/* Interleaved partial sums vectorise, and fix the order of the additions on every CPU. */
static double sum_float(const float *values, size_t count) {
    enum { PARTS = 32 };
    double parts[PARTS] = {0};
    size_t whole = count - count % PARTS;
    for (size_t i = 0; i < whole; i += PARTS)
        for (size_t part = 0; part < PARTS; part++)
            parts[part] += (double)values[i + part];

    double sum = 0;
    for (size_t i = whole; i < count; i++)
        sum += (double)values[i];
    for (size_t part = 0; part < PARTS; part++)
        sum += parts[part];
    return sum;
}

static double sum_double(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

static double sum_piece(const void *piece, size_t count, enum element element) {
    if (element == ELEMENT_UINT16)
        return sum_uint16(piece, count);
    if (element == ELEMENT_UINT32)
        return sum_uint32(piece, count);
    return element == ELEMENT_FLOAT ? sum_float(piece, count) : sum_double(piece, count);
}

void ISA_NAME(checksum_array)(const void *array, size_t count, enum element element,
                              struct kernel_result *result) {
    static const size_t ELEMENT_BYTES[] = {
        [ELEMENT_UINT16] = 2, [ELEMENT_UINT32] = 4, [ELEMENT_FLOAT] = 4, [ELEMENT_DOUBLE] = 8};
    size_t element_bytes = ELEMENT_BYTES[element];
    XXH3_state_t hash = {0};
    XXH3_64bits_reset(&hash);
    result->value = 0;
    for (size_t first = 0; first < count; first += PIECE_ELEMENTS) {
        const char *piece = (const char *)array + first * element_bytes;
        size_t length = count - first < PIECE_ELEMENTS ? count - first : PIECE_ELEMENTS;
        XXH3_64bits_update(&hash, piece, length * element_bytes);
        result->value += sum_piece(piece, length, element);
    }
    result->checksum = XXH3_64bits_digest(&hash);
    result->has_answer = true;
}
