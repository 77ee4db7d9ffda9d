#include "base/files.h"
#include "cli/console.h"
#include "cli/source.h"
#include "model/revision.h"
#include "report/topics/comparison_table.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    Source sources[2];
    Analysis analyses[2];
    const char *names[2];
    Comparison comparison;
    Arena arena;
} Sides;

static bool open_side(Sides *sides, size_t side, const Options *options, Error *error) {
    sides->names[side] = options_operand(options, side);
    if (!operand_open(&sides->sources[side], options, side, error))
        return false;
    analysis_build(&sides->analyses[side], &sides->sources[side].dataset);
    return true;
}

/* Two configs of one name share a folder, and may still have different samples in it. */
static bool is_held_against_itself(Sides *sides) {
    if (!string_equal(path_absolute(&sides->arena, sides->sources[0].results_folder),
                      path_absolute(&sides->arena, sides->sources[1].results_folder)))
        return false;
    bool any_pair = false;
    LIST_EACH (change, sides->comparison.changes) {
        if (!change->before || !change->after)
            continue;
        const CaseResult *old = change->before->result, *new = change->after->result;
        if (new->stale || old->status != new->status)
            return false;
        if (!old->samples.count || !new->samples.count)
            continue;
        if (old->samples.items[0].order != new->samples.items[0].order)
            return false;
        any_pair = true;
    }
    return any_pair;
}

static bool pair_sweeps(Sides *sides, const Options *options, double threshold, Error *error) {
    if (!open_side(sides, 0, options, error) || !open_side(sides, 1, options, error))
        return false;
    const Analysis *before = &sides->analyses[0], *after = &sides->analyses[1];
    sides->comparison = options->across_machines ? compare_machines(before, after)
                                                 : compare_sweeps(before, after, threshold);
    return !is_held_against_itself(sides) ||
           error_usage(error,
                       "%s and %s stand for the same samples; compare revisions or variants, or "
                       "copy %s before the next change and name the copy",
                       sides->names[0], sides->names[1], sides->sources[0].results_folder);
}

static const char *side_name(Arena *arena, const AxisValue *revision) {
    const char *name = revision_name(arena, revision);
    return string_equal(revision->text, WORKING_TREE) || string_starts_with(revision->text, name)
               ? name
               : arena_printf(arena, "%s (%.8s)", name, revision->text);
}

static bool pair_revisions(Sides *sides, const Options *options, double threshold, Error *error) {
    static const char usage[] = "compare needs OLD and NEW, or one SOURCE and --variants A,B, or a "
                                "SOURCE with two revisions";
    if (options->across_machines || (!options->operands.count && access(DEFAULT_CONFIG, F_OK) != 0))
        return error_usage(error, usage);
    if (!open_side(sides, 0, options, error))
        return false;
    const Sweep *sweep = sides->analyses[0].sweep;
    int axis = sweep_revision_axis(sweep);
    if (axis < 0)
        return error_usage(error, usage);
    const AxisValues *revisions = &sweep->axes.items[axis].values;
    sides->names[0] = side_name(&sides->arena, revisions->items[0]);
    sides->names[1] = side_name(&sides->arena, revisions->items[revisions->count - 1]);
    if (revisions->count < 2)
        return error_usage(error, "the revisions are all %s, so there is nothing to compare",
                           sides->names[0]);
    sides->comparison = compare_revisions(&sides->analyses[0], threshold);
    return true;
}

/* A name may itself hold commas: take the first comma that has a variant on either side. */
static bool split_names(Sides *sides, const Sweep *sweep, const char *list, Error *error) {
    const char *comma = strchr(list, ',');
    if (!comma)
        return error_usage(error, "--variants: expected two names as OLD,NEW, not \"%s\"", list);
    for (const char *at = comma; at; at = strchr(at + 1, ',')) {
        if (sweep_find_variant(sweep, arena_copy(&sides->arena, list, (size_t)(at - list))) &&
            sweep_find_variant(sweep, at + 1)) {
            comma = at;
            break;
        }
    }
    sides->names[0] = arena_copy(&sides->arena, list, (size_t)(comma - list));
    sides->names[1] = comma + 1;
    return true;
}

