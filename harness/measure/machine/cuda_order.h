/* Asks the CUDA driver which card it would give to a program. CUDA puts what it takes for the
 * fastest card first, by a rule that is not published, whereas NVML goes by the bus. */
#ifndef MEASURE_MACHINE_CUDA_ORDER_H
#define MEASURE_MACHINE_CUDA_ORDER_H

#include "base/number.h"

/* The PCI bus id of device 0 under CUDA's default order, with CUDA_VISIBLE_DEVICES set to `index`.
 * It is empty if the driver cannot say. */
ShortText cuda_bus_id(const char *index);

#endif
