#include "analysis/run_shift.h"

/* These are the variances of a median and of the mean of the middle half, over that of a mean. */
static const double MEDIAN_VARIANCE = M_PI / 2, MIDDLE_HALF_VARIANCE = 1.25;
/* This turns the median distance from the median into a 95% margin, for normal noise. */
static const double MARGIN_PER_DEVIATION = 1.96 * 1.4826;

typedef LIST(double) Numbers;

typedef struct {
    Analysis *analysis;
    SummaryRefs controlled; /* the cases that have control samples */
    HashIndex links;
} Linker;

/* The readings that the control samples give, and the sums from which their margin follows. */
typedef struct {
    Numbers logs;
    double stored_squares; /* of each case's readings times the margin of its stored median */
    double noise_squares;  /* of the margin of one sample, over all readings */
} Readings;

static Numbers values_in_run(const Samples *samples, SampleRole role, const Run *run, MetricId id) {
    Numbers values = {0};
    LIST_EACH (sample, *samples)
        if (sample->run == run && sample->role == role && sample->status == STATUS_OK &&
            !sample_is_discarded(sample) && !isnan(sample_time(sample, id)))
            list_push(NULL, &values, sample->values[id]);
    return values;
}

/* The margin that a distribution's median brings to any ratio, in logarithms; or NAN. */
static double median_margin(const Distribution *distribution) {
    Distribution twin = *distribution;
    return log(estimate_ratio(distribution, &twin).hi) / M_SQRT2;
}

static void add_readings(Readings *readings, const Summary *summary, const RunLink *link,
                         MetricId id) {
    Numbers controls = values_in_run(&summary->result->extras, ROLE_CONTROL, link->later, id);
    Numbers stored = values_in_run(&summary->result->samples, ROLE_TIMED, link->earlier, id);
    if (controls.count && 2 * stored.count >= summary->samples) {
        Distribution before = distribution_of(stored.items, stored.count);
        LIST_EACH (value, controls)
            list_push(NULL, &readings->logs, log(*value / before.median.value));
        /* A case that is spread over runs may have too few in this one to show its noise. */
        const Distribution *noisy =
            stored.count < MIN_SAMPLES_FOR_INTERVAL ? &summary->values[id] : &before;
        double one_sample = pow(median_margin(noisy), 2) * (double)noisy->count / MEDIAN_VARIANCE;
        double count = (double)controls.count;
        readings->stored_squares +=
            count * count * one_sample * MEDIAN_VARIANCE / (double)stored.count;
        readings->noise_squares += count * one_sample;
    }
    free(controls.items);
    free(stored.items);
}

static double mean_of_middle_half(const Distribution *distribution) {
    size_t cut = (distribution->count + 1) / 4;
    return distribution_mean(&(Distribution){.sorted = distribution->sorted + cut,
                                             .count = distribution->count - 2 * cut});
}

/* Controls are few, so their noise is taken from the stored samples of the same cases, unless they
 * show twice that variance themselves. It reorders the readings. */
static Shift shift_of(Readings *readings) {
    size_t count = readings->logs.count;
    if (!count)
        return (Shift){0};
    Distribution logs = distribution_of(readings->logs.items, count);
    double middle = mean_of_middle_half(&logs);
    LIST_EACH (reading, readings->logs)
        *reading = fabs(*reading - middle);
    double own = MARGIN_PER_DEVIATION * distribution_of(readings->logs.items, count).median.value;
    double k = (double)count, noise = readings->noise_squares / k;
    if (count > 2 && own * own > 2 * noise)
        noise = own * own;
    return (Shift){middle, sqrt(readings->stored_squares / (k * k) +
                                noise * (count > 2 ? MIDDLE_HALF_VARIANCE : 1) / k)};
}

static void measure_link(Linker *linker, RunLink *link) {
    Analysis *analysis = linker->analysis;
    link->shift = arena_array(&analysis->arena, analysis->sweep->metrics.count, sizeof(Shift));
    for (MetricId id = 0; id < analysis->sweep->metrics.count; id++) {
        if (id < BUILTIN_METRICS && !sweep_has_measure(analysis->sweep, id))
            continue;
        Readings readings = {0};
        LIST_EACH (summary, linker->controlled) {
            const Variant *variant = (*summary)->sweep_case->variant;
            if (link->variant ? variant == link->variant : variant->gpu == link->gpu)
                add_readings(&readings, *summary, link, id);
        }
        link->controls = (size_t)fmax((double)link->controls, (double)readings.logs.count);
        link->shift[id] = shift_of(&readings);
        free(readings.logs.items);
    }
}

