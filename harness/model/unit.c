#include "model/unit.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

typedef enum { COUNT, TIME, DATA, ENERGY, SHARE } Quantity;

typedef struct {
    /* Case matters in a symbol, since "M" is a million and "m" a minute. A word can have capitals
     * and a plural. Each list ends with NULL. */
    const char *symbols[4], *words[13];
    Factor size;
    Quantity quantity;
    bool per_second;
} Base;

static const Base bases[] = {
    {{"fs"}, {"femtosecond"}, {1, 1e15}, TIME, false},
    {{"ps"}, {"psec", "picosec", "picosecond"}, {1, 1e12}, TIME, false},
    {{"ns"}, {"nsec", "nano", "nanosec", "nanosecond", "nano-second"}, {1, 1e9}, TIME, false},
    /* The two micro signs are different characters. */
    {{"us", "\u00B5s", "\u03BCs"},
     {"usec", "\u00B5sec", "micro", "microsec", "microsecond", "micro-second"},
     {1, 1e6},
     TIME,
     false},
    {{"ms"}, {"msec", "milli", "millisec", "millisecond", "milli-second"}, {1, 1e3}, TIME, false},
    {{"s"}, {"sec", "second"}, {1, 1}, TIME, false},
    {{"m"}, {"min", "minute"}, {60, 1}, TIME, false},
    {{"h"}, {"hr", "hour"}, {3600, 1}, TIME, false},
    {{0}, {"day"}, {86400, 1}, TIME, false},
    {{"B"}, {"byte"}, {1, 1}, DATA, false},
    {{"Bps"}, {0}, {1, 1}, DATA, true},
    {{"b"}, {"bit"}, {1, 8}, DATA, false},
    {{"bps"}, {0}, {1, 8}, DATA, true},
    {{0}, {"flop"}, {1, 1}, COUNT, false},
    {{0}, {"op"}, {1, 1}, COUNT, false},
    {{"IPS"},
     {"hz", "iops", "ups", "lups", "flups", "cups", "teps", "fps", "qps", "rps", "tps", "pps"},
     {1, 1},
     COUNT,
     true},
    {{"J"}, {"joule"}, {1, 1}, ENERGY, false},
    {{"Wh"}, {"watt-hour"}, {3600, 1}, ENERGY, false},
    {{"W"}, {"watt"}, {1, 1}, ENERGY, true},
    {{"%"}, {"percent", "pct"}, {1, 100}, SHARE, false},
};

typedef struct {
    const char *symbols[4], *words[3];
    Factor size;
} Prefix;

static const Prefix prefixes[] = {
    {{"Ki", "ki"}, {"kibi"}, {0x1p10, 1}},
    {{"Mi"}, {"mebi"}, {0x1p20, 1}},
    {{"Gi"}, {"gibi"}, {0x1p30, 1}},
    {{"Ti"}, {"tebi"}, {0x1p40, 1}},
    {{"k", "K"}, {"kilo", "thousand"}, {1e3, 1}},
    {{"M"}, {"mega", "million"}, {1e6, 1}},
    {{"G", "g"}, {"giga", "billion"}, {1e9, 1}},
    {{"T"}, {"tera"}, {1e12, 1}},
    {{"P"}, {"peta"}, {1e15, 1}},
    {{"m"}, {"milli"}, {1, 1e3}},
    {{"u", "\u00B5", "\u03BC"}, {"micro"}, {1, 1e6}},
    {{"n"}, {"nano"}, {1, 1e9}},
};

enum { LONGEST_NAME = 63 };

/* A unit's name, taken apart: PREFIX NOUN / TIME / OTHER. */
typedef struct {
    char text[LONGEST_NAME + 1]; /* the name, cut into its parts */
    const char *noun;            /* "" if there is only a prefix, or "1" */
    const Base *base;            /* NULL if the noun is not known; its prefix is then a guess */
    Factor prefix;
    bool is_rate;
    Factor period;     /* the time that a rate is counted over */
    const char *other; /* what else it is divided by, or "" */
} Unit;

