#include "commands/try.h"

#include "cli/console.h"
#include "cli/job.h"
#include "model/naming.h"
#include "model/observed.h"

#include <math.h>
#include <string.h>

enum { LINES_SHOWN_AT_EACH_END = 40, LONGEST_LINE = 300 };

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

/* What is no text has been stored with U+FFFD in place of its bytes. */
static bool is_binary(const char *line) {
    size_t replaced = 0;
    for (const char *at = line; (at = strstr(at, "\uFFFD")); at++)
        replaced++;
    return replaced > 4 && replaced * 10 > strlen(line);
}

static void add_output(Text *out, const Output *output) {
    Text all SCOPED(text_release) = {0};
    output_describe(&all, output);
    Arena arena SCOPED(arena_release) = {0};
    Strings lines = {0};
    size_t binary = 0;
    char *rest = all.bytes;
    for (const char *line; (line = strsep(&rest, "\n")) && rest;) {
        if (is_binary(line))
            binary++;
        else
            list_push(&arena, &lines, line);
    }
    size_t total = lines.count;
    for (size_t number = 0; number < total; number++) {
        const char *line = lines.items[number];
        if (number < LINES_SHOWN_AT_EACH_END || total - number <= LINES_SHOWN_AT_EACH_END) {
            text_printf(out, "    | %s%s\n", arena_one_line(&arena, line, LONGEST_LINE),
                        strlen(line) > LONGEST_LINE ? "..." : "");
        } else if (number == LINES_SHOWN_AT_EACH_END) {
            text_printf(out, "    (%zu lines left out)\n",
                        total - 2 * (size_t)LINES_SHOWN_AT_EACH_END);
        }
    }
    if (binary)
        text_add(out, "    (binary output left out)\n");
}

/* Returns whether the attempt went well or was skipped. */
static bool add_verdict(Text *out, const Sweep *sweep, const TriedVariant *tried) {
    const Attempt *attempt = &tried->timed;
    const Sample *sample = &attempt->entry.sample;
    if (attempt_exited_well(attempt))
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
    Verified verdict = tried->verified;
    if (verdict == VERIFIED_WRONG)
        text_printf(out, "  wrong    %s\n", tried->why_wrong.bytes);
    else
        text_printf(out, "  ok%s\n",
                    verdict == VERIFIED_UNCHECKED ? ""
                                                  : "       its answer agrees with the baseline's");
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if (set_has(sample->flags, flag))
            text_printf(out, "  flag     %s: %s\n", flag_name(flag), flag_meaning(flag));
    if (set_has(sample->flags, FLAG_FIRST_RUN_DIFFERS))
        text_add(out, "  note     a run will find those files too, and not be flagged; if they are "
                      "its output, remove them in \"prepare\"\n");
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
        text_printf(out, "  %-8s", observer_table[kind].name);
        OBSERVED_EACH (id) {
            double value = sample->values[observed_id(sweep, id)];
            if (metric_is_shown_for(&builtin_metrics[id], kind) && !isnan(value))
                text_printf(out, " %s=%.*g", builtin_metrics[id].name,
                            value == round(value) ? 15 : 6, value);
        }
        const NamedRow *longest = sample->observed->rows[kind].items;
        for (size_t i = 0; sample->observed->rows[kind].count && i < ROW_NAMES; i++)
            if (longest->names[i])
                text_printf(out, "%s %s", i ? "" : " longest:", longest->names[i]);
        const char *gap =
            sample->status == STATUS_OK ? sample->observed->gaps[kind] : sample->reason;
        text_printf(out, "%s%s\n", gap ? " " : "", gap ? gap : "");
    }
}

/* The context is the worst exit status so far. */
static void show_tried(void *context, const Sweep *sweep, const TriedVariant *tried) {
    int *status = context;
    Text out SCOPED(text_release) = {0};
    case_describe(&out, sweep, tried->timed.sweep_case);
    text_printf(&out, "\n%s", text_string(&tried->trace));
    if (!add_verdict(&out, sweep, tried) && !*status)
        *status = EXIT_BAD_CASE;
    if (tried->timed.entry.sample.status == STATUS_OK)
        add_observed(&out, sweep, &tried->timed.entry.sample);
    if (tried->observed.sweep_case)
        add_observed(&out, sweep, &tried->observed.entry.sample);
    if (console_write(&out) != 0)
        *status = ERROR_MACHINE;
}

static int try(const Options *options) {
    Error error;
    int status = 0;
    interrupt_catch();
    if (!try_sweep(job_request(options), show_tried, &status, &error) && !interrupt_signal())
        status = console_fail(&error);
    return status_unless_interrupted(status);
}

const Command command_try = {
    .name = "try",
    .operands = "[CONFIG]",
    .max_operands = 1,
    .summary = "Run each variant once and show what is read from it",
    .details = "Runs each variant's smallest case and shows the command, the lines that matched\n"
               "and the values read. If a pattern finds nothing, it shows the output that was\n"
               "searched. A case that leaves files is run again, to see if they spare it work.\n"
               "It stores nothing. CONFIG defaults to sweep.json.\n",
    .options = {"dir", "only", "set", "revisions"},
    .run = try,
};
