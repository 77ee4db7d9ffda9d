#include "cli/progress.h"

#include "base/clock.h"
#include "cli/console.h"
#include "model/naming.h"
#include "report/words/names.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_CELLS = 20 };
static const double REDRAW_S = 0.1;

void outlook_add_time(Text *text, const Outlook *outlook) {
    if (outlook->unknown && outlook->unknown == outlook->remaining)
        text_add(text, "unknown");
    else
        text_printf(text, "%s %s", outlook->unknown || outlook->errs_low ? "at least" : "about",
                    duration_text(ceil(outlook->seconds)).string);
}

static void clear_bar(Progress *progress) {
    if (progress->bar_shown)
        console_status("");
    progress->bar_shown = false;
}

/* The outlook walks every case, so a large sweep's is renewed less often. */
static void add_counts(Progress *progress, Text *text) {
    double now = clock_seconds(CLOCK_BOOTTIME);
    if (now - progress->outlook_at_s > 1e-6 * (double)progress->schedule->plan->cases.count) {
        progress->outlook = forecast_outlook(&progress->schedule->forecast);
        progress->outlook_at_s = now;
    }
    size_t done = progress->outlook.done - progress->done_before,
           total = done + progress->outlook.remaining;
    if (progress->terminal) {
        text_add_char(text, '[');
        for (size_t cell = 0; cell < BAR_CELLS; cell++)
            text_add_char(text, cell * total < done * BAR_CELLS ? '#' : '.');
        text_printf(text, "] %zu/%zu ", done, total);
    } else {
        text_printf(text, "[%zu/%zu] ", done, total);
    }
}

static void add_time_left(const Progress *progress, Text *text) {
    double now = clock_seconds(CLOCK_BOOTTIME);
    Outlook outlook = progress->outlook;
    if (progress->current && !progress->waiting && !role_traits[progress->role].extra)
        outlook.seconds -=
            fmin(now - progress->started_at_s,
                 forecast_at_least(&progress->schedule->forecast, progress->current));
    if (outlook.seconds > progress->schedule->deadline_s - now)
        outlook = (Outlook){.seconds = progress->schedule->deadline_s - now};
    outlook.seconds = fmax(0, outlook.seconds);
    text_add(text, "left: ");
    outlook_add_time(text, &outlook);
}

static const char *trial_text(const Target *target, const Trial *trial, Arena *arena) {
    const char *unit = target->space->sweep->metrics.items[target->measure].unit;
    return arena_string(
        arena, rounded_quantity((Estimate){target_value(target, trial), NAN, NAN}, unit).value);
}

static const char *count_text(Arena *arena, const Tuner *tuner, size_t number) {
    double most = fmin((double)tuner->max_trials, search_space_size(tuner->space));
    return arena_printf(arena, "[%zu/%.0f]", number, fmax(most, (double)number));
}

static const char *stage_text(Arena *arena, const Tuner *tuner, SampleRole role) {
    switch (role) {
    case ROLE_SEARCH:
        return arena_printf(arena, "searching %s",
                            count_text(arena, tuner, tuner->trials.count + 1));
    case ROLE_RACE:
        return arena_printf(arena, "racing the best %zu", tuner->race.count);
    case ROLE_FINAL:
        return "measuring the winner afresh";
    case ROLE_BASELINE:
        return "measuring the baseline afresh";
    default:
        return role_traits[role].doing;
    }
}

static const char *search_text(Arena *arena, const Progress *progress, const Target *target) {
    const Case *first = target->first_case;
    return arena_printf(arena, "%s%s: %s", first->variant->name,
                        at_problem(arena, target->space->sweep, first->problem),
                        progress->waiting ? "waiting for quiet"
                                          : stage_text(arena, &target->tuner, progress->role));
}

static void add_search_line(const Progress *progress, const Target *target, Text *text) {
    const Sweep *sweep = target->space->sweep;
    const Trial *best = tuner_favourite(&target->tuner);
    Arena arena SCOPED(arena_release) = {0};
    text_add(text, search_text(&arena, progress, target));
    if (best)
        text_printf(text, ", best %s", trial_text(target, best, &arena));
    text_printf(
        text, "; now %s",
        values_name(&arena, sweep, progress->current->values, axes_of_tuning(sweep), VOICE_LISTED));
}

