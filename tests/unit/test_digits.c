/* Rounding for people, cells for spreadsheets, and the layout of axes. */
#include "../report/fixture.h"
#include "report/chart/chart.h"
#include "report/export/csv.h"
#include "report/words/characters.h"
#include "report/words/digits.h"

static void assert_rounded(Rounded rounded, const char *value, const char *interval) {
    assert_string_equal(rounded.value, value);
    assert_string_equal(rounded.interval, interval);
}

static void digits_follow_the_interval(void **state) {
    (void)state;
    double ratio = 283.402 / 18.7888;
    assert_rounded(rounded_ratio((Estimate){ratio, NAN, NAN}), "15.1", "");
    assert_rounded(rounded_ratio((Estimate){ratio, 15.021, 15.141}), "15.08", "[15.02, 15.15]");
    assert_rounded(rounded_ratio((Estimate){ratio, 14.31, 15.81}), "15.1", "[14.3, 15.9]");
    assert_rounded(rounded_ratio((Estimate){ratio, 11.2, 19.5}), "15", "[11, 20]");
    assert_rounded(rounded_ratio((Estimate){8361.7, 7900, 8810}), "8400", "[7900, 8900]");
    assert_rounded(rounded_ratio(NO_ESTIMATE), "", "");
    assert_rounded(rounded_ratio((Estimate){2e20, NAN, NAN}), "2e+20", "");
    assert_string_equal(percent_text(-0.0042).string, "-0.42%");
    assert_string_equal(exponent_text(-0.001).string, "0.00");
    assert_rounded(rounded_seconds((Estimate){0.03594, NAN, NAN}), "35.9 ms", "");
    assert_rounded(rounded_seconds((Estimate){283.402, NAN, NAN}), "283 s", "");
    assert_rounded(rounded_ratio((Estimate){1 + 5e-13, 1 + 1e-13, 1 + 9e-13}), "1.000",
                   "[1.000, 1.000]");
    assert_rounded(rounded_ratio((Estimate){1.004, 1.001, 1.2}), "1.004", "[1.001, 1.200]");
}

static void slower_never_reads_as_one_or_zero(void **state) {
    (void)state;
    assert_rounded(rounded_ratio((Estimate){0.9996, 0.7, 1.4}), "0.99", "[0.70, 1.40]");
    assert_rounded(rounded_ratio((Estimate){16, 0.52, 28}), "16", "[0.5, 28]");
    assert_string_equal(rounded_ratio((Estimate){0.99996, NAN, NAN}).value, "0.999");
    assert_string_equal(rounded_ratio((Estimate){0.00042, NAN, NAN}).value, "0.000420");
}

static void assert_cell(const char *text, const char *expected) {
    Text out = {0};
    csv_add_text(&out, text);
    text_truncate(&out, out.length - 1);
    assert_string_equal(text_string(&out), expected);
    text_release(&out);
}

static void formulas_are_defused_and_numbers_are_not(void **state) {
    (void)state;
    assert_cell("=1+1", "'=1+1");
    assert_cell(" @x", "' @x");
    assert_cell("-1+2", "'-1+2");
    assert_cell("-O3", "'-O3");
    assert_cell("-3e-2", "-3e-2");
    assert_cell("-2.5,1,-1.25,1.25", "\"-2.5,1,-1.25,1.25\"");
    assert_cell("a \"b\"\n", "\"a \"\"b\"\"\n\"");
}

static void long_names_keep_both_ends(void **state) {
    (void)state;
    Arena arena = {0};
    assert_string_equal(text_shortened(&arena, "abcdefghijklmnop", 7), "abc\u2026nop");
    assert_int_equal(text_columns("\u00B5s \u4E2D"), 5);
    arena_release(&arena);
}

static Chart *chart_through(Arena *arena, const double *y, size_t count) {
    Charts charts = {0};
    Chart *chart = chart_new(arena, "test", "Test");
    Series *series = chart_add_series(chart, "line", MARK_LINE, CHART_GREY);
    for (size_t i = 0; i < count; i++) {
        chart_add_plain_point(chart, series, (double)i + 1, y[i % 2]);
        chart_add_tick(chart, &chart->x.ticks, (double)i + 1, arena_printf(arena, "%zu", i + 1));
    }
    chart_finish(chart, &charts);
    assert_int_equal(charts.count, count > 1);
    return chart;
}

static void axes_fit_the_data(void **state) {
    (void)state;
    Arena arena = {0};
    chart_through(&arena, NULL, 0);
    chart_through(&arena, (double[]){3, 3}, 1);
    const Chart *point = chart_through(&arena, (double[]){3, 3}, 2);
    assert_true(point->y.min < 3 && point->y.max > 3 && point->y.ticks.count >= 3);
    assert_false(chart_through(&arena, (double[]){1, 10}, 2)->y.log);
    assert_true(chart_through(&arena, (double[]){1, 1000}, 2)->y.log);
    assert_false(chart_through(&arena, (double[]){0, 1000}, 2)->y.log);

    const ChartAxis *crowded = &chart_through(&arena, (double[]){1, 2}, 300)->x;
    assert_true(crowded->ticks.count >= 5 && crowded->ticks.count <= 20);
    assert_string_equal(crowded->ticks.items[crowded->ticks.count - 1].label, "300");
    arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digits_follow_the_interval),
        cmocka_unit_test(slower_never_reads_as_one_or_zero),
        cmocka_unit_test(formulas_are_defused_and_numbers_are_not),
        cmocka_unit_test(long_names_keep_both_ends),
        cmocka_unit_test(axes_fit_the_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
