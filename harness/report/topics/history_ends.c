/* What became of the cases from the first revision to the last, as `compare` judges it. */
#include "analysis/comparison.h"
#include "model/revision.h"
#include "report/topics/history.h"
#include "report/topics/topic.h"

static Estimate speedup_of(const Change *change) {
    return change->after->sweep->metrics.items[change->measure].higher_is_better
               ? change->ratio.estimate
               : ratio_inverse(change->ratio.estimate);
}

static int gravity(const Change *change) {
    return change->verdict == VERDICT_SLOWER ? 2 : change->verdict == VERDICT_FASTER;
}

static bool tells_more(const Change *a, const Change *b) {
    return gravity(a) != gravity(b)
               ? gravity(a) > gravity(b)
               : fabs(log(a->ratio.estimate.value)) > fabs(log(b->ratio.estimate.value));
}

static const char *name_of(Arena *arena, const Summary *summary) {
    return revision_name(arena, case_revision(summary->sweep, summary->sweep_case));
}

const char *history_ends_sentence(Arena *arena, const Analysis *analysis, bool only_if_changed) {
    const Sweep *sweep = analysis->sweep;
    Comparison comparison SCOPED(comparison_release) =
        compare_revisions(analysis, DEFAULT_THRESHOLD);
    const Change *told = NULL;
    LIST_EACH (change, comparison.changes)
        if (change->verdict <= VERDICT_INCONCLUSIVE && estimate_exists(change->ratio.estimate) &&
            !set_has(change->ratio.flags, FLAG_OLD_VERSION) && (!told || tells_more(change, told)))
            told = change;
    if (!told || (only_if_changed && !gravity(told)))
        return NULL;
    SpokenSpeedup said = spoken_speedup(arena, sweep, speedup_of(told), told->measure);
    Text out = {0};
    text_printf(
        &out, "At %s, %s %s %s %s %s at %s", name_of(arena, told->after),
        case_name(arena, sweep, told->after->sweep_case, axes_beside_revision(sweep), VOICE_SPOKEN),
        said.verb, said.amount, spoken_measure(arena, sweep, told->measure), said.than,
        name_of(arena, told->before));
    size_t cases = comparison.changes.count, slower = comparison.verdicts[VERDICT_SLOWER],
           faster = comparison.verdicts[VERDICT_FASTER];
    if (comparison.verdicts[VERDICT_UNCHANGED] + comparison.verdicts[VERDICT_SMALL] == cases)
        text_printf(&out, ". No case changed by over %g%%", 100 * comparison.threshold);
    else if (!gravity(told))
        text_add(&out, ". A change is neither confirmed nor ruled out");
    else if (cases > 1)
        text_printf(&out, ". Of %zu cases, %zu got worse and %zu better", cases, slower, faster);
    if (set_has(told->ratio.flags, FLAG_OTHER_RUN))
        text_add(&out, ". The ratio allows for a shift in the machine's speed between runs; the "
                       "times in tables are as measured");
    text_add_char(&out, '.');
    return text_finish(&out, arena);
}
