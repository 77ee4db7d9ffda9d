/* Says what a dataset lacks or leaves out, so that a report hides nothing in silence. */
#ifndef RESULTS_NOTICES_H
#define RESULTS_NOTICES_H

#include "results/dataset.h"

void dataset_add_notices(Dataset *dataset);

#endif
