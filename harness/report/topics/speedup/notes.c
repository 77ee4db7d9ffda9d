#include "report/topics/speedup/notes.h"

#include "analysis/limits.h"
#include "analysis/promise.h"
#include "analysis/run_links.h"
#include "analysis/tuning.h"
#include "report/topics/topic.h"
#include "report/words/characters.h"
#include "report/words/scaling_notes.h"

enum { MOST_FAILURE_NOTES = 30, MOST_VARIANTS_NAMED = 5 };

typedef struct {
    unsigned flags, unshown_flags; /* the second are of baselines that the table lacks */
    size_t less_precise, unreliable_limit, above_bandwidth;
    size_t ok, few_samples, no_measure, bad_baseline, no_baseline, other_size, unchecked, skip_work,
        held_to_limit, other_run, unlinked;
} Tally;

static bool is_chosen(const bool *chosen, const Case *sweep_case) {
    return !chosen || chosen[sweep_case->position];
}

static Tally tally_cases(const Analysis *analysis, const bool *chosen) {
    Tally tally = {0};
    LIST_EACH (summary, analysis->cases) {
        if (!is_chosen(chosen, summary->sweep_case))
            continue;
        tally.flags |= summary->flags;
        Approach approach = variant_approach(summary->sweep_case->variant);
        tally.skip_work += approach == APPROACH_SKIPS_WORK;
        tally.less_precise += approach == APPROACH_LESS_PRECISE;
        if (!summary_is_ok(summary))
            continue;
        tally.ok++;
        if (summary->baseline && !is_chosen(chosen, summary->baseline->sweep_case))
            tally.unshown_flags |= summary_baseline_flags(summary);
        tally.few_samples += summary_has_few_samples(summary);
        MetricId wanted = analysis->sweep->measures.items[0];
        tally.no_measure += analysis->measure != wanted && !summary->values[wanted].count;
        bool grows = summary->sweep_case->variant->growing || summary->sweep->baseline->growing ||
                     summary->sweep->scaling.skips_grown_baseline;
        if (summary->sweep_case->baseline)
            tally.bad_baseline += !summary_is_ok(summary->baseline);
        else
            *(grows ? &tally.other_size : &tally.no_baseline) += 1;
        tally.unchecked += summary->result->verified == VERIFIED_UNCHECKED &&
                           !set_has(summary->flags, FLAG_UNCHECKED) &&
                           summary->baseline != summary && summary_is_ok(summary->baseline);
        tally.other_run += set_has(summary->flags, FLAG_OTHER_RUN);
        MetricId id = analysis->measure;
        tally.unlinked += summary->baseline && set_has(summary->flags, FLAG_OTHER_RUN) &&
                          summaries_compare(summary->baseline, summary, id).unlinked;
        tally.held_to_limit += !isnan(summary->limit_share);
        tally.unreliable_limit += summary->limit_is_unreliable;
        tally.above_bandwidth += summary->limit_share > WHOLE_LIMIT;
    }
    return tally;
}

static void add_counted(Arena *arena, Strings *notes, size_t count, const char *what,
                        const char *why) {
    if (count)
        strings_printf(arena, notes, "%s for %zu case%s: %s.", what, count, plural(count), why);
}

static void add_unchecked(Arena *arena, Strings *notes, size_t count) {
    add_counted(arena, notes, count, "Answer not checked",
                "there is no checksum or value to hold against the baseline's");
}

static void add_unlinked(Arena *arena, Strings *notes, size_t count) {
    add_counted(arena, notes, count, "Drift is in the speedup",
                "no control sample links the case's samples to its baseline's");
}

static void add_remark_meanings(Arena *arena, Strings *notes, const Tally *tally) {
    if (tally->skip_work)
        list_push(arena, notes,
                  "skips work: gets the same answer by shortcuts, so its speedup is not the "
                  "hardware's alone.");
    if (tally->less_precise)
        list_push(arena, notes,
                  "less precise: computes with fewer digits, so its speedup is bought with "
                  "accuracy. 'Off by' is how far its value is from the baseline's.");
    if (tally->held_to_limit)
        list_push(arena, notes,
                  "of limit: the rate shown over the peak measured on as many threads, or on the "
                  "GPU.");
    add_counted(arena, notes, tally->above_bandwidth, "Above the memory bandwidth",
                "the data stay in cache, or else the limit is unreliable");
    if (tally->unreliable_limit)
        list_push(arena, notes,
                  "unreliable limit: a case ran faster than the measured peak, so no share of that "
                  "peak is shown.");
}

