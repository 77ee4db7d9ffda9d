/* Runs a variant's `build` command. It is not timed, and each distinct build is made once. */
#ifndef MEASURE_BUILD_H
#define MEASURE_BUILD_H

#include "measure/runner.h"

bool build_is_needed(const Runner *runner, const Recipe *recipe);
/* Builds unless the build exists, or has already failed in this run. `*failure` is NULL if the
 * build is there to use. */
bool build_ensure(Runner *runner, const Recipe *recipe, double timeout_s,
                  const HelperResult **failure, Error *error);

#endif
