/* Flags the cases whose ratio to their baseline deserves less trust than their own times do. */
#ifndef RESULTS_RATIO_FLAGS_H
#define RESULTS_RATIO_FLAGS_H

#include "results/dataset.h"

/* The dataset's baselines, statuses and runs must be settled. */
void dataset_flag_ratios(Dataset *dataset);

#endif