void notes_add_notices(Arena *arena, Strings *notes, const Analysis *analysis) {
    LIST_EACH (notice, analysis->dataset->notices)
        list_push(arena, notes, *notice);
    scaling_add_notes(arena, notes, analysis, MOST_FAILURE_NOTES);
}

void notes_add_legend(Arena *arena, Strings *notes, const Analysis *analysis, const bool *chosen) {
    const Sweep *sweep = analysis->sweep;
    Tally tally = tally_cases(analysis, chosen);
    notes_add_notices(arena, notes, analysis);
    add_counted(arena, notes, tally.few_samples, "Too few samples",
                arena_printf(arena, "a 95%% interval needs %d, of the case and of its baseline",
                             samples_for_interval(sweep)));
    MetricId wanted = sweep->measures.items[0];
    add_counted(arena, notes, tally.no_measure,
                arena_printf(arena, "No %s", measure_phrase(arena, sweep, wanted)),
                tally.no_measure == tally.ok
                    ? "not every sample reported one, so the ranking is by end-to-end time"
                    : "not every sample reported one. The other cases keep their figures, but any "
                      "ranking that includes such a case is by end-to-end time");
    topic_observed.add_findings(arena, notes, analysis);
    add_counted(arena, notes, tally.bad_baseline, "No speedup",
                "the baseline has no good result on that problem and machine");
    add_counted(arena, notes, tally.no_baseline, "No speedup",
                "the sweep has no matching case of the baseline");
    add_counted(arena, notes, tally.other_size, "No speedup",
                "a size grows with the workers, so the baseline does other work");
    side_by_side_add_warnings(arena, notes, analysis);
    drift_add_notes(arena, notes, analysis);
    add_unlinked(arena, notes, tally.unlinked);
    add_unchecked(arena, notes, tally.unchecked);
    add_remark_meanings(arena, notes, &tally);
    if (tally.unshown_flags)
        strings_printf(arena, notes, "The baseline is not shown, and is flagged %s.",
                       flags_phrase(arena, tally.unshown_flags, ", "));
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if (set_has(tally.flags | tally.unshown_flags, flag))
            strings_printf(arena, notes, "%s: %s.", flag_name(flag), flag_meaning(flag));
}

/* Cases without a result that one sentence tells of. */
typedef struct {
    const CaseResult *first;
    Strings variants;
    size_t cases;
} Group;

typedef LIST(Group *) Groups;

/* A group has one status, variant and reason. If `brief`, skipped cases go by their reason alone.
 * Bad ones then go by their variant alone, since a reason such as a checksum differs from case to
 * case. */
static Groups failure_groups(Arena *arena, const Dataset *dataset, const bool *chosen, bool brief) {
    const CaseResults *lists[] = {&dataset->cases, &dataset->limits};
    Groups groups = {0};
    HashIndex index SCOPED(hash_index_release) = {0};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        LIST_EACH (result, *lists[list]) {
            if (result->status == STATUS_OK || result->pending ||
                !is_chosen(chosen, result->sweep_case))
                continue;
            const char *variant = result->sweep_case->variant->name;
            bool skipped = result->status == STATUS_SKIPPED;
            Hash key = hash_string(result->status, brief && skipped ? NULL : variant);
            key = hash_string(key, brief && !skipped ? NULL : result->reason);
            Group *group = hash_index_get(&index, key);
            if (!group) {
                group = arena_new(arena, Group);
                group->first = result;
                hash_index_set(&index, key, group);
                list_push(arena, &groups, group);
            }
            strings_add_once(arena, &group->variants, variant);
            group->cases++;
        }
    }
    return groups;
}

static const char *failure_note(Arena *arena, const Sweep *sweep, const Group *group) {
    const CaseResult *result = group->first;
    const char *path = failure_path(arena, result);
    Text note = {0};
    text_printf(&note, "%s: %s", status_name(result->status),
                case_name(arena, sweep, result->sweep_case, axes_that_vary(sweep), VOICE_LISTED));
    if (group->cases > 1)
        text_printf(&note, " and %zu more of its cases", group->cases - 1);
    if (result->reason)
        text_printf(&note, ": %s", result->reason);
    if (path)
        text_printf(&note, " (output in reports/%s/%s)", sweep->name, path);
    return text_finish(&note, arena);
}

void notes_add_failures(Arena *arena, Strings *notes, const Analysis *analysis,
                        const bool *chosen) {
    Groups groups = failure_groups(arena, analysis->dataset, chosen, false);
    for (size_t i = 0; i < groups.count && i < MOST_FAILURE_NOTES; i++)
        list_push(arena, notes, failure_note(arena, analysis->sweep, groups.items[i]));
    if (groups.count > MOST_FAILURE_NOTES)
        list_push(arena, notes, "The reasons of the other cases are in summary.csv.");
}

