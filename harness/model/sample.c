#include "model/sample.h"

#include <math.h>
#include <string.h>

static const NamedText flag_texts[FLAG_COUNT] = {
    [FLAG_OVERSUBSCRIBED] = {"oversubscribed", "more threads than usable CPUs"},
    [FLAG_CONFINED] = {"confined",
                       "its threads or ranks were kept to fewer cores than they asked for; widen "
                       "or remove the binding in its launcher, script or env"},
    [FLAG_SMALL_TEAM] = {"small-team", "the program used fewer threads than it was asked to"},
    [FLAG_LARGE_TEAM] = {"large-team", "the program used more threads or CPUs than it was given"},
    [FLAG_FIRST_RUN_DIFFERS] = {"first-run-differs",
                                "the first process took far longer than the rest, and left files "
                                "that may have spared them the work"},
    [FLAG_EMPTY_FOLDER] = {"empty-folder",
                           "it listed its working folder, which had no inputs; name "
                           "them as {config_dir}/FILE, or set \"cwd\""},
    [FLAG_SAME_PROGRAM] = {"same-program", "builds with different settings gave the same bytes"},
    [FLAG_OTHER_LOAD] = {"other-load", "other work was running on the same CPUs"},
    [FLAG_STOPPED] = {"stopped", "the process was stopped for part of the time"},
    [FLAG_SUSPENDED] = {"suspended", "the machine slept during a sample"},
    [FLAG_GPU_THROTTLED] = {"gpu-throttled", "the GPU was slowed by its power or heat limit"},
    [FLAG_GPU_SHARED] = {"gpu-shared", "another process was using the GPU"},
    [FLAG_WARM_START] = {"warm-start", "end-to-end time leaves out starting the CUDA driver"},
    [FLAG_ZERO_TIME] = {"zero-time", "the program reported a kernel time of 0, which is not used"},
    [FLAG_OVER_WALL] = {"over-wall",
                        "the reported kernel time is longer than the process ran; check its unit"},
    [FLAG_OUTPUT_CUT] = {"output-cut", "the middle of a very long output was not searched"},
    [FLAG_AMBIGUOUS_NUMBER] =
        {"ambiguous-number",
         "a printed number can be read in two ways, as 1,200 can, or each worker "
         "prints one and it needs \"match\"; `sweepbench try` shows how it was read"},
    [FLAG_COARSE_TIMER] = {"coarse-timer", "the time is printed with so few digits that the last "
                                           "is over 1% of it; the interval allows for that"},
    [FLAG_FILES_UNKNOWN] = {"files-unknown", "not all the files that it reads could be seen, so an "
                                             "edit may go unnoticed; list them in \"sources\""},
    [FLAG_DISCARDED] = {"discarded", "left out of the statistics and measured again"},
    [FLAG_REMEASURED] = {"remeasured",
                         "a stopped or suspended sample was discarded and taken again"},
    [FLAG_OLD_VERSION] = {"old-version",
                          "the case or its baseline has changed since it was measured"},
    [FLAG_SEARCH_ONLY] =
        {"search-only", "a search took these few samples, and a good time among many may be luck"},
    [FLAG_IMPRECISE] = {"imprecise", "its interval is wider than \"precision\" asks: the budget or "
                                     "max_repeats ended, or more samples cannot narrow it"},
    [FLAG_BORROWED] = {"borrowed", "its interval rests partly on the scatter of a smaller problem"},
    [FLAG_OTHER_RUN] =
        {"other-run",
         "the case that it is held against was measured in another run, or part of one"},
    [FLAG_UNCHECKED] = {"unchecked", "this case or its baseline reports no usable checksum "
                                     "or value, so the answer may be wrong"},
};

const char *status_name(Status status) {
    static const char *const names[STATUS_COUNT] = {"ok", "failed", "timeout", "wrong", "skipped"};
    return names[status];
}

const RoleTraits role_traits[ROLE_COUNT] = {
    [ROLE_TIMED] = {"timed", "measuring", .counts = true, .fails_case = true},
    [ROLE_PILOT] = {"pilot", "measuring", WATCH_THE_MEASURE, .fails_case = true},
    [ROLE_OBSERVED] = {"observed", "measuring", WATCH_FROM_INSIDE, .for_observer = true},
    [ROLE_METERED] = {"metered", "measuring", .for_observer = true},
    [ROLE_CONTROL] = {"control", "taking a control sample of", .extra = true},
    [ROLE_SEARCH] = {"search", "trying", WATCH_THE_MEASURE, .counts = true, .fails_case = true,
                     .for_tuning = true},
    [ROLE_RACE] = {"race", "racing", WATCH_THE_MEASURE, .counts = true, .fails_case = true,
                   .for_tuning = true},
    [ROLE_FINAL] = {"final", "measuring", .counts = true, .fails_case = true, .for_tuning = true,
                    .fresh = true},
    [ROLE_BASELINE] = {"baseline", "measuring", .counts = true, .fails_case = true,
                       .for_tuning = true, .fresh = true},
    [ROLE_PAIR] = {"pair", "comparing", WATCH_THE_MEASURE, .counts = true, .fails_case = true,
                   .for_tuning = true},
    [ROLE_WARM_UP] = {"warm-up", "warming up", WATCH_NOTHING, .extra = true},
};