static void add_run_line(Progress *progress, Text *text) {
    if (progress->role != ROLE_PAIR) { /* Nothing tells how many pairs are to come. */
        add_counts(progress, text);
        add_time_left(progress, text);
        text_add(text, "  ");
    }
    if (progress->waiting || role_traits[progress->role].extra || progress->role == ROLE_PAIR)
        text_printf(text, "%s ",
                    progress->waiting ? "waiting for quiet:" : role_traits[progress->role].doing);
    case_describe(text, progress->schedule->plan->sweep, progress->current);
}

static void draw_bar(void *context) {
    Progress *progress = context;
    double now = clock_seconds(CLOCK_BOOTTIME);
    if (!progress->terminal || progress->quiet || !progress->current ||
        (progress->bar_shown && now - progress->drawn_at_s < REDRAW_S))
        return;
    Text text SCOPED(text_release) = {0};
    const Target *target = target_of(&progress->job->targets, progress->current);
    if (target)
        add_search_line(progress, target, &text);
    else
        add_run_line(progress, &text);
    console_status(text_string(&text));
    progress->bar_shown = true;
    progress->drawn_at_s = now;
}

static void on_starting(void *context, const Case *sweep_case, SampleRole role) {
    Progress *progress = context;
    progress->current = sweep_case;
    progress->role = role;
    progress->waiting = false;
    progress->started_at_s = clock_seconds(CLOCK_BOOTTIME);
    draw_bar(progress);
    const Target *target = target_of(&progress->job->targets, sweep_case);
    if (target && !progress->terminal && !progress->quiet &&
        (role == ROLE_RACE || role == ROLE_FINAL) &&
        hash_index_add(&progress->said, hash_word(target->first_case->identity, role))) {
        Arena arena SCOPED(arena_release) = {0};
        console_notice("%s", search_text(&arena, progress, target));
    }
}

static void add_outcome(Text *text, const Sample *sample, const char *wrong) {
    if (wrong || sample->status != STATUS_OK) {
        text_printf(text, ": %s: ", status_name(wrong ? STATUS_WRONG : sample->status));
        text_add_one_line(text, wrong ? wrong : sample->reason);
    } else {
        text_printf(text, ": %s%s%.4g s", sample->role == ROLE_TIMED ? "" : role_name(sample->role),
                    sample->role == ROLE_TIMED ? "" : ", ", sample->values[METRIC_E2E]);
        if (!isnan(sample->values[METRIC_KERNEL]))
            text_printf(text, ", kernel %.4g s", sample->values[METRIC_KERNEL]);
    }
    if (sample->flags) {
        text_add(text, " [");
        flags_describe(text, sample->flags, ", ");
        text_add_char(text, ']');
    }
}

/* Trouble is told once for a case, and once for all of a variant's cases that share it. */
static bool is_news(Progress *progress, const Case *sweep_case, const char *reason) {
    return reason && hash_index_add(&progress->said, sweep_case->identity) &&
           hash_index_add(&progress->said, hash_string(sweep_case->variant->position, reason));
}

/* Failures are expected in a search, so only the first of each kind is told. The report has all. */
static void tell_of_trial(Progress *progress, const Target *target, const Case *sweep_case,
                          const Sample *sample, const char *wrong) {
    const Sweep *sweep = target->space->sweep;
    const Tuner *tuner = &target->tuner;
    const Trial *best = tuner_favourite(tuner);
    Status status = wrong ? STATUS_WRONG : sample->status;
    Arena arena SCOPED(arena_release) = {0};
    const char *name = case_name(&arena, sweep, sweep_case,
                                 axes_of_tuning(sweep) | axes_that_vary(sweep), VOICE_LISTED);
    if (status != STATUS_OK && status != STATUS_SKIPPED &&
        hash_index_add(&progress->said, hash_word(0, status))) {
        clear_bar(progress);
        console_notice("%s: %s: %s", name, status_name(status), wrong ? wrong : sample->reason);
    } else if (sample->role == ROLE_SEARCH && !progress->terminal && best &&
               best == &tuner->trials.items[tuner->trials.count - 1]) {
        console_notice("%s %s: %s", count_text(&arena, tuner, tuner->trials.count), name,
                       trial_text(target, best, &arena));
    }
}