static const char *failure_in_brief(Arena *arena, const Sweep *sweep, const Group *group,
                                    size_t width) {
    const CaseResult *first = group->first;
    Text text = {0};
    text_printf(&text, "%s: ", capitalised(arena, status_name(first->status)));
    if (first->status == STATUS_SKIPPED) {
        for (size_t i = 0; i < group->variants.count && i < MOST_VARIANTS_NAMED; i++)
            text_printf(&text, "%s%s", i ? ", " : "", group->variants.items[i]);
        text_printf(&text, "%s (%zu case%s)",
                    group->variants.count > MOST_VARIANTS_NAMED ? " and others" : "", group->cases,
                    plural(group->cases));
    } else {
        text_add(&text,
                 case_name(arena, sweep, first->sweep_case, axes_that_vary(sweep), VOICE_SPOKEN));
        if (group->cases > 1)
            text_printf(&text, ", and %zu more of its cases", group->cases - 1);
    }
    if (first->reason)
        text_printf(&text, ": %s", text_shortened(arena, first->reason, width));
    return text_finish(&text, arena);
}

const char *grave_flag_heading(Flag flag) {
    static const char *const headings[FLAG_COUNT] = {
        [FLAG_LARGE_TEAM] = "Too many threads",
        [FLAG_FIRST_RUN_DIFFERS] = "Work may be skipped",
        [FLAG_EMPTY_FOLDER] = "Inputs may be missing",
        [FLAG_WARM_START] = "Warm start",
        [FLAG_OVER_WALL] = "Kernel time in doubt",
        [FLAG_AMBIGUOUS_NUMBER] = "Reading in doubt",
        [FLAG_SAME_PROGRAM] = "Same program",
    };
    return headings[flag];
}

void notes_add_grave_flags(Arena *arena, Strings *notes, const Analysis *analysis) {
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        size_t count = 0;
        LIST_EACH (summary, analysis->cases)
            count += grave_flag_heading(flag) && set_has(summary->flags, flag);
        add_counted(arena, notes, count, grave_flag_heading(flag), flag_meaning(flag));
    }
}

void notes_add_drift(Arena *arena, Strings *notes, const Analysis *analysis) {
    Tally tally = tally_cases(analysis, NULL);
    add_counted(arena, notes, tally.other_run, "Drift is in the times",
                flag_meaning(FLAG_OTHER_RUN));
    add_unlinked(arena, notes, tally.unlinked);
}

void notes_add_drifted_winners(Arena *arena, Strings *notes, const Analysis *analysis) {
    size_t count = 0;
    LIST_EACH (tunings, analysis->variants)
        count += tunings->best && tuning_of(arena, tunings).may_owe_to_drift;
    add_counted(
        arena, notes, count, "Drift may have chosen the best tuning",
        "no control sample links it to a close rival; `run --fresh` measures them together");
}

Troubles troubles_of(Arena *arena, const Analysis *analysis, size_t most, size_t width) {
    static const Status by_gravity[] = {STATUS_WRONG, STATUS_FAILED, STATUS_TIMEOUT,
                                        STATUS_SKIPPED};
    Groups groups = failure_groups(arena, analysis->dataset, NULL, true);
    Troubles troubles = {0};
    Text rest = {0};
    bool rest_is_bad = false;
    for (size_t i = 0; i < COUNT_OF(by_gravity); i++) {
        bool is_bad = by_gravity[i] != STATUS_SKIPPED;
        size_t unnamed = 0;
        LIST_EACH (group, groups) {
            if ((*group)->first->status != by_gravity[i])
                continue;
            if (troubles.count < most)
                list_push(
                    arena, &troubles,
                    (Trouble){failure_in_brief(arena, analysis->sweep, *group, width), is_bad});
            else
                unnamed += (*group)->cases;
        }
        if (unnamed)
            text_printf(&rest, "%s%zu %s", rest.length ? ", " : "Other cases: ", unnamed,
                        status_name(by_gravity[i]));
        rest_is_bad = rest_is_bad || (unnamed && is_bad);
    }
    if (rest.length)
        list_push(arena, &troubles, (Trouble){text_finish(&rest, arena), rest_is_bad});
    Strings notices = {0};
    LIST_EACH (notice, analysis->dataset->notices)
        list_push(arena, &notices, *notice);
    notes_add_grave_flags(arena, &notices, analysis);
    scaling_add_notes(arena, &notices, analysis, most);
    add_unchecked(arena, &notices, tally_cases(analysis, NULL).unchecked);
    LIST_EACH (notice, notices)
        list_push(arena, &troubles, (Trouble){*notice, false});
    return troubles;
}
