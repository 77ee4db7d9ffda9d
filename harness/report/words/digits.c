#include "report/words/digits.h"

#include "base/text.h"

#include <stdio.h>

enum { FEWEST_DIGITS = 2, DIGITS_WITHOUT_INTERVAL = 3, MOST_DIGITS = 4, MOST_DECIMALS = 12 };

static int magnitude(double number) {
    return number == 0 || !isfinite(number) ? 0 : (int)floor(log10(fabs(number)));
}

static int decimals_for_digits(double number, int digits) {
    return digits - 1 - magnitude(number);
}

/* The last digit is the first of the interval's half-width, or its second if the first is 1 or 2,
 * where rounding to one would change the width by much. */
static int justified_decimals(Estimate estimate) {
    int fewest = decimals_for_digits(estimate.value, FEWEST_DIGITS);
    int most = decimals_for_digits(estimate.value, MOST_DIGITS);
    double half_width = (estimate.hi - estimate.lo) / 2;
    if (!estimate_has_interval(estimate))
        return decimals_for_digits(estimate.value, DIGITS_WITHOUT_INTERVAL);
    if (!(half_width > 0))
        return estimate.value < 10 ? most - 1 : most;
    int decimals = -magnitude(half_width / 3);
    return decimals < fewest ? fewest : decimals > most ? most : decimals;
}

/* This is done by hand, because printf's %f would take most of the time of a large table. */
static ShortText fixed_text(long long units, int decimals) {
    char reversed[32];
    int count = 0, length = 0;
    for (int zeros = decimals; units && zeros < 0; zeros++)
        reversed[count++] = '0';
    for (long long rest = llabs(units); rest || count <= decimals || !count; rest /= 10)
        reversed[count++] = (char)('0' + rest % 10);
    ShortText text = {""};
    if (units < 0)
        text.string[length++] = '-';
    while (count--) {
        text.string[length++] = reversed[count];
        if (count && count == decimals)
            text.string[length++] = '.';
    }
    return text;
}

static ShortText rounded_text(double number, int decimals, double (*rounding)(double)) {
    double scaled = number * pow(10, decimals);
    if (!(fabs(number) < 1e15 && fabs(scaled) < 1e15) || abs(decimals) > MOST_DECIMALS) {
        ShortText text;
        snprintf(text.string, sizeof text.string, "%.3g", number);
        return text;
    }
    /* 0.29 * 100 is a hair under 29, which must not be rounded outwards to 28. */
    double whole = fabs(scaled - round(scaled)) < 1e-6 ? round(scaled) : rounding(scaled);
    return fixed_text((long long)whole, decimals);
}

static Rounded rounded_with(Estimate estimate, int decimals, const char *unit) {
    Rounded rounded = {"", ""};
    if (!estimate_exists(estimate))
        return rounded;
    snprintf(rounded.value, sizeof rounded.value, "%s%s",
             rounded_text(estimate.value, decimals, round).string, unit);
    /* The lower end is rounded down, but a positive one not to 0. */
    int low_decimals =
        estimate.lo > 0 ? MAX(decimals, decimals_for_digits(estimate.lo, 1)) : decimals;
    if (estimate_has_interval(estimate))
        snprintf(rounded.interval, sizeof rounded.interval, "[%s, %s]",
                 rounded_text(estimate.lo, low_decimals, floor).string,
                 rounded_text(estimate.hi, decimals, ceil).string);
    return rounded;
}

Rounded rounded_ratio(Estimate ratio) {
    int decimals = justified_decimals(ratio);
    if (ratio.value < 1)
        ratio.value = fmin(ratio.value, 1 - pow(10, -decimals));
    while (ratio.lo > 1 && decimals < MOST_DIGITS - 1 &&
           ratio.value - 1 <= 0.5000001 * pow(10, -decimals))
        decimals++;
    return rounded_with(ratio, decimals, "");
}

Unit unit_for_seconds(double seconds) {
    static const Unit units[] = {{"s", 1}, {"ms", 1e3}, {"\u00B5s", 1e6}, {"ns", 1e9}};
    size_t unit = 0;
    while (seconds * units[unit].factor < 0.9995 && unit + 1 < COUNT_OF(units))
        unit++;
    return units[unit];
}

static Rounded rounded_in_unit(Estimate quantity, Unit unit) {
    char suffix[40];
    snprintf(suffix, sizeof suffix, "%s%s", *unit.name ? " " : "", unit.name);
    quantity = estimate_scaled(quantity, unit.factor);
    return rounded_with(quantity, justified_decimals(quantity), suffix);
}

Rounded rounded_seconds(Estimate seconds) {
    return rounded_in_unit(seconds, unit_for_seconds(seconds.value));
}

Rounded rounded_number(Estimate number) {
    return rounded_with(number, justified_decimals(number), "");
}

Rounded rounded_quantity(Estimate quantity, const char *unit) {
    return string_equal(unit, "s") ? rounded_seconds(quantity)
                                   : rounded_in_unit(quantity, (Unit){unit, 1});
}

ShortText exponent_text(double exponent) {
    return rounded_text(exponent, 2, round);
}

ShortText percent_text(double fraction) {
    ShortText text = {""};
    double percent = 100 * fraction;
    if (!isnan(percent))
        snprintf(text.string, sizeof text.string, "%.38s%%",
                 rounded_text(percent, fabs(percent) < 1 ? 2 : fabs(percent) < 10, round).string);
    return text;
}
