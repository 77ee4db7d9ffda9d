/* Where and when the samples were taken. */
#include "report/topics/topic.h"

static void add_fact(Table *table, const char *name, const char *value, bool first) {
    table_add_row(table, ROW_PLAIN, first);
    table_add_text(table, "fact", name);
    table_add_text(table, "value", value);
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
static Table machine_table(Arena *arena, const Analysis *analysis) {
    Table table = {arena, .title = "Hardware and software"};
    HashIndex shown SCOPED(hash_index_release) = {0};
    for (size_t i = analysis->dataset->runs.count; i-- > 0;) {
        const Run *run = analysis->dataset->runs.items[i];
        if (hash_index_add(&shown, run->machine.class_hash))
            add_machine(&table, run);
    }
    return table;
}

static Table run_table(Arena *arena, const Analysis *analysis) {
    Table table = {arena, .title = "Runs"};
    LIST_EACH (item, analysis->dataset->runs) {
        const Run *run = *item;
        table_add_row(&table, ROW_PLAIN, false);
        table_add_decimal(&table, "run", run->number, 0);
        table_add_text(&table, "started", run->started);
        table_add_text(&table, "sweepbench", run->version);
        table_add_text(&table, "commit", run->commit);
        table_add_text(&table, "job", run->job);
        table_add_text(&table, "seed", arena_printf(arena, "%llu", (unsigned long long)run->seed));
        table_add_text(&table, "CPU", run->machine.cpu);
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    (void)analysis;
    section_add_table(section, machine_table, OPEN_UNLESS_HUGE);
    section_add_table(section, run_table, OPEN_NEVER);
}

const Topic topic_machine = {"machine", "Machine", NULL, fill_section};
