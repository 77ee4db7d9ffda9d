/* The process's launches and time by the kernel's name. The caller keeps threads apart. */
#pragma once

#include "tracer_file.h"

/* False if there was no memory. */
bool kernel_totals_add(const char *symbol, int64_t ns);
void kernel_totals_clear(void);
/* Fills an empty list with the kernels that took longest, under the names that their source has.
 * It loads the C++ library, which could displace the program's own, so it is for the exit only. */
void kernel_totals_list_top(GpuKernelTotal top[GPU_TOP_KERNELS]);
