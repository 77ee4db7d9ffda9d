#include "common/isa.h"

#include "common/parse.h"

static const char *const ISA_NAMES[ISA_COUNT] = {"portable", "avx2", "avx512"};

static enum isa named_isa = ISA_COUNT;

enum isa isa_widest(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") ? ISA_AVX512 : ISA_AVX2;
#endif
    return ISA_PORTABLE;
}

static void set_isa(const char *name, const char *text) {
    named_isa = (enum isa)parse_choice(name, text, ISA_NAMES, ISA_COUNT);
    if (named_isa > isa_widest())
        kernel_fail(KERNEL_EXIT_CANNOT_RUN, "%s: this CPU has no %s", name, text);
}

const struct kernel_option ISA_OPTIONS[] = {
    {.name = "--isa",
     .parse = set_isa,
     .placeholder = "NAME",
     .help = "avx512, avx2 or portable (default: the widest here)"},
    {0},
};

enum isa isa_chosen(void) {
    return named_isa == ISA_COUNT ? isa_widest() : named_isa;
}
