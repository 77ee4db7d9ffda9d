#include "cases/cases.h"
#include "cli/console.h"
#include "cli/job.h"
#include "measure/sampler.h"
#include "model/observed.h"
#include "output/verify.h"
#include "schedule/tune/tune.h"

#include <math.h>
#include <string.h>

enum { LINES_SHOWN_AT_EACH_END = 40 };

static void add_values(Text *out, const Sweep *sweep, const Sample *sample) {
    text_printf(out, "  read     wall_s=%.6g e2e_s=%.6g", sample->values[METRIC_WALL],
                sample->values[METRIC_E2E]);
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        if (metric_is_printed(&sweep->metrics.items[id]) && !isnan(sample->values[id]))
            text_printf(out, " %s=%.15g", sweep->metrics.items[id].name, sample->values[id]);
    if (sample->checksum) {
        text_add(out, " checksum=");
        text_add_one_line(out, sample->checksum);
    }
    text_add_char(out, '\n');
}

static void add_output(Text *out, const Output *output) {
    Text all = {0};
    output_describe(&all, output);
    size_t total = 0, number = 0;
    for (const char *at = all.bytes; (at = strchr(at, '\n')); at++)
        total++;
    char *rest = all.bytes;
    for (const char *line; number < total && (line = strsep(&rest, "\n")); number++) {
        if (number < LINES_SHOWN_AT_EACH_END || total - number <= LINES_SHOWN_AT_EACH_END) {
            text_add(out, "    | ");
            text_add_one_line(out, line);
            text_add_char(out, '\n');
        } else if (number == LINES_SHOWN_AT_EACH_END) {
            text_printf(out, "    (%zu lines left out)\n",
                        total - 2 * (size_t)LINES_SHOWN_AT_EACH_END);
        }
    }
    text_release(&all);
}

/* Returns whether the attempt went well or was skipped. */
static bool add_verdict(Text *out, const Sweep *sweep, const Attempt *attempt,
                        const Attempt *baseline) {
    const Sample *sample = &attempt->entry.sample;
    if (exit_codes_include(&attempt->sweep_case->variant->exit_codes, sample->exit_code))
        add_values(out, sweep, sample);
    if (attempt->changed_file) {
        text_printf(out, "  failed   %s changed while it ran\n", attempt->changed_file);
        return false;
    }
    if (sample->status != STATUS_OK) {
        text_printf(out, "  %-8s ", status_name(sample->status));
        text_add_one_line(out, sample->reason);
        text_add_char(out, '\n');
        if (sample->status != STATUS_SKIPPED && attempt->entry.output.out)
            add_output(out, &attempt->entry.output);
        return sample->status == STATUS_SKIPPED;
    }
    bool comparable = attempt != baseline && baseline->sweep_case &&
                      attempt->sweep_case->answer_baseline == baseline->sweep_case &&
                      baseline->entry.sample.status == STATUS_OK;
    Text why = {0};
    Verified verdict = verify_sample(sweep, attempt->sweep_case->variant, sample,
                                     comparable ? &baseline->entry.sample : NULL, &why);
    if (verdict == VERIFIED_WRONG)
        text_printf(out, "  wrong    %s\n", why.bytes);
    else
        text_printf(out, "  ok%s\n",
                    verdict == VERIFIED_UNCHECKED ? ""
                                                  : "       its answer agrees with the baseline's");
    text_release(&why);
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if (sample->flags >> flag & 1)
            text_printf(out, "  flag     %s: %s\n", flag_name(flag), flag_meaning(flag));
    if (isnan(sample->values[METRIC_KERNEL]) && !attempt->sweep_case->variant->kernel_from) {
        text_add(out,
                 "  note     no kernel time was read, so only end-to-end time will be reported\n");
        add_output(out, &attempt->entry.output);
    }
    return verdict != VERIFIED_WRONG;
}

