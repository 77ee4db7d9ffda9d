#include "cli/tune_progress.h"

#include "cli/console.h"
#include "report/words/names.h"

#include <unistd.h>

static void clear_line(TuneProgress *progress) {
    if (progress->line_shown)
        console_status("");
    progress->line_shown = false;
}

static const char *target_name(Arena *arena, const Target *target) {
    const Case *first = target->first_case;
    return arena_printf(arena, "%s%s", first->variant->name,
                        at_problem(arena, target->costing.sweep, first->problem));
}

static Rounded rounded_trial(const Target *target, const Trial *trial) {
    const Costing *costing = &target->costing;
    return rounded_quantity((Estimate){cost_value(costing, trial->cost), NAN, NAN},
                            costing->sweep->metrics.items[costing->measure].unit);
}

static const char *count_text(Arena *arena, const Tuner *tuner, size_t number) {
    double most = fmin((double)tuner->max_trials, search_space_size(tuner->space));
    return arena_printf(arena, "[%zu/%.0f]", number, fmax(most, (double)number));
}

static const char *doing(Arena *arena, const Tuner *tuner, SampleRole role) {
    switch (role) {
    case ROLE_WARM_UP:
        return "warming up";
    case ROLE_SEARCH:
        return arena_printf(arena, "searching %s",
                            count_text(arena, tuner, tuner->trials.count + 1));
    case ROLE_RACE:
        return arena_printf(arena, "racing the best %zu", tuner->race.leader_count);
    default:
        return role == ROLE_FINAL ? "measuring the winner afresh" : "measuring the baseline afresh";
    }
}

static void on_starting(void *context, const Target *target, const Case *sweep_case,
                        SampleRole role) {
    TuneProgress *progress = context;
    if (progress->quiet)
        return;
    Arena arena = {0};
    const Trial *best = tuner_favourite(&target->tuner);
    const char *line = arena_printf(&arena, "%s: %s", target_name(&arena, target),
                                    doing(&arena, &target->tuner, role));
    if (console_is_terminal(STDERR_FILENO)) {
        if (best)
            line = arena_printf(&arena, "%s, best %s", line, rounded_trial(target, best).value);
        console_status(
            arena_printf(&arena, "%s; now %s", line,
                         values_name(&arena, target->costing.sweep, sweep_case->values,
                                     axes_of_tuning(target->costing.sweep), VOICE_LISTED)));
        progress->line_shown = true;
    } else if ((role == ROLE_RACE || role == ROLE_FINAL) &&
               hash_index_add(&progress->said, hash_word(target->first_case->identity, role))) {
        console_notice("%s", line);
    }
    arena_release(&arena);
}

/* Failures are expected in a search, so only the first of each kind is told. The report has all. */
static void tell_trouble(TuneProgress *progress, const char *name, Status status,
                         const char *reason) {
    if (!hash_index_add(&progress->said, hash_word(0, status)))
        return;
    clear_line(progress);
    console_notice("%s: %s: %s", name, status_name(status), reason);
}

static void on_finished(void *context, const Target *target, const Case *sweep_case,
                        const Sample *sample, const char *why_wrong) {
    TuneProgress *progress = context;
    const Sweep *sweep = target->costing.sweep;
    const Tuner *tuner = &target->tuner;
    const Trial *best = tuner_favourite(tuner);
    if (progress->quiet)
        return;
    Arena arena = {0};
    const char *name = case_name(&arena, sweep, sweep_case,
                                 axes_of_tuning(sweep) | axes_that_vary(sweep), VOICE_LISTED);
    if (why_wrong || (sample->status != STATUS_OK && sample->status != STATUS_SKIPPED))
        tell_trouble(progress, name, why_wrong ? STATUS_WRONG : sample->status,
                     why_wrong ? why_wrong : sample->reason);
    else if (sample->role == ROLE_SEARCH && !console_is_terminal(STDERR_FILENO) &&
             best == &tuner->trials.items[tuner->trials.count - 1])
        console_notice("%s %s: %s", count_text(&arena, tuner, tuner->trials.count), name,
                       rounded_trial(target, best).value);
    arena_release(&arena);
}

static void on_ended(void *context) {
    TuneProgress *progress = context;
    clear_line(progress);
    hash_index_release(&progress->said);
}

TuneEvents tune_progress_events(TuneProgress *progress) {
    return (TuneEvents){progress, on_starting, on_finished, on_ended};
}