static bool same_word(const char *a, size_t a_length, const char *b, size_t b_length) {
    a_length -= a_length == b_length + 1 && tolower((unsigned char)a[b_length]) == 's';
    return a_length == b_length && strncasecmp(a, b, a_length) == 0;
}

/* Every word of a line can come here, so first letters are compared before the rest. */
static bool is_listed(const char *name, size_t length, const char *const *symbols,
                      const char *const *words) {
    for (; *symbols; symbols++)
        if (**symbols == *name && strncmp(name, *symbols, length) == 0 && !(*symbols)[length])
            return true;
    for (; *words; words++)
        if ((**words | ' ') == (*name | ' ') && same_word(name, length, *words, strlen(*words)))
            return true;
    return false;
}

static const Base *base_named(const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(bases); i++)
        if (is_listed(name, length, bases[i].symbols, bases[i].words))
            return &bases[i];
    return NULL;
}

static const Prefix *prefix_named(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (is_listed(name, length, prefixes[i].symbols, prefixes[i].words))
            return &prefixes[i];
    return NULL;
}

/* Without a known noun, only the common large prefixes are looked for: most words begin with one of
 * the others by chance. */
static bool may_lead_any_noun(const Prefix *prefix, const char *name, size_t length) {
    return prefix->size.per == 1 && (length > 1 || strchr("kKMG", *name));
}

static void split_prefix(Unit *unit) {
    const char *name = unit->text;
    unit->noun = name + string_equal(name, "1");
    unit->base = base_named(name);
    for (size_t length = 1; !unit->base && length <= MIN(strlen(name), strlen("thousands"));
         length++) {
        const Prefix *prefix = prefix_named(name, length);
        const Base *base = prefix ? base_named(name + length + (name[length] == ' ')) : NULL;
        if (!prefix || (base && (base->quantity == TIME || base->quantity == SHARE)))
            continue;
        bool alone = !name[length] && (unit->is_rate || (prefix->size.per == 1 && *name != 'g'));
        bool guessed = unit->noun == name && may_lead_any_noun(prefix, name, length);
        if (!base && !alone && !guessed)
            continue;
        /* There is no such thing as a millibyte: "mb" and "mflops" are written in lower case. */
        bool is_mega = base && base->quantity != ENERGY && length == 1 && *name == 'm';
        unit->prefix = is_mega ? (Factor){1e6, 1} : prefix->size;
        unit->noun = name + length + (name[length] == ' ');
        unit->base = base;
    }
}

/* The length of the "/" or " per " at `text`, if a word follows it; else 0. */
static size_t divider_length(const char *text) {
    static const char *const dividers[] = {"/", " / ", " per ", "_per_"};
    for (size_t i = 0; i < COUNT_OF(dividers); i++) {
        if (*text != *dividers[i])
            continue;
        size_t length = strlen(dividers[i]);
        if (strncasecmp(text, dividers[i], length) == 0 &&
            (isalpha((unsigned char)text[length]) || text[length] & 0x80))
            return length;
    }
    return 0;
}

/* Ends the part that begins at `part`, and returns the next one, or "". */
static char *cut_part(char *part) {
    while (*part && !divider_length(part))
        part++;
    char *next = part + divider_length(part);
    *part = '\0';
    return next;
}

static void parse(const char *name, Unit *unit) {
    *unit = (Unit){.prefix = FACTOR_ONE, .period = FACTOR_ONE, .other = ""};
    memcpy(unit->text, name, strnlen(name, LONGEST_NAME));
    for (char *part = cut_part(unit->text), *next; *part; part = next) {
        next = cut_part(part);
        const Base *base = base_named(part);
        if (base && base->quantity == TIME && !unit->is_rate) {
            unit->is_rate = true;
            unit->period = base->size;
        } else if (!*unit->other) {
            unit->other = part;
        }
    }
    split_prefix(unit);
    unit->is_rate = unit->is_rate || (unit->base && unit->base->per_second);
}

static Quantity quantity_of(const Unit *unit) {
    return unit->base ? unit->base->quantity : COUNT;
}

