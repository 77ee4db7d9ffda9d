/* Python trusts a .pyc while its source has the same size and the same date in whole seconds. Cases
 * take turns faster than that, so one that rewrites a module could run another case's version. */
#pragma once

#include "measure/watch.h"

/* Removes each .pyc that is older than a module which the case's build, "files" or "prepare" wrote.
 * One that came after `prepared_s`, when "prepare" began, is kept. `footprint` may be NULL. */
void bytecode_drop_outdated(InputWatch *watch, const Case *sweep_case, const Recipe *recipe,
                            const Footprint *footprint, double prepared_s);
