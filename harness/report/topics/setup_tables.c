/* The tables of detail_tables.h that say what was run and where. */
#include "report/names.h"
#include "report/topics/detail_tables.h"

static Table table_of_text(Arena *arena, const char *title, const char *const *headings) {
    Table table = {.arena = arena, .title = title};
    for (; *headings; headings++)
        table_add_column(&table, *headings, false);
    return table;
}

static void add_failures(Table *table, const Sweep *sweep, const CaseResults *results) {
    LIST_EACH (result, *results) {
        if (result->status == STATUS_OK)
            continue;
        table_add_row(table, result->status == STATUS_SKIPPED ? ROW_FAINT : ROW_BAD, false);
        table_add_text(table,
                       case_name(table->arena, sweep, result->sweep_case, axes_that_vary(sweep)));
        table_add_text(table, status_name(result->status));
        table_add_text(table, result->reason);
        table_add_text(table, failure_path(table->arena, result));
    }
}

Table failure_table(Arena *arena, const Analysis *analysis) {
    Table table = table_of_text(arena, "Every case without a result",
                                (const char *[]){"case", "status", "reason", "output", NULL});
    add_failures(&table, analysis->sweep, &analysis->dataset->cases);
    add_failures(&table, analysis->sweep, &analysis->dataset->limits);
    return table;
}

typedef struct {
    size_t cases, samples, verified[VERIFIED_WRONG + 1];
} VariantTally;

static const char *describe_checks(Arena *arena, const VariantTally *tally) {
    static const char *const words[] = {[VERIFIED_UNCHECKED] = "unchecked",
                                        [VERIFIED_BY_CHECKSUM] = "by checksum",
                                        [VERIFIED_BY_VALUE] = "by value",
                                        [VERIFIED_WRONG] = "wrong"};
    Text text = {0};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (tally->verified[i])
            text_printf(&text, "%s%zu %s", text.length ? ", " : "", tally->verified[i], words[i]);
    return text_finish(&text, arena);
}

Table variant_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = table_of_text(arena, "Variants",
                                (const char *[]){"variant", "description", "verified", NULL});
    table_add_column(&table, "samples", true);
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
        table_add_text(&table, (*variant)->name);
        table_add_text(&table, (*variant)->description);
        table_add_text(&table, describe_checks(arena, tally));
        table_add_number(&table, number_text((double)tally->samples).string,
                         (double)tally->samples);
    }
    return table;
}

static void add_fact(Table *table, const char *name, const char *value, bool first) {
    table_add_row(table, ROW_PLAIN, first);
    table_add_text(table, name);
    table_add_text(table, value);
}

static void add_machine(Table *table, const Run *run) {
    const Machine *machine = &run->machine;
    add_fact(table, "CPU", machine->cpu, true);
    add_fact(table, "usable",
             arena_printf(table->arena, "%d physical core%s, %d logical CPU%s", machine->cores,
                          plural((size_t)machine->cores), machine->cpus,
                          plural((size_t)machine->cpus)),
             false);
    add_fact(table, "GPU", machine->gpu ? machine->gpu : "none", false);
    LIST_EACH (fact, machine->facts)
        add_fact(table, fact->name, fact->value, false);
    add_fact(table, "as of run", arena_printf(table->arena, "%d", run->number), false);
}

/* Each class of machine, as its latest run found it. */
Table machine_table(Arena *arena, const Analysis *analysis) {
    Table table =
        table_of_text(arena, "Hardware and software", (const char *[]){"fact", "value", NULL});
    HashIndex shown = {0};
    for (size_t i = analysis->dataset->runs.count; i-- > 0;) {
        const Run *run = analysis->dataset->runs.items[i];
        if (!hash_index_get(&shown, run->machine.class_hash))
            add_machine(&table, run);
        hash_index_set(&shown, run->machine.class_hash, &table);
    }
    hash_index_release(&shown);
    return table;
}

Table run_table(Arena *arena, const Analysis *analysis) {
    Table table = table_of_text(
        arena, "Runs",
        (const char *[]){"run", "started", "sweepbench", "commit", "job", "seed", "CPU", NULL});
    LIST_EACH (item, analysis->dataset->runs) {
        const Run *run = *item;
        table_add_row(&table, ROW_PLAIN, false);
        table_add_number(&table, number_text(run->number).string, run->number);
        table_add_text(&table, run->started);
        table_add_text(&table, run->version);
        table_add_text(&table, run->commit);
        table_add_text(&table, run->job);
        table_add_text(&table, arena_printf(arena, "%llu", (unsigned long long)run->seed));
        table_add_text(&table, run->machine.cpu);
    }
    return table;
}
