/* Random numbers, printed as several languages print them, and read under careless patterns. */
#include "base/random.h"
#include "output/printed_number.h"
#include "output/search.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

/* Appends a time above zero, and returns the seconds that the text stands for. */
typedef double Printer(Text *text, double seconds, int digits);

static double add_formatted(Text *text, char conversion, int digits, double number) {
    size_t start = text->length;
    if (conversion == 'f')
        text_printf(text, "%.*f", digits, number);
    else if (conversion == 'e')
        text_printf(text, "%.*e", digits, number);
    else if (conversion == 'a')
        text_printf(text, "%.*a", digits, number);
    else
        text_printf(text, "%.*g", digits + 1, number);
    return strtod(text->bytes + start, NULL);
}

static double c_fixed(Text *text, double seconds, int digits) {
    return add_formatted(text, 'f', digits, seconds);
}

static double c_exponent(Text *text, double seconds, int digits) {
    return add_formatted(text, 'e', digits, seconds);
}

static double c_hexadecimal(Text *text, double seconds, int digits) {
    return add_formatted(text, 'a', digits, seconds);
}

static double c_general_microseconds(Text *text, double seconds, int digits) {
    double printed = add_formatted(text, 'g', digits, seconds * 1e6);
    text_add(text, " us");
    return printed / 1e6;
}

static double c_decimal_comma(Text *text, double seconds, int digits) {
    double printed = add_formatted(text, 'f', digits + 1, seconds);
    *strrchr(text->bytes, '.') = ',';
    return printed;
}

static double add_fortran(Text *text, double number, int digits, const char *lead,
                          const char *letter) {
    int exponent = (int)floor(log10(number)) + 1;
    double mantissa = floor(number / pow(10, exponent - digits - 1));
    text_printf(text, "%s.%.0f%s%+03d", lead, mantissa, letter, exponent);
    return mantissa * pow(10, exponent - digits - 1);
}

static double fortran_e(Text *text, double seconds, int digits) {
    return add_fortran(text, seconds, digits, "", "E");
}

static double fortran_d(Text *text, double seconds, int digits) {
    return add_fortran(text, seconds, digits, "0", "D");
}

static double fortran_tiny(Text *text, double seconds, int digits) {
    return add_fortran(text, seconds * 1e-120, digits, "0", "");
}

static double rust_duration(Text *text, double seconds, int digits) {
    static const char *const units[] = {"s", "ms", "\u00B5s", "ns"};
    int unit = 0;
    while (seconds * pow(1000, unit) < 1 && unit < 3)
        unit++;
    double printed = add_formatted(text, 'f', digits, seconds * pow(1000, unit));
    text_add(text, units[unit]);
    return printed / pow(1000, unit);
}

static double go_duration(Text *text, double seconds, int digits) {
    int minutes = (int)(seconds / 60);
    if (minutes >= 60)
        text_printf(text, "%dh", minutes / 60);
    if (minutes)
        text_printf(text, "%dm", minutes % 60);
    return 60.0 * minutes +
           rust_duration(text, minutes ? fmax(1, fmod(seconds, 60)) : seconds, digits);
}

static double add_grouped(Text *text, double number, int digits, char separator) {
    Text plain = {0};
    double printed = add_formatted(&plain, 'f', digits, number);
    size_t whole = strcspn(plain.bytes, ".");
    for (size_t i = 0; i < plain.length; i++) {
        if (i && i < whole && (whole - i) % 3 == 0)
            text_add_char(text, separator);
        text_add_char(text, plain.bytes[i]);
    }
    text_release(&plain);
    return printed;
}

static double python_commas(Text *text, double seconds, int digits) {
    double printed = add_grouped(text, seconds * 1e3, digits, ',');
    text_add(text, " ms");
    return printed / 1e3;
}

static double python_underscores(Text *text, double seconds, int digits) {
    return add_grouped(text, seconds, digits, '_');
}

static double python_timedelta(Text *text, double seconds, int digits) {
    (void)digits;
    long micro = (long)(seconds * 1e6), whole = micro / 1000000;
    text_printf(text, "%ld:%02ld:%02ld.%06ld", whole / 3600, whole / 60 % 60, whole % 60,
                micro % 1000000);
    return (double)micro / 1e6;
}