/* "GFLOPS" is a rate and "flops" may be a count, but programs print either for both. */
static bool may_be_rate(const Unit *unit) {
    return unit->is_rate || (unit->base && unit->base->quantity == COUNT &&
                             tolower((unsigned char)unit->noun[strlen(unit->noun) - 1]) == 's');
}

static bool same_noun(const char *a, const char *b) {
    return same_word(a, strlen(a), b, strlen(b)) || same_word(b, strlen(b), a, strlen(a));
}

static bool has_sure_prefix(const Unit *unit) {
    return unit->base || !*unit->noun || unit->noun == unit->text;
}

/* Sets the prefix that is left of `unit` without the noun that another name has. This mends a
 * guess, as "Mkeys" does for the k of "keys", and "cells" for the T of "Tcells". */
static bool take_prefix_before(Unit *unit, const char *noun) {
    for (size_t length = 0; *noun && length <= 1 && unit->text[length]; length++) {
        const Prefix *prefix = prefix_named(unit->text, length);
        if (same_noun(unit->text + length, noun) &&
            (!length || (prefix && prefix->size.per == 1))) {
            unit->prefix = length ? prefix->size : FACTOR_ONE;
            return true;
        }
    }
    return false;
}

/* Whether two counts can be converted. */
static bool reconcile_counts(Unit *a, Unit *b) {
    if (same_noun(a->noun, b->noun) || (a->base && a->base == b->base) ||
        take_prefix_before(a, b->noun) || take_prefix_before(b, a->noun))
        return true;
    if (same_noun(a->text, b->text)) { /* They differ only in capitals. */
        a->prefix = b->prefix;
        return true;
    }
    bool same_prefix = a->prefix.times == b->prefix.times && a->prefix.per == b->prefix.per;
    if (!*a->noun || !*b->noun)
        return same_prefix || (has_sure_prefix(a) && has_sure_prefix(b));
    /* One rate has many names, as "it/s" and "steps/s". */
    return same_prefix && may_be_rate(a) && may_be_rate(b);
}

/* Many programs print "Mb" for megabytes, so a lone b is bits only beside another name for bits.
 * In a name without capitals it is either. */
static bool reconcile_data(Unit *a, Unit *b) {
    Unit *lone = string_equal(a->noun, "b") ? a : string_equal(b->noun, "b") ? b : NULL;
    if (lone && islower((unsigned char)*lone->text))
        a->base = b->base = lone == a ? b->base : a->base;
    return !lone || (a->base && b->base && a->base->size.per == b->base->size.per);
}

/* A prefix alone counts what `to` does. Before a size in KiB it is binary, as `du -h` prints it. */
static void take_noun(Unit *from, const Unit *to) {
    if (!from->is_rate) {
        from->is_rate = to->is_rate;
        from->period = to->period;
    }
    if (quantity_of(to) == DATA || quantity_of(to) == ENERGY) {
        from->base = to->base;
        from->noun = to->noun;
    }
    const Prefix *binary = prefix_named((char[]){*from->text, 'i'}, 2);
    if (binary && to->noun == to->text + 2 && to->text[1] == 'i')
        from->prefix = binary->size;
}

static Factor size_of(const Unit *unit) {
    Factor size = factor_product(unit->prefix, unit->base ? unit->base->size : FACTOR_ONE);
    return factor_product(size, (Factor){unit->period.per, unit->period.times});
}

bool unit_factor(const char *from_name, const char *to_name, Factor *factor) {
    *factor = FACTOR_ONE;
    if (string_equal(from_name, to_name))
        return true;
    Unit from, to;
    parse(from_name, &from);
    parse(to_name, &to);
    if (!*from_name || !*to_name)
        return false;
    if (!*from.noun)
        take_noun(&from, &to);
    bool others_differ = *from.other && *to.other && !same_noun(from.other, to.other) &&
                         (unit_is_known(from.other) || unit_is_known(to.other));
    bool is_inverse = from.is_rate && to.is_rate && quantity_of(&to) == TIME &&
                      unit_is_rate(from_name) != unit_is_rate(to_name); /* "h/ns" and "ns/day" */
    if (quantity_of(&from) != quantity_of(&to) || others_differ || is_inverse ||
        (from.is_rate && !may_be_rate(&to)) || (to.is_rate && !may_be_rate(&from)) ||
        (quantity_of(&from) == COUNT && !reconcile_counts(&from, &to)) ||
        (quantity_of(&from) == DATA && !reconcile_data(&from, &to)))
        return false;
    Factor size = size_of(&to);
    *factor = factor_product(size_of(&from), (Factor){size.per, size.times});
    return true;
}

