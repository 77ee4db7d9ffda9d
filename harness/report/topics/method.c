/* What was run, and how the figures were worked out. */
#include "report/topics/topic.h"

typedef struct {
    size_t cases, samples, verified[VERIFIED_WRONG + 1];
} VariantTally;

static const char *describe_checks(Arena *arena, const VariantTally *tally) {
    static const char *const words[] = {[VERIFIED_UNCHECKED] = "unchecked",
                                        [VERIFIED_BY_CHECKSUM] = "by checksum",
                                        [VERIFIED_BY_VALUE] = "by value",
                                        [VERIFIED_BY_PROGRAM] = "by the program's own check",
                                        [VERIFIED_WRONG] = "wrong"};
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (tally->verified[i])
            text_printf(&text, "%s%zu %s", text.length ? ", " : "", tally->verified[i], words[i]);
    return text_finish(&text, arena);
}

static Table variant_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {arena, .title = "Variants"};
    VariantTally *tallies = arena_array(arena, sweep->variants.count, sizeof *tallies);
    LIST_EACH (summary, analysis->cases) {
        VariantTally *tally = &tallies[summary->sweep_case->variant->position];
        tally->cases++;
        tally->samples += summary->samples;
        tally->verified[summary->result->verified]++;
    }
    LIST_EACH (variant, sweep->variants) {
        const VariantTally *tally = &tallies[(*variant)->position];
        if (!tally->cases)
            continue;
        table_add_row(&table, ROW_PLAIN, false);
        table_add_text(&table, "variant", (*variant)->name);
        table_add_text(&table, "description", (*variant)->description);
        table_add_text(&table, "verified", describe_checks(arena, tally));
        table_add_decimal(&table, "samples", (double)tally->samples, 0);
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    (void)analysis;
    static const char *const paragraphs[] = {
        "Every sample is a fresh process. Cases are measured in rounds, each in a new shuffled "
        "order, so that slow changes in the machine fall on all of them alike.",
        "Kernel time is what the program reports for the computation alone. End-to-end time runs "
        "from its start to its exit, less any time that it spent only on being measured.",
        "A time is the median of a case's samples, with a distribution-free 95% interval. A "
        "speedup is the ratio of two medians on the same problem and class of machine; its "
        "interval combines those of both. For paired samples it is the median of the pairs' "
        "ratios. "
        "With fewer than 6 samples there is no interval, unless the sweep has a precision: then 3 "
        "give one that takes the logarithms to be normal. "
        "Intervals cover the noise within these runs, not the differences between days.",
        "The best tuning is the one with the lowest median, which flatters it a little when "
        "several are close. Those whose ratio to it has an interval that includes 1 cannot be "
        "told from it."};
    for (size_t i = 0; i < COUNT_OF(paragraphs); i++)
        list_push(section->arena, &section->paragraphs, paragraphs[i]);
    section_add_table(section, variant_table, OPEN_IF_SHORT);
}

const Topic topic_method = {"method", "Method", NULL, fill_section};
