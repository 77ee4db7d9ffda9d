/* One source, several instruction sets.
 *
 * The build compiles each *.isa.c file once for every instruction set of the target. Such a file
 * defines its functions as ISA_NAME(function); its header declares all the copies with
 * ISA_DECLARE, and callers pick one at run time with ISA_SELECT. */
#ifndef KERNELS_COMMON_ISA_H
#define KERNELS_COMMON_ISA_H

#include "kernel.h"

/* Instruction sets, from the narrowest to the widest. */
enum isa { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_COUNT };

#ifndef ISA_SUFFIX
#define ISA_SUFFIX portable
#endif
#define ISA_PASTE(name, suffix) name##_##suffix
#define ISA_EXPAND(name, suffix) ISA_PASTE(name, suffix)
#define ISA_NAME(name) ISA_EXPAND(name, ISA_SUFFIX)

#define ISA_DECLARE(type, name) type name##_portable, name##_avx2, name##_avx512

#ifdef __x86_64__
#define ISA_SELECT(isa, name)                                                                      \
    ((isa) == ISA_AVX512 ? name##_avx512 : (isa) == ISA_AVX2 ? name##_avx2 : name##_portable)
#else
#define ISA_SELECT(isa, name) ((void)(isa), name##_portable)
#endif

/* The widest instruction set that this CPU and its operating system support. */
enum isa isa_widest(void);

/* --isa, which exits with KERNEL_EXIT_CANNOT_RUN if it names one that this CPU lacks. */
extern const struct kernel_option ISA_OPTIONS[];

/* The instruction set that --isa named, or else the widest. */
enum isa isa_chosen(void);

#endif