static void on_finished(void *context, const Case *sweep_case, const Sample *sample,
                        const char *wrong) {
    Progress *progress = context;
    const Target *target = target_of(&progress->job->targets, sweep_case);
    progress->current = NULL;
    if (target) {
        if (!progress->quiet && !sample_is_discarded(sample))
            tell_of_trial(progress, target, sweep_case, sample, wrong);
        return;
    }
    bool news = is_news(progress, sweep_case, wrong ? wrong : sample->reason);
    bool logging = !progress->terminal && !progress->quiet && !progress->job->request.is_brief;
    if (sample->status == STATUS_SKIPPED ? !news || progress->quiet : !news && !logging)
        return;
    Text text SCOPED(text_release) = {0};
    clear_bar(progress);
    if (logging && sample->role != ROLE_PAIR)
        add_counts(progress, &text);
    case_describe(&text, progress->schedule->plan->sweep, sweep_case);
    add_outcome(&text, sample, wrong);
    if (logging && sample->role != ROLE_PAIR && progress->outlook.remaining) {
        text_add(&text, "; ");
        add_time_left(progress, &text);
    }
    text_add_char(&text, '\n');
    fputs(text.bytes, stderr);
}

static void on_waiting(void *context, const Case *sweep_case, double until_s) {
    Progress *progress = context;
    progress->current = sweep_case;
    progress->waiting = true;
    if (!progress->quiet && !progress->terminal)
        console_notice("the machine is busy; waiting up to %s for it to be quiet",
                       duration_text(until_s - clock_seconds(CLOCK_BOOTTIME)).string);
}

static void on_variant_skipped(void *context, const Variant *variant, size_t cases,
                               const char *reason) {
    Progress *progress = context;
    progress->current = NULL;
    if (progress->quiet || !cases)
        return;
    clear_bar(progress);
    console_notice("%s cannot run here (%zu case%s skipped): %s", variant->name, cases,
                   plural(cases), reason);
}

static void on_file_changed(void *context, const Variant *variant, const char *path) {
    clear_bar(context);
    if (present_is_product(context_files(&((Progress *)context)->job->runner.context), path))
        console_notice(
            "the sweep itself writes %s, so that is no source; %s is measured after the others",
            path, variant->name);
    else
        console_notice(
            "%s changed during the run; the new version of %s is measured after the others", path,
            variant->name);
}

static void announce(const Plan *plan, const Outlook *outlook) {
    size_t failed = 0, cases = 0;
    LIST_EACH (planned, plan->cases) {
        failed += planned->selected && planned->state == PLAN_FAILED;
        cases += !planned->sweep_case->variant->limit;
    }
    console_notice("%s: %zu case%s; %zu sample%s stored, %zu to measure", plan->sweep->name, cases,
                   plural(cases), outlook->done, plural(outlook->done), outlook->remaining);
    if (failed)
        console_notice("%zu case%s went wrong earlier; --retry-failed measures %s again", failed,
                       plural(failed), failed == 1 ? "it" : "them");
}

void progress_begin(void *context, Schedule *schedule, Job *job) {
    Progress *progress = context;
    Outlook outlook = forecast_outlook(&schedule->forecast);
    *progress = (Progress){.quiet = progress->quiet,
                           .terminal = console_is_terminal(STDERR_FILENO),
                           .schedule = schedule,
                           .job = job,
                           .done_before = outlook.done};
    if (!progress->quiet && !job->request.is_brief && !job->request.max_trials &&
        job->request.bisect_threshold == 0)
        announce(schedule->plan, &outlook);
    schedule->events = (ScheduleEvents){.context = progress,
                                        .starting = on_starting,
                                        .finished = on_finished,
                                        .waiting = on_waiting,
                                        .variant_skipped = on_variant_skipped,
                                        .file_changed = on_file_changed};
    job->runner.launcher.tick = draw_bar;
    job->runner.launcher.tick_context = progress;
}

void progress_end(void *context) {
    Progress *progress = context;
    clear_bar(progress);
    progress->job->runner.launcher.tick = NULL;
    hash_index_release(&progress->said);
}