static void add_observed(Text *out, const Sweep *sweep, const Sample *sample) {
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++) {
        if (!sample_was_watched(sample, kind))
            continue;
        text_printf(out, "  %-8s", observer_names[kind]);
        for (ObservedId id = 0; id < OBSERVED_COLUMNS; id++) {
            double value = sample->values[observed_id(sweep, id)];
            if (observed_metrics[id].observer == kind && !isnan(value))
                text_printf(out, " %s=%.*g", observed_metrics[id].metric.name,
                            value == round(value) ? 15 : 6, value);
        }
        const char *gap =
            sample->status == STATUS_OK ? sample->observed->gaps[kind] : sample->reason;
        text_printf(out, "%s%s\n", gap ? " " : "", gap ? gap : "");
    }
}

/* Shows what the observers see, which takes a second process if some of them load a probe. */
static bool try_observers(Job *job, const Attempt *timed, Text *out, Error *error) {
    add_observed(out, &job->sweep, &timed->entry.sample);
    if (!observers_for_role(&job->sweep, timed->sweep_case->variant, ROLE_OBSERVED))
        return true;
    Attempt attempt = {
        .sweep_case = timed->sweep_case, .role = ROLE_OBSERVED, .deadline_s = INFINITY};
    bool ok = sampler_take(&job->runner, &attempt, error);
    if (ok)
        add_observed(out, &job->sweep, &attempt.entry.sample);
    arena_release(&attempt.arena);
    return ok;
}

/* `*status` keeps the worst exit status so far. */
static bool try_variant(Job *job, const Variant *variant, Attempt *attempt, const Attempt *baseline,
                        int *status, Error *error) {
    Text out = {0};
    *attempt = (Attempt){.sweep_case = variant_smallest_case(&job->sweep, variant),
                         .role = ROLE_TIMED,
                         .deadline_s = INFINITY};
    if (!attempt->sweep_case)
        return true;
    attempt->trace = &out;
    case_describe(&out, &job->sweep, attempt->sweep_case);
    text_add_char(&out, '\n');
    bool ok = sampler_take(&job->runner, attempt, error);
    if (ok && !add_verdict(&out, &job->sweep, attempt, baseline) && !*status)
        *status = EXIT_BAD_CASE;
    if (ok && attempt->entry.sample.status == STATUS_OK)
        ok = try_observers(job, attempt, &out, error);
    if (ok && console_write(&out) != 0)
        *status = ERROR_MACHINE;
    attempt->trace = NULL;
    text_release(&out);
    return ok;
}

static bool is_chosen(const Variant *variant, const Options *options) {
    return !options->only.count || strings_contain(&options->only, variant->name);
}

static int try(const Options *options) {
    Job job;
    Error error;
    Attempt baseline = {0};
    int status = 0;
    interrupt_catch();
    bool ok = job_open_for_trying(&job, job_request(options), &error);
    if (ok && is_chosen(job.sweep.baseline, options))
        ok = try_variant(&job, job.sweep.baseline, &baseline, &baseline, &status, &error);
    LIST_EACH (variant, job.sweep.variants) {
        Attempt attempt = {0};
        if (ok && *variant != job.sweep.baseline && is_chosen(*variant, options))
            ok = try_variant(&job, *variant, &attempt, &baseline, &status, &error);
        arena_release(&attempt.arena);
    }
    arena_release(&baseline.arena);
    job_release(&job);
    return interrupt_signal() ? 128 + interrupt_signal() : ok ? status : console_fail(&error);
}

const Command command_try = {
    .name = "try",
    .operands = "[CONFIG]",
    .max_operands = 1,
    .summary = "Run each variant once and show what is read from it",
    .details = "Runs each variant's smallest case and shows the command, the lines that matched\n"
               "and the values read. If a pattern finds nothing, it shows the output that was\n"
               "searched. It stores nothing. CONFIG defaults to sweep.json.\n",
    .options = {"dir", "only", "set"},
    .run = try,
};
