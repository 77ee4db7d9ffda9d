/* Chooses the unit among the words beside a number, and converts from it. Where a unit may or may
 * not be this number's, the config's unit holds, and the number is ambiguous if the two differ. */
#include "output/unit_word.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool is_one(Factor factor) {
    return factor.times == factor.per;
}

static bool is_hours(const Word *word) {
    Factor factor;
    return word->bond >= BOND_LIKELY && unit_factor(word->name, "h", &factor) && is_one(factor);
}

/* Whether the line gives "h:mm" as the clock's form, and not "h:mm:ss". */
static bool names_hours_and_minutes(const char *line) {
    const char *form = strcasestr(line, "h:mm");
    return form && form[strlen("h:mm")] != ':';
}

/* The unit of a form that is itself a time. A clock of two parts ends in seconds, unless the line
 * says that it begins with hours. */
static Word unit_of_form(const NumberSite *site, const Numeral *numeral) {
    Word seconds = {"s", numeral->end, .bond = BOND_SURE};
    size_t length = (size_t)(numeral->end - numeral->start);
    if (numeral->joint != ':' ||
        memchr(numeral->start, ':', length) != memrchr(numeral->start, ':', length))
        return seconds;
    Word after = unit_find_after(site, numeral, numeral->end),
         heading = unit_find_heading(site, numeral->start);
    if (after.bond != BOND_NONE)
        return is_hours(&after) ? (Word){"min", after.end, .bond = BOND_SURE} : seconds;
    return is_hours(&heading) || names_hours_and_minutes(site->line)
               ? (Word){"min", numeral->end, .bond = BOND_SURE}
               : seconds;
}

/* The "kB" of /proc and the "kbytes" of GNU time are KiB, and a config in binary units says so. */
static bool means_kibibytes(const NumberSite *site, const char *name) {
    Factor factor;
    return string_ends_with(site->unit, "iB") && unit_factor(name, "kB", &factor) && is_one(factor);
}

/* A number without a unit of its own takes only the prefix, of "19.0k" or "1.2G/s". */
static bool find_factor(const NumberSite *site, const char *name, Factor *factor) {
    if (unit_factor(means_kibibytes(site, name) ? "KiB" : name, site->unit, factor))
        return true;
    bool only_prefix =
        unit_is_prefix(name) || (is_among(*name, "kKMGT") && name[1 + (name[1] == 'i')] == '/');
    return only_prefix && (!*site->unit || site->scale) &&
           unit_factor(name, strchr(name, '/') ? "1/s" : "1", factor);
}

/* A unit of the config's that is not known may be another name for the printed one, and a scale
 * may turn any unit into another. */
static bool must_convert(const NumberSite *site, const Word *word) {
    if (word->bond != BOND_SURE || !*site->unit)
        return false;
    if (site->scale)
        return site->is_time && *word->name == '%';
    return unit_is_known(site->unit) || unit_is_prefix(word->name);
}

/* A prefix that stands alone multiplies the unit after it, or else the heading's. If there is
 * neither, it is returned as the unit. */
static Word find_unit(const NumberSite *site, const Numeral *numeral, Factor *prefix,
                      const char **end) {
    Word after = numeral->in_seconds ? unit_of_form(site, numeral)
                                     : unit_find_after(site, numeral, numeral->end);
    *end = after.bond == BOND_SURE ? after.end : numeral->end;
    if (after.bond == BOND_NONE)
        return unit_find_further_off(site, numeral);
    if (after.bond != BOND_SURE || !unit_is_prefix(after.name))
        return after;
    Word unit = unit_find_after(site, numeral, after.end);
    if (unit.bond == BOND_SURE)
        *end = unit.end;
    else
        unit = unit_find_heading(site, numeral->start);
    if (unit.bond != BOND_SURE && !(unit.bond == BOND_LIKELY && site_converts(site, unit.name)))
        return after;
    unit_factor(after.name, "1", prefix);
    return unit;
}

/* Whoever wrote the unit into the pattern has seen it, and has chosen the config's all the same. */
static bool pattern_spells(const NumberSite *site, const char *name) {
    return strstr(site->pattern, string_equal(name, "s") ? "(s" : name) != NULL;
}

bool printed_unit_read(const NumberSite *site, const Numeral *numeral, PrintedNumber *number,
                       const char **end, Error *error) {
    Factor factor;
    Word unit = find_unit(site, numeral, &number->factor, end);
    if (unit.bond == BOND_NONE)
        return true;
    if (!find_factor(site, unit.name, &factor)) {
        if (!*site->unit && unit.bond >= BOND_LIKELY)
            snprintf(number->unit, sizeof number->unit, "%s", unit.name);
        return !must_convert(site, &unit) ||
               error_usage(error, "is printed in %s, which does not convert to %s", unit.name,
                           site->unit);
    }
    Factor whole = factor_product(number->factor, factor);
    bool left_to_scale = site->scale_may_convert && !unit_is_prefix(unit.name);
    if (site->scale_may_convert && fabs(factor_apply(whole, 1) / site->scale - 1) < 1e-9)
        number->factor = FACTOR_ONE;
    else if (unit.bond != BOND_DOUBTFUL && !left_to_scale)
        number->factor = whole;
    else if (!is_one(factor) &&
             ((left_to_scale && site->is_time) || !pattern_spells(site, unit.name)))
        number->ambiguous = true;
    return true;
}
