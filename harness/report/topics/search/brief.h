/* The few lines that `tune` prints for each variant and problem. */
#ifndef REPORT_TOPICS_SEARCH_BRIEF_H
#define REPORT_TOPICS_SEARCH_BRIEF_H

#include "results/dataset.h"

/* `only` names the variants to show, or is empty for all. Returns whether each has a best tuning
 * or cannot run on this machine. */
bool search_brief_write(Text *out, const Dataset *dataset, const Strings *only);

#endif
