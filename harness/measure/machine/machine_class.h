/* Keeps a machine in the class that its record has it in.
 *
 * A class is first a hash of the models of the CPU and the GPU. But the same machine does not
 * always give the same names: NVML fails between a driver's upgrade and the reboot.
 * A new class would have everything measured again, so
 * the host takes the class of the newest run that was made on a machine like it. */
#ifndef MEASURE_MACHINE_MACHINE_CLASS_H
#define MEASURE_MACHINE_MACHINE_CLASS_H

#include "measure/machine/host.h"
#include "record/record.h"

void host_recall_class(Host *host, const Record *record);

#endif
