/* A variant's `build` command: untimed, and run once for each distinct build. */
#ifndef MEASURE_BUILD_H
#define MEASURE_BUILD_H

#include "measure/runner.h"

typedef struct {
    const char *reason;
    Output output;
} BuildFailure;

bool build_is_needed(const Runner *runner, const Recipe *recipe);
/* Builds unless that is done. `*failure` is NULL if the build is there to use. */
bool build_ensure(Runner *runner, const Recipe *recipe, double timeout_s,
                  const BuildFailure **failure, Error *error);

#endif
