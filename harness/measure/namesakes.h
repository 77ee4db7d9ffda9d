/* A file of the user's may be used in place of one of the same name that was made for the case.
 * Every case would then time the same program or the same input. */
#pragma once

#include "measure/watch.h"

/* Advice if the traced case did that, or NULL. */
const char *namesake_mistake(Arena *arena, const InputWatch *watch, const Tracing *tracing);
