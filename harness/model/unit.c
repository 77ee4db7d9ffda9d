#include "model/unit.h"

#include "base/memory.h"

#include <string.h>
#include <strings.h>

const TimeUnit UNIT_SECOND = {1, 1};
static const TimeUnit HOUR = {3600, 1}, MINUTE = {60, 1}, MILLISECOND = {1, 1e3},
                      MICROSECOND = {1, 1e6}, NANOSECOND = {1, 1e9};

typedef struct {
    const char *name;
    const TimeUnit *unit;
} Spelling;

/* Their case matters, since "M" is a million and "MS" could be anything. The two micro signs are
 * different characters. */
static const Spelling symbols[] = {{"h", &HOUR},
                                   {"m", &MINUTE},
                                   {"s", &UNIT_SECOND},
                                   {"ms", &MILLISECOND},
                                   {"us", &MICROSECOND},
                                   {"\u00B5s", &MICROSECOND},
                                   {"\u03BCs", &MICROSECOND},
                                   {"ns", &NANOSECOND}};

/* These can have capitals and a plural. */
static const Spelling words[] = {{"hr", &HOUR},
                                 {"hour", &HOUR},
                                 {"min", &MINUTE},
                                 {"minute", &MINUTE},
                                 {"sec", &UNIT_SECOND},
                                 {"second", &UNIT_SECOND},
                                 {"msec", &MILLISECOND},
                                 {"milli", &MILLISECOND},
                                 {"millisec", &MILLISECOND},
                                 {"millisecond", &MILLISECOND},
                                 {"usec", &MICROSECOND},
                                 {"\u00B5sec", &MICROSECOND},
                                 {"micro", &MICROSECOND},
                                 {"microsec", &MICROSECOND},
                                 {"microsecond", &MICROSECOND},
                                 {"nsec", &NANOSECOND},
                                 {"nano", &NANOSECOND},
                                 {"nanosec", &NANOSECOND},
                                 {"nanosecond", &NANOSECOND}};

const TimeUnit *time_unit_named(const char *name, size_t length) {
    if (!length)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (strlen(symbols[i].name) == length && strncmp(name, symbols[i].name, length) == 0)
            return symbols[i].unit;
    length -= length && (name[length - 1] == 's' || name[length - 1] == 'S');
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strlen(words[i].name) == length && strncasecmp(name, words[i].name, length) == 0)
            return words[i].unit;
    return NULL;
}
