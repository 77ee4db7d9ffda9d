#include "common/isa.h"

const char *const ISA_NAMES[ISA_COUNT] = {"portable", "avx2", "avx512"};

enum isa isa_widest(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") ? ISA_AVX512 : ISA_AVX2;
#endif
    return ISA_PORTABLE;
}