static bool pair_variants(Sides *sides, const Options *options, double threshold, Error *error) {
    const Variant *before, *after;
    if (options->operands.count > 1)
        return error_usage(error, "--variants compares within one SOURCE, but two were given");
    if (!open_side(sides, 0, options, error))
        return false;
    const Sweep *sweep = sides->analyses[0].sweep;
    if (!split_names(sides, sweep, options->variants, error) ||
        !sweep_need_variant(sweep, sides->names[0], &before, error) ||
        !sweep_need_variant(sweep, sides->names[1], &after, error))
        return false;
    if (before == after)
        return error_usage(error, "--variants: \"%s\" is named twice", before->name);
    sides->comparison = compare_variants(&sides->analyses[0], before, after, threshold);
    return true;
}

static bool pair_cases(Sides *sides, const Options *options, Error *error) {
    double threshold = DEFAULT_THRESHOLD;
    if (options->across_machines && (options->variants || options->threshold))
        return error_usage(error, "--across-machines gives no verdict on two SOURCEs, so it takes "
                                  "neither --variants nor --threshold");
    return threshold_option(options, &threshold, error) &&
           (options->variants              ? pair_variants
            : options->operands.count == 2 ? pair_sweeps
                                           : pair_revisions)(sides, options, threshold, error);
}

static int print_comparison(Sides *sides, Format format, bool strict) {
    Text out = {0};
    comparison_write(&out, &sides->comparison, sides->names[0], sides->names[1], format);
    int status = console_write(&out);
    text_release(&out);
    Strings warnings = comparison_warnings(&sides->arena, &sides->comparison);
    console_notices(&warnings);
    size_t unjudged = comparison_unjudged(&sides->comparison);
    if (unjudged)
        console_notice("%zu of %zu cases could not be judged%s", unjudged,
                       sides->comparison.changes.count,
                       strict ? "" : "; with --strict that would fail");
    bool passed = !comparison_regressions(&sides->comparison) &&
                  !sides->comparison.verdicts[VERDICT_STALE] && !(strict && unjudged);
    return !status && !passed ? EXIT_BAD_CASE : status;
}

static int compare(const Options *options) {
    Sides sides = {0};
    Error error;
    Format format;
    bool ok = format_parse(options->format, console_has_colour(STDOUT_FILENO), &format, &error) &&
              pair_cases(&sides, options, &error);
    int status = ok ? print_comparison(&sides, format, options->strict) : console_fail(&error);
    comparison_release(&sides.comparison);
    for (size_t side = 0; side < COUNT_OF(sides.sources); side++) {
        analysis_release(&sides.analyses[side]);
        source_release(&sides.sources[side]);
    }
    arena_release(&sides.arena);
    return status;
}

const Command command_compare = {
    .name = "compare",
    .operands = "[SOURCE] [--variants OLD,NEW] | OLD NEW",
    .max_operands = 2,
    .summary = "Judge the change between two revisions, variants or sweeps",
    .details = "For each case it gives the ratio of the new time to the old, its interval, and a\n"
               "verdict that is read off the interval. It exits 1 if a case is slower by more\n"
               "than the threshold, has stopped working, gives another answer, or has changed\n"
               "since it was measured; with --strict, also if one is inconclusive. Between two\n"
               "runs the interval allows for the machine's drift, which hides small changes, so\n"
               "prefer one SOURCE, whose sides are interleaved. Without --variants, its last\n"
               "revision is held against its first. Formats: text, md, csv, latex.\n",
    .options = {"dir", "set", "revisions", "variants", "measure", "threshold", "strict",
                "across-machines", "format"},
    .run = compare,
};
