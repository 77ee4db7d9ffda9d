/* The checksum and the sum that prove two variants computed the same array. */
#ifndef KERNELS_COMMON_CHECKSUM_H
#define KERNELS_COMMON_CHECKSUM_H

#include "common/isa.h"

enum element { ELEMENT_UINT16, ELEMENT_UINT32, ELEMENT_FLOAT, ELEMENT_DOUBLE };

/* Sets the result's `checksum` to the XXH3 64-bit hash of the array's bytes, and its `value` to
 * the sum of the elements. */
typedef void checksum_fn(const void *array, size_t count, enum element element,
                         struct kernel_result *result);
ISA_DECLARE(checksum_fn, checksum_array);

static inline void checksum_array(const void *array, size_t count, enum element element,
                                  struct kernel_result *result) {
    ISA_SELECT(isa_widest(), checksum_array)(array, count, element, result);
}

#endif
