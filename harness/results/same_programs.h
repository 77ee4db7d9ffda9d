/* Finds builds that were asked for different programs and gave the same bytes. */
#pragma once

#include "results/dataset.h"

void flag_same_programs(Dataset *dataset);