/* Returns NULL if no control sample of that kind links the two runs. */
static const RunLink *find_link(Linker *linker, RunLink wanted) {
    Hash id =
        hash_word(hash_word(0, (uint64_t)wanted.earlier->number), (uint64_t)wanted.later->number);
    id = hash_word(id, wanted.variant ? wanted.variant->position + 2 : wanted.gpu);
    RunLink *link = hash_index_get(&linker->links, id);
    if (!link) {
        link = arena_new(&linker->analysis->arena, RunLink);
        *link = wanted;
        measure_link(linker, link);
        hash_index_set(&linker->links, id, link);
        if (link->controls)
            list_push(&linker->analysis->arena, &linker->analysis->run_links, link);
    }
    return link->controls ? link : NULL;
}

/* Load does not slow all programs alike. Controls of either side of the ratio will do, the case's
 * own variant first; failing those, any that ran on the same device as the side that was stored. */
static const RunLink *best_link(Linker *linker, const Summary *summary, const Summary *reference,
                                const Run *run) {
    bool added = run->number > reference->main_run->number;
    RunLink wanted = {.earlier = added ? reference->main_run : run,
                      .later = added ? run : reference->main_run,
                      .gpu = (added ? reference : summary)->sweep_case->variant->gpu};
    const Variant *variants[] = {summary->sweep_case->variant, reference->sweep_case->variant,
                                 NULL};
    const RunLink *link = NULL;
    for (size_t i = 0; i < COUNT_OF(variants) && !link; i++) {
        wanted.variant = variants[i];
        link = find_link(linker, wanted);
    }
    return link;
}

/* A case with samples from several runs gets the mean of their shifts, weighted by the samples. */
static void place_case(Linker *linker, Summary *summary, const Summary *reference) {
    Analysis *analysis = linker->analysis;
    const Run *run = NULL;
    const RunLink *link = NULL;
    size_t linked = 0;
    LIST_EACH (sample, summary->result->samples) {
        if (!sample_counts(sample))
            continue;
        if (sample->run != run) {
            run = sample->run;
            link = run == reference->main_run ? NULL : best_link(linker, summary, reference, run);
        }
        linked += link || run == reference->main_run;
        if (!link)
            continue;
        if (!summary->shift)
            summary->shift =
                arena_array(&analysis->arena, analysis->sweep->metrics.count, sizeof(Shift));
        double weight = 1 / (double)summary->samples, sign = link->later == run ? 1 : -1;
        for (MetricId id = 0; id < analysis->sweep->metrics.count; id++) {
            summary->shift[id].log_factor += sign * weight * link->shift[id].log_factor;
            summary->shift[id].margin += weight * link->shift[id].margin;
        }
    }
    if (2 * linked > summary->samples || summary->main_run == reference->main_run)
        summary->reference_run = reference->main_run;
}

static bool has_controls(const Summary *summary) {
    LIST_EACH (sample, summary->result->extras)
        if (sample->role == ROLE_CONTROL)
            return true;
    return false;
}

/* The case to whose run the others are brought. Weak scaling divides every case by one on the first
 * problem. A matched baseline would not do, since efficiency reaches across the matched values. */
static const Summary *reference_of(const Analysis *analysis, const Summary *summary) {
    if (!analysis->sweep->scaling.weak) {
        const Case *first = summary->sweep_case->answer_baseline;
        return first ? &analysis->cases.items[first->position] : NULL;
    }
    LIST_EACH (first, analysis->cases)
        if (summaries_share_machine(first, summary))
            return first;
    return NULL;
}

void run_shifts_analyse(Analysis *analysis) {
    Linker linker = {.analysis = analysis};
    LIST_EACH (summary, analysis->cases) {
        if (!summary_is_ok(summary))
            continue;
        summary->main_run = samples_main_run(&summary->result->samples);
        if (has_controls(summary))
            list_push(NULL, &linker.controlled, summary);
    }
    LIST_EACH (summary, analysis->cases) {
        const Summary *reference =
            linker.controlled.count && summary->main_run ? reference_of(analysis, summary) : NULL;
        if (reference && reference->main_run)
            place_case(&linker, summary, reference);
    }
    hash_index_release(&linker.links);
    free(linker.controlled.items);
}