bool unit_convert(const char *from, const char *to, double *number) {
    Factor factor;
    bool converts = unit_factor(from, to, &factor);
    *number = factor_apply(factor, *number);
    return converts;
}

bool unit_is_known(const char *name) {
    Unit unit;
    parse(name, &unit);
    return unit.base || unit.is_rate || (!*unit.noun && unit.prefix.times > 1);
}

/* A metric in days or picoseconds is a simulated time, and stays in its own unit. */
bool unit_is_time(const char *name) {
    const Base *base = base_named(name);
    return base && base->quantity == TIME && base->size.times <= 3600 && base->size.per <= 1e9;
}

bool unit_is_rate(const char *name) {
    Unit unit;
    parse(name, &unit);
    if (quantity_of(&unit) == TIME) /* "ns/day" is progress, and "hour/ns" is its cost. */
        return unit.is_rate && factor_apply(size_of(&unit), 1) < 1;
    /* Less power is better, and so is a smaller count of "ops". */
    return quantity_of(&unit) != ENERGY && may_be_rate(&unit) &&
           (unit.is_rate || !islower((unsigned char)*name) || unit.prefix.times > 1);
}

/* "B/cycle" is no size, and more of it may well be better. */
bool unit_has_direction(const char *name) {
    Unit unit;
    parse(name, &unit);
    Quantity quantity = quantity_of(&unit);
    return quantity == TIME || quantity == ENERGY || (quantity == DATA && !*unit.other) ||
           unit_is_rate(name);
}

bool unit_is_amount(const char *name) {
    Unit unit;
    parse(name, &unit);
    Quantity quantity = quantity_of(&unit);
    return quantity == ENERGY || quantity == SHARE ||
           (quantity == DATA && !unit.is_rate && !*unit.other);
}

static bool names_steps(const char *noun) {
    static const char *const none[] = {NULL}, *const words[] = {
                                                  "step",      "timestep",   "time-step",
                                                  "time step", "iteration",  "iter",
                                                  "it",        "frame",      "fps",
                                                  "sweep",     "generation", "epoch",
                                                  "round",     "run",        "cycle",
                                                  "solve",     NULL};
    return is_listed(noun, strlen(noun), none, words);
}

bool unit_counts_steps(const char *name) {
    Unit unit;
    parse(name, &unit);
    if (unit.is_rate)
        return quantity_of(&unit) == TIME || (names_steps(unit.noun) && !*unit.other);
    /* "us/step/atom" is per atom, as "us/atom/step" is. */
    const char *last = name + strlen(name) - strlen(unit.other);
    return names_steps(unit.other) && string_equal(last, unit.other);
}

bool unit_is_per_something(const char *name) {
    Unit unit;
    parse(name, &unit);
    return *unit.other;
}

bool unit_is_prefix(const char *name) {
    Unit unit;
    parse(name, &unit);
    return !*unit.noun && !unit.is_rate && unit.prefix.times > 1;
}

/* The length of the letter, the hyphen within a word or the divider at `at`, or 0. */
static size_t name_part_length(const char *text, const char *at) {
    if (string_starts_with(at, "\u00B5") || string_starts_with(at, "\u03BC"))
        return 2;
    bool is_hyphen = *at == '-' && at > text && isalpha((unsigned char)at[1]);
    return isalpha((unsigned char)*at) || is_hyphen ? 1 : divider_length(at);
}

size_t unit_name_length(const char *text) {
    if (*text == '%')
        return 1;
    const char *at = text;
    for (size_t length; (length = name_part_length(text, at));)
        at += length;
    return (size_t)(at - text);
}
