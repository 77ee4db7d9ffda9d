#include "base/files.h"
#include "base/number.h"
#include "base/random.h"
#include "base/text.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

static void every_double_survives_being_written(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        uint64_t bits = random_next(&random);
        double number, again;
        memcpy(&number, &bits, sizeof number);
        if (isfinite(number))
            assert_true(number_parse(number_text(number).string, &again) && again == number);
    }
    assert_string_equal(number_text(0.1).string, "0.1");
    assert_string_equal(number_text(124794777125).string, "124794777125");
}

static void durations_are_read_strictly(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double seconds; /* 0 if it is refused */
    } cases[] = {{"90", 90},      {"1.5 h", 5400}, {"1h30m", 5400},   {"10min", 600},
                 {"250ms", 0.25}, {"2d", 172800},  {"", 0},           {"0", 0},
                 {"-5s", 0},      {"1h30", 0},     {"h", 0},          {"1,5h", 0},
                 {"8 hours", 0},  {"1:30", 0},     {"00:10:00", 600}, {"1-01:00:01", 90001},
                 {"1-2:3", 0},    {"1:2:3:4", 0},  {"1:2:", 0},       {"0:0:0", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double seconds;
        assert_true(duration_parse(cases[i].text, &seconds) ? seconds == cases[i].seconds
                                                            : cases[i].seconds == 0);
    }
}

static void broken_utf8_is_replaced(void **state) {
    (void)state;
    static const char bytes[] = "\xC3\xA9|\xC0\xAF|\xED\xA0\x80|\0|\xE2\x82";
    Text text = {0};
    text_add_valid_utf8(&text, bytes, sizeof bytes - 1);
    assert_string_equal(text.bytes, "\u00E9|\uFFFD\uFFFD|\uFFFD\uFFFD\uFFFD|\uFFFD|\uFFFD\uFFFD");
    text_release(&text);
}

static void base64_pads_every_length(void **state) {
    (void)state;
    static const char *const expected[] = {"", "/w==", "/wA=", "/wBh", "/wBhYg=="};
    for (size_t length = 0; length < COUNT_OF(expected); length++) {
        Text text = {0};
        text_add_base64(&text, "\xFF\0ab", length);
        assert_string_equal(text_string(&text), expected[length]);
        text_release(&text);
    }
}

static void a_part_ends_where_its_file_does(void **state) {
    (void)state;
    enum { BYTES = 200000 };
    FILE *file = tmpfile();
    assert_non_null(file);
    assert_int_equal(fprintf(file, "%*s", BYTES, "end"), BYTES);
    assert_int_equal(fflush(file), 0);
    Text all SCOPED(text_release) = {0}, part SCOPED(text_release) = {0};
    fd_read_part(fileno(file), 1, UINT64_MAX / 4, &all);
    fd_read_part(fileno(file), 1, BYTES - 2, &part);
    fclose(file);
    assert_int_equal(all.length, BYTES - 1);
    assert_true(string_ends_with(all.bytes, " end") && string_ends_with(part.bytes, " en"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_double_survives_being_written),
        cmocka_unit_test(durations_are_read_strictly),
        cmocka_unit_test(broken_utf8_is_replaced),
        cmocka_unit_test(base64_pads_every_length),
        cmocka_unit_test(a_part_ends_where_its_file_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
