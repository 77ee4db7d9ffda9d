/* Random numbers, printed as several languages print them, and read under careless patterns. */
#include "base/random.h"
#include "output/printed_answer.h"
#include "printed_lines.h"

#include <stdio.h>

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

static double in_words(Text *text, double seconds, int digits) {
    long whole = (long)seconds;
    if (whole >= 3600)
        text_printf(text, "%ld hours, ", whole / 3600);
    text_printf(text, "%ld minutes%s %ld seconds", whole / 60 % 60, digits % 2 ? "," : " and",
                whole % 60);
    return (double)whole;
}

static double seconds_and_milliseconds(Text *text, double seconds, int digits) {
    long milli = (long)(seconds * 1e3);
    const char *gap = digits % 2 ? " " : "";
    if (milli >= 60000)
        text_printf(text, "%ld%smin ", milli / 60000, gap);
    text_printf(text, "%ld%ss%s%ld%sms", milli / 1000 % 60, gap, digits ? " " : "", milli % 1000,
                gap);
    return (double)milli / 1e3;
}

static double with_blanks(Text *text, double seconds, int digits) {
    double printed = add_grouped(text, seconds * 1e3, digits, ' ');
    text_add(text, " ms");
    return printed / 1e3;
}

static Printer *const printers[] = {seconds_and_milliseconds,
                                    with_blanks,
                                    in_words,
                                    c_fixed,
                                    c_exponent,
                                    c_hexadecimal,
                                    c_general_microseconds,
                                    c_decimal_comma,
                                    fortran_e,
                                    fortran_d,
                                    fortran_tiny,
                                    rust_duration,
                                    go_duration,
                                    python_commas,
                                    python_underscores,
                                    python_timedelta,
                                    gnu_time,
                                    shell_time};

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
            outcomes[read_line(&compiled[i], line.bytes, "s", negative ? -truth : truth)]++;
        text_release(&line);
    }
    arena_release(&arena);
    /* Refusing everything would pass the check above. */
    assert_true(outcomes[READ_RIGHT] > TRIALS * COUNT_OF(patterns) * 6 / 10);
}

static void a_pattern_can_say_what_a_blank_between_digits_is(void **state) {
    (void)state;
    static const struct {
        const char *pattern, *line;
        double truth; /* NAN if the number is to be flagged */
    } lines[] = {{"t (\\S+)", "t 1 234.5", NAN},         {"(\\S+)$", "t 1 234.5", NAN},
                 {"t (.*)", "t 1 234.5", NAN},           {"t ([0-9 .]+)", "t 1 234.5", 1234.5},
                 {"t \\d+ +(\\S+)", "t 1 234.5", 234.5}, {"t (\\d+)\\s+\\S+", "t 1 234.5", 1},
                 {"(\\S+)$", "8 1 234.5", 234.5},        {"(\\S+)$", "run1 234.5", 234.5},
                 {"(\\S+)$", "0.5 234.5", 234.5},        {"t (\\S+)", "t 1  234.5", 1}};
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        Pattern pattern;
        Error error;
        assert_true(pattern_compile(&pattern, &arena, lines[i].pattern, &error));
        if (read_line(&pattern, lines[i].line, "s", lines[i].truth) !=
            (isnan(lines[i].truth) ? READ_FLAGGED : READ_RIGHT))
            fail_msg("%s does not read \"%s\" as %g", lines[i].pattern, lines[i].line,
                     lines[i].truth);
    }
    arena_release(&arena);
}

/* Whatever part of a number a pattern catches, the answer holds all of it. */
static void an_answer_is_never_cut_short(void **state) {
    (void)state;
    static Printer *const plain[] = {c_fixed,   c_exponent,      c_hexadecimal,     fortran_d,
                                     fortran_e, c_decimal_comma, python_underscores};
    static const char *const careless[] = {"([0-9.]+)",   "sum.*?([0-9]+)", "sum.*([0-9]+)",
                                           "(\\d+)\\D*$", "([0-9.e]+)",     "(\\d+)(\\.\\d+)?"};
    Arena arena = {0};
    Random random = {7};
    Error error;
    for (size_t i = 0; i < COUNT_OF(careless); i++) {
        Pattern pattern;
        assert_true(pattern_compile(&pattern, &arena, careless[i], &error));
        for (size_t trial = 0; trial < 1000; trial++) {
            Text number SCOPED(text_release) = {0}, answer SCOPED(text_release) = {0};
            text_add(&number, random_below(&random, 3) ? "" : "-");
            plain[trial % COUNT_OF(plain)](
                &number, pow(10, (double)random_below(&random, 1100000) / 1e5 - 3),
                (int)random_below(&random, 7));
            TextSearch search;
            search_begin(&search, &pattern, arena_printf(&arena, "sum = %s\n", number.bytes));
            assert_true(search_next(&search, true));
            printed_answer_add(&answer, &search);
            assert_true(search_end(&search, &error));
            if (!string_equal(answer.bytes, number.bytes))
                fail_msg("%s takes %s from %s", careless[i], answer.bytes, number.bytes);
        }
    }
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_number_is_read_as_another_in_silence),
        cmocka_unit_test(a_pattern_can_say_what_a_blank_between_digits_is),
        cmocka_unit_test(an_answer_is_never_cut_short)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