static double gnu_time(Text *text, double seconds, int digits) {
    (void)digits;
    long hundredths = (long)(seconds * 100), whole = hundredths / 100;
    if (whole >= 3600)
        text_printf(text, "%ld:%02ld:%02ldelapsed", whole / 3600, whole / 60 % 60, whole % 60);
    else
        text_printf(text, "%ld:%02ld.%02ldelapsed", whole / 60, whole % 60, hundredths % 100);
    return whole >= 3600 ? (double)whole : (double)hundredths / 100;
}

static double shell_time(Text *text, double seconds, int digits) {
    (void)digits;
    long milli = (long)(seconds * 1e3);
    text_printf(text, "%ldm%ld.%03lds", milli / 60000, milli / 1000 % 60, milli % 1000);
    return (double)milli / 1e3;
}

static Printer *const printers[] = {
    c_fixed,          c_exponent,  c_hexadecimal, c_general_microseconds,
    c_decimal_comma,  fortran_e,   fortran_d,     fortran_tiny,
    rust_duration,    go_duration, python_commas, python_underscores,
    python_timedelta, gnu_time,    shell_time};

static const char *const patterns[] = {"([0-9.]+)",
                                       "([0-9]+)",
                                       "(\\d+\\.\\d+)",
                                       "took.*([0-9]+\\.[0-9]+)",
                                       "took.*([0-9])",
                                       "took[^0-9]*([0-9.]+)",
                                       "([0-9.,]+)",
                                       "([0-9.]+) ?[mun]?s",
                                       "([0-9.e+-]+)[^0-9]*$",
                                       "([0-9.]+)[^0-9]*$",
                                       "took[ =:]*(.*)",
                                       "([-+]?[0-9.]+)",
                                       "([0-9:]+)",
                                       "\\.([0-9]+)",
                                       "(\\S*\\d\\S*)"};

static const NamedText surroundings[] = {
    {"took ", ""}, {"took=", ", done"}, {"took: \033[1;32m", "\033[0m"}, {"it took (", ")."}};

typedef enum { READ_RIGHT, READ_FLAGGED, READ_REFUSED, READ_KINDS } Outcome;

static Outcome read_line(const Pattern *pattern, const char *line, double truth) {
    TextSearch search;
    Error error;
    PrintedNumber number;
    search_begin(&search, pattern, line);
    bool read = search_next(&search, true) &&
                printed_number_read(
                    &(NumberSite){search.line.bytes, search.caught, pattern->text, true, true, ""},
                    &number, &error);
    assert_true(search_end(&search, &error));
    if (!read || number.ambiguous)
        return read ? READ_FLAGGED : READ_REFUSED;
    double seconds = time_unit_to_seconds(number.unit ? number.unit : &UNIT_SECOND, number.value);
    if (!(fabs(seconds - truth) <= 1e-12 * fabs(truth)))
        fail_msg("%s reads \"%s\" as %.15g, not %.15g", pattern->text, line, seconds, truth);
    return READ_RIGHT;
}

static void no_number_is_read_as_another_in_silence(void **state) {
    (void)state;
    enum { TRIALS = 3000 };
    Arena arena = {0};
    Pattern compiled[COUNT_OF(patterns)];
    Error error;
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        assert_true(pattern_compile(&compiled[i], &arena, patterns[i], &error));
    Random random = {3};
    size_t outcomes[READ_KINDS] = {0};
    for (size_t trial = 0; trial < TRIALS; trial++) {
        const NamedText *around = &surroundings[random_below(&random, COUNT_OF(surroundings))];
        double seconds = pow(10, (double)random_below(&random, 1100000) / 1e5 - 6);
        bool negative = random_below(&random, 5) == 0;
        Text line = {0};
        text_printf(&line, "%s%s", around->name, negative ? "-" : "");
        double truth =
            printers[trial % COUNT_OF(printers)](&line, seconds, (int)random_below(&random, 7));
        text_add(&line, around->value);
        for (size_t i = 0; i < COUNT_OF(patterns); i++)
            outcomes[read_line(&compiled[i], line.bytes, negative ? -truth : truth)]++;
        text_release(&line);
    }
    arena_release(&arena);
    /* Refusing everything would pass the check above. */
    assert_true(outcomes[READ_RIGHT] > TRIALS * COUNT_OF(patterns) * 6 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_number_is_read_as_another_in_silence)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
