/* Which cases are alike but for their problem. */
#pragma once

#include "model/sweep.h"

/* Names the case's variant and its values on the tuning axes. */
Hash case_tuning_digest(const Sweep *sweep, const Case *sweep_case);
/* Names the case's family: the cases that differ from it only in the problem's size. */
Hash case_family(const Sweep *sweep, const Case *sweep_case);
