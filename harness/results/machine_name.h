/* What a report calls a machine. */
#pragma once

#include "model/sample.h"

/* The CPU's model without trademarks and clock rate, and with `with_gpu` the GPU's if it has one:
 * "Xeon Gold 6126 + Tesla V100". */
const char *machine_name(Arena *arena, const Machine *machine, bool with_gpu);
bool sweep_uses_gpu(const Sweep *sweep);
/* The position of the axis that names the machine, or -1 unless machines are side by side. */
int sweep_machine_axis(const Sweep *sweep);

/* It is "machine", unless an axis or a metric of the user's has that name. */
const char *machine_column_name(const Sweep *sweep);
/* The column's text for a case that ran on `machine`, which is NULL if it has not run. */
const char *machine_column_text(Arena *arena, const Sweep *sweep, const Case *sweep_case,
                                const Machine *machine);
