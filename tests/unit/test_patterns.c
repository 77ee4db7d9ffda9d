/* Patterns that were written for POSIX's matcher find the same text under PCRE2. */
#include "base/pattern.h"
#include "base/random.h"
#include "base/text.h"

#include <regex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* Returns whether it matched. */
static bool assert_same_as_posix(const char *text, const char *line, bool group_too) {
    regex_t posix;
    regmatch_t expected[2];
    assert_int_equal(regcomp(&posix, text, REG_EXTENDED), 0);
    bool matches = regexec(&posix, line, 2, expected, 0) == 0;
    regfree(&posix);

    Arena arena = {0};
    Pattern pattern;
    Error error;
    Matcher matcher;
    Match match;
    if (!pattern_compile(&pattern, &arena, text, &error))
        fail_msg("%s: %s", text, error.message);
    matcher_begin(&matcher, &pattern, strlen(line));
    bool found = matcher_find(&matcher, line, strlen(line), 0, &match);
    const Span *span = group_too ? &match.group : &match.whole;
    if (found != matches || (found && (span->start != (size_t)expected[group_too].rm_so ||
                                       span->end != (size_t)expected[group_too].rm_eo)))
        fail_msg("%s finds other text in \"%s\" than POSIX does", text, line);
    matcher_release(&matcher);
    arena_release(&arena);
    return matches;
}

static void posix_and_gnu_forms_keep_their_meaning(void **state) {
    (void)state;
    static const NamedText cases[] = {
        {"t=([0-9]+|[0-9]+\\.[0-9]+)", "t=12.5 s"},
        {"x1?=?([0-9]+)|x", "x1=55"},
        {"sum ([0-9]+|[0-9a-f]+)", "sum 12ab"},
        {"\\<time\\> ([0-9.]+)", "runtime 9 times 8 time 7"},
        {"^[^\\]*\\\\([0-9.]+)", "C:\\12.5"},
        {"[/\\]([0-9]+)", "a\\12"},
        {"t ([0-9\\.]+)", "t 1.5"},
        {"\\(s) +([0-9.]+)", "Avg (s)  0.25"},
        {"([0-9]{,3})ms", "12ms"},
        {"([0-9.]+) ..s", "3.5 \u00B5s"},
        {"\\y([[:digit:]]+)[]x]", "y12]"},
        {"([^ ]+) ms", "a 1 b 22 ms"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_true(assert_same_as_posix(cases[i].name, cases[i].value, true));
}

static void random_patterns_match_the_same_text(void **state) {
    (void)state;
    static const char *const items[] = {"[0-9]+", "[0-9.]*",    "(a|a1)", "(1|1\\.1|)",
                                        ".*",     " ",          "a",      "(\\.[0-9]+)?",
                                        "[^ ]+",  "([0-9]+ )*", "1?",     "(a+|[a1]+)"};
    Random random = {11};
    int matched = 0;
    for (int trial = 0; trial < 3000; trial++) {
        Text text = {0};
        char line[13] = "";
        for (size_t count = 1 + random_below(&random, 4); count; count--)
            text_add(&text, items[random_below(&random, COUNT_OF(items))]);
        for (size_t i = 0; i + 1 < sizeof line; i++)
            line[i] = "a11. b"[random_below(&random, 6)];
        matched += assert_same_as_posix(text.bytes, line, false);
        text_release(&text);
    }
    assert_in_range(matched, 1500, 2950);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(posix_and_gnu_forms_keep_their_meaning),
                                       cmocka_unit_test(random_patterns_match_the_same_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