const char *flag_name(Flag flag) {
    return flag_texts[flag].name;
}

const char *flag_meaning(Flag flag) {
    return flag_texts[flag].value;
}

void flags_describe(Text *text, unsigned flags, const char *separator) {
    const char *before = "";
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        if (set_has(flags, flag)) {
            text_printf(text, "%s%s", before, flag_name(flag));
            before = separator;
        }
    }
}

const char *machine_fact(const Machine *machine, const char *name) {
    LIST_EACH (fact, machine->facts)
        if (string_equal(fact->name, name))
            return fact->value;
    return NULL;
}

Sample sample_blank(Arena *arena, const Sweep *sweep) {
    Sample sample = {.exit_code = -1, .started_s = NAN};
    sample.values = arena_array(arena, sweep->metrics.count, sizeof *sample.values);
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        sample.values[id] = NAN;
    return sample;
}

double sample_cost_s(const Sample *sample) {
    return sample->values[METRIC_WALL] + sample->untimed_s;
}

bool sample_counts(const Sample *sample) {
    return sample->status == STATUS_OK && role_traits[sample->role].counts &&
           !sample_is_discarded(sample);
}

/* A whole number is exact unless it is a time or a rate. */
static bool is_rounded(const Metric *metric, double step) {
    return metric_is_time(metric) ||
           (metric_is_user_defined(metric) && (step != 1 || strchr(metric->unit, '/')));
}

void sample_set_printed(Arena *arena, const Sweep *sweep, Sample *sample, MetricId metric,
                        double value, double step) {
    static const double NEGLIGIBLE_SHARE = 1e-4;
    bool matters = step >= NEGLIGIBLE_SHARE * fabs(value) && isfinite(step) &&
                   is_rounded(&sweep->metrics.items[metric], step);
    sample->values[metric] = value;
    if (matters && !sample->steps)
        sample->steps = arena_array(arena, sweep->metrics.count, sizeof *sample->steps);
    if (sample->steps)
        sample->steps[metric] = matters ? step : 0;
}

double samples_step(const Samples *samples, MetricId metric) {
    double finest = INFINITY;
    LIST_EACH (sample, *samples) {
        if (sample_counts(sample))
            finest = fmin(finest, sample->steps ? sample->steps[metric] : 0);
        if (finest == 0)
            break;
    }
    return isfinite(finest) ? finest : 0;
}

bool sample_is_of_other_race(const Sample *sample, const Sweep *sweep) {
    return (sample->role == ROLE_RACE || sample->role == ROLE_FINAL) && sample->run &&
           !string_equal(sample->run->tuned_by,
                         sweep->metrics.items[sweep->measures.items[0]].name);
}

bool sample_is_discarded(const Sample *sample) {
    return set_has(sample->flags, FLAG_DISCARDED);
}

static const unsigned PAUSE_FLAGS = 1u << FLAG_STOPPED | 1u << FLAG_SUSPENDED;

bool sample_was_paused(const Sample *sample) {
    return sample->flags & PAUSE_FLAGS;
}

bool flags_show_disturbance(unsigned flags) {
    return flags &
           (PAUSE_FLAGS | 1u << FLAG_OTHER_LOAD | 1u << FLAG_GPU_THROTTLED | 1u << FLAG_GPU_SHARED);
}

bool sample_is_disturbed(const Sample *sample) {
    return sample_counts(sample) && flags_show_disturbance(sample->flags);
}

/* The samples of one run stand together in the list. */
const Run *samples_main_run(const Samples *samples) {
    const Run *main_run = NULL, *run = NULL;
    size_t most = 0, count = 0;
    LIST_EACH (sample, *samples) {
        if (!sample_counts(sample))
            continue;
        count = sample->run == run ? count + 1 : 1;
        run = sample->run;
        if (count >= most) {
            most = count;
            main_run = run;
        }
    }
    return main_run;
}

static bool is_in_pair(const Sample *sample) {
    return sample->paired && !sample->provisional && !sample_is_discarded(sample);
}

static bool share_round(const Sample *a, const Sample *b) {
    return a->run == b->run && a->round == b->round;
}

const Sample *samples_partner(const Samples *others, const Sample *sample) {
    if (!is_in_pair(sample))
        return NULL;
    SEARCH_SORTED(at, others->count,
                  others->items[at].order < sample->order &&
                      !share_round(&others->items[at], sample));
    for (; at < others->count && share_round(&others->items[at], sample); at++)
        if (is_in_pair(&others->items[at]))
            return &others->items[at];
    return NULL;
}

bool sample_has_answer(const Sample *sample) {
    return sample->checksum || !isnan(sample->values[METRIC_VALUE]);
}

const Sample *samples_reference(const Samples *samples) {
    LIST_EACH (sample, *samples)
        if (sample_counts(sample))
            return sample;
    return NULL;
}
