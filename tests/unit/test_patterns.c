/* A pattern finds what PCRE2 alone would, whatever is done to speed the search up. */
#include "base/pattern.h"
#include "base/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

static bool find(const char *text, const char *subject, size_t from, Match *match) {
    Arena arena = {0};
    Pattern pattern;
    Error error;
    Matcher matcher;
    if (!pattern_compile(&pattern, &arena, text, &error))
        fail_msg("%s: %s", text, error.message);
    matcher_begin(&matcher, &pattern, strlen(subject));
    bool found = matcher_find(&matcher, subject, strlen(subject), from, match);
    matcher_release(&matcher);
    arena_release(&arena);
    return found;
}

static bool find_by_pcre2(const char *text, const char *subject, size_t from, Span *whole) {
    int failure;
    size_t offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, PCRE2_MULTILINE,
                                     &failure, &offset, NULL);
    assert_non_null(code);
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    bool found = pcre2_match(code, (PCRE2_SPTR)subject, strlen(subject), from, 0, data, NULL) >= 0;
    *whole = (Span){pcre2_get_ovector_pointer(data)[0], pcre2_get_ovector_pointer(data)[1]};
    pcre2_match_data_free(data);
    pcre2_code_free(code);
    return found;
}

static void groups_catch_what_they_do_in_grep(void **state) {
    (void)state;
    static const struct {
        const char *pattern, *line, *caught;
    } cases[] = {
        {"sum ([0-9]+|[0-9a-f]+)", "sum 12ab", "12"},
        {"sum (\\d+|[0-9a-f]+)", "sum 12ab", "12"},
        {"\\<time\\> ([0-9.]+)", "runtime 9 times 8 time 7", "7"},
        {"([0-9]{,3})ms", "12ms", "12"},
        {"([0-9.]+) .s", "3.5 \u00B5s", "3.5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Match match;
        assert_true(find(cases[i].pattern, cases[i].line, 0, &match));
        assert_int_equal(match.group.end - match.group.start, strlen(cases[i].caught));
        assert_true(string_starts_with(cases[i].line + match.group.start, cases[i].caught));
    }
}

static void random_patterns_match_the_same_text_from_any_start(void **state) {
    (void)state;
    static const char *const items[] = {
        "[0-9]+", "[0-9.]*",    "(a|a1)", "(1|1\\.1|)", ".*",   " ",       "a",  "(\\.[0-9]+)?",
        "[^ ]+",  "([0-9]+ )*", "1?",     "(a+|[a1]+)", "\\s*", "(\\S+?)", "\\n"};
    Random random = {11};
    int matched = 0;
    for (int trial = 0; trial < 5000; trial++) {
        Text text = {0};
        char subject[13] = "";
        for (size_t count = 1 + random_below(&random, 4); count; count--)
            text_add(&text, items[random_below(&random, COUNT_OF(items))]);
        for (size_t i = 0; i + 1 < sizeof subject; i++)
            subject[i] = "a11. b\n"[random_below(&random, 7)];
        size_t from = random_below(&random, 5);
        Match match;
        Span expected;
        bool found = find(text.bytes, subject, from, &match);
        if (found != find_by_pcre2(text.bytes, subject, from, &expected) ||
            (found && (match.whole.start != expected.start || match.whole.end != expected.end)))
            fail_msg("%s finds other text in \"%s\" from %zu", text.bytes, subject, from);
        matched += found;
        text_release(&text);
    }
    assert_in_range(matched, 2000, 4900);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_catch_what_they_do_in_grep),
        cmocka_unit_test(random_patterns_match_the_same_text_from_any_start)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
