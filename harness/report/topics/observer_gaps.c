#include "report/topics/observer_gaps.h"

#include "report/table/cells.h"
#include "report/words/names.h"
#include "results/metric_samples.h"

enum { MOST_NOTES = 3 };

/* The cases of a variant that lack an observer's values for one reason. */
typedef struct {
    const Variant *variant;
    ObserverKind observer;
    const char *reason;
    size_t cases;
    bool costs_a_measure;
} Gap;

typedef LIST(Gap) Gaps;

static bool lacks_measure_from(const Summary *summary, ObserverKind kind) {
    LIST_EACH (measure, summary->sweep->measures)
        if (set_has(observer_giving(summary->sweep, summary->sweep_case->variant, *measure),
                    kind) &&
            !summary->values[*measure].count)
            return true;
    return false;
}

static void count_gap(Arena *arena, Gaps *gaps, Gap gap) {
    LIST_EACH (known, *gaps) {
        if (known->variant == gap.variant && known->observer == gap.observer &&
            string_equal(known->reason, gap.reason)) {
            known->cases++;
            return;
        }
    }
    list_push(arena, gaps, gap);
}

static Gaps gaps_of(Arena *arena, const Analysis *analysis) {
    Gaps gaps = {0};
    LIST_EACH (summary, analysis->cases) {
        for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++) {
            const char *reason = observer_gap(arena, analysis->sweep, summary->result, kind);
            if (reason)
                count_gap(arena, &gaps,
                          (Gap){summary->sweep_case->variant, kind, reason, 1,
                                lacks_measure_from(summary, kind)});
        }
    }
    return gaps;
}

Table observer_gaps_table(Arena *arena, const Analysis *analysis) {
    static const char *const headings[] = {"variant", "observer", "cases", "why", NULL};
    Table table = table_of_text(arena, "What could not be observed", headings);
    Gaps gaps = gaps_of(arena, analysis);
    LIST_EACH (gap, gaps) {
        table_add_row(&table, ROW_PLAIN, false);
        table_add_text(&table, gap->variant->name);
        table_add_text(&table, observer_names[gap->observer]);
        table_add_count(&table, gap->cases);
        table_add_text(&table, gap->reason);
    }
    return table;
}

void observer_gaps_add_notes(Arena *arena, Strings *notes, const Analysis *analysis) {
    Gaps gaps = gaps_of(arena, analysis);
    size_t before = notes->count;
    LIST_EACH (gap, gaps)
        if (gap->costs_a_measure && notes->count - before < MOST_NOTES)
            list_push(arena, notes,
                      arena_printf(arena, "The %s observer could not measure %zu case%s of %s: %s.",
                                   observer_names[gap->observer], gap->cases, plural(gap->cases),
                                   gap->variant->name, gap->reason));
}
