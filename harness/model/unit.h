/* Units of time, as configs name them and programs print them. */
#ifndef MODEL_UNIT_H
#define MODEL_UNIT_H

#include <stddef.h>

/* One unit is `seconds / per_second`. Both are whole, so that a conversion rounds only once. */
typedef struct {
    double seconds, per_second;
} TimeUnit;

extern const TimeUnit UNIT_SECOND;

/* The unit that these bytes spell, such as "ms", "µs", "sec" or "Minutes"; or NULL. */
const TimeUnit *time_unit_named(const char *name, size_t length);

static inline double time_unit_to_seconds(const TimeUnit *unit, double count) {
    return count * unit->seconds / unit->per_second;
}

#endif
