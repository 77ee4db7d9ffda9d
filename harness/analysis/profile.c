#include "analysis/profile.h"

#include "analysis/lost_efficiency.h"
#include "analysis/run_links.h"
#include "analysis/scaling.h"
#include "base/files.h"
#include "base/hash.h"
#include "cases/resources.h"
#include "results/metric_samples.h"

/* A stretch of the profile stands for a time if their lengths are this alike. */
static const double ALIKE = 0.1;
/* Over all of a case's samples. That is only 15 ticks on the slowest of kernels. */
static const double LEAST_PROFILED_S = 0.15;
static const double LEAST_SHARE = 0.001;

/* The mean of a case's observed samples, which unlike a median has the ticks of them all. */
typedef struct {
    const char *gap;
    const Run *run; /* every sample is as it would have been in this one */
    double cpus, elapsed_s;
    Culprits parts; /* thread-seconds; a line is here once for each sample and way of spending */
} Profile;

static bool is_alike(double a, double b) {
    return fabs(a / b - 1) <= ALIKE;
}

/* Without a run, it takes that of the first sample. */
static Profile profile_of(Arena *arena, const Summary *summary, MetricId timer, const Run *run) {
    const Sweep *sweep = summary->sweep;
    Samples seen = samples_seen_by(arena, sweep, summary->result, OBSERVER_PROFILE);
    Profile profile = {.run = run || !seen.count ? run : seen.items->run,
                       .cpus = case_resources(sweep, summary->sweep_case).cpus};
    double count = 0;
    LIST_EACH (sample, seen) {
        double ranked_s =
            sample->values[variant_metric(sweep, summary->sweep_case->variant, timer)];
        double part_s = sample->values[observed_id(sweep, OBSERVED_TIMED_PART)];
        bool is_part =
            metric_is_printed(&sweep->metrics.items[timer]) && is_alike(part_s, ranked_s);
        if (!is_part && !is_alike(sample->values[METRIC_WALL], ranked_s))
            continue;
        count++;
        double drift = summary_drift(summary, timer, sample->run, profile.run);
        profile.elapsed_s += drift * (is_part ? part_s : sample->values[METRIC_WALL]);
        LIST_EACH (row, sample->observed->rows[OBSERVER_PROFILE]) {
            const double *spent_s = row->numbers + (is_part ? PROFILE_TIMED : PROFILE_WHOLE);
            for (Spent spent = 0; spent < SPENT_KINDS; spent++)
                if (spent_s[spent] > 0 && row->names[PROFILE_FILE])
                    list_push(arena, &profile.parts,
                              (Culprit){row->names[PROFILE_FUNCTION], row->names[PROFILE_FILE],
                                        row->names[PROFILE_LINE], spent, drift * spent_s[spent]});
        }
    }
    if (!seen.count)
        profile.gap = "the case that it is held against has no profile";
    else if (!count)
        profile.gap = "that time is only a part of the run, and the program's readings of the "
                      "clock do not show which, as when it adds up laps or prints few digits";
    else if (profile.elapsed_s < LEAST_PROFILED_S)
        profile.gap = "it is too short to be sampled; give it a larger problem";
    LIST_EACH (part, profile.parts)
        part->amount /= count;
    profile.elapsed_s /= count;
    return profile;
}

/* Two revisions are built in different folders, so only the file's name counts. */
static Hash with_function(Hash so_far, const Culprit *culprit) {
    return hash_string(hash_string(so_far, culprit->function), path_last(culprit->file));
}

static Hash function_key(const Culprit *culprit) {
    return with_function(hash_word(0, culprit->spent), culprit);
}

static Hash line_key(const Culprit *culprit) {
    return hash_string(function_key(culprit), culprit->line);
}

/* Idle time is of one kind, since a very uneven line can be serial in one case and not in another.
 */
static Hash kind_key(const Culprit *culprit) {
    return hash_word(0, culprit->spent == SPENT_IMBALANCE ? SPENT_SERIAL : culprit->spent);
}

static Hash kind_in_function_key(const Culprit *culprit) {
    return with_function(kind_key(culprit), culprit);
}

static int by_falling_amount(const void *a, const void *b) {
    const Culprit *left = a, *right = b;
    if (left->amount != right->amount)
        return left->amount < right->amount ? 1 : -1;
    return (line_key(left) > line_key(right)) - (line_key(left) < line_key(right));
}

/* Those with the same key are added to the first of them. Sums that are not above `least` go. */
static Culprits sums_by(Arena *arena, const Culprits *parts, Hash (*key)(const Culprit *),
                        double least) {
    HashIndex index SCOPED(hash_index_release) = {0};
    Culprits sums = {.items = arena_array(arena, parts->count, sizeof(Culprit))};
    LIST_EACH (part, *parts) {
        Culprit *sum = hash_index_get(&index, key(part));
        if (sum) {
            sum->amount += part->amount;
        } else {
            sums.items[sums.count] = *part;
            hash_index_set(&index, key(part), &sums.items[sums.count++]);
        }
    }
    qsort(sums.items, sums.count, sizeof(Culprit), by_falling_amount);
    while (sums.count && !(sums.items[sums.count - 1].amount > least))
        sums.count--;
    return sums;
}

Culprits culprits_by_function(Arena *arena, const Culprits *lines) {
    return sums_by(arena, lines, function_key, 0);
}

/* Scales the lines that grew, so that those of a group add up to what the group grew by. */
static void fit_to_groups(Arena *arena, Culprits *lines, const Culprits *changes,
                          Hash (*key)(const Culprit *)) {
    Culprits nets = sums_by(arena, changes, key, 0), grown = sums_by(arena, lines, key, 0);
    HashIndex net_of SCOPED(hash_index_release) = {0}, grown_of SCOPED(hash_index_release) = {0};
    LIST_EACH (net, nets)
        hash_index_set(&net_of, key(net), net);
    LIST_EACH (sum, grown)
        hash_index_set(&grown_of, key(sum), sum);
    LIST_EACH (line, *lines) {
        const Culprit *net = hash_index_get(&net_of, key(line));
        const Culprit *sum = hash_index_get(&grown_of, key(line));
        line->amount *= net && sum ? net->amount / sum->amount : 0;
    }
}

/* Time that only moves, by chance or by an edit, from one line or function to another, is no
 * growth. The lines are in no order. */
static Culprits growth(Arena *arena, const Culprits *before, double factor, const Culprits *after) {
    Culprits changes = {0};
    LIST_EACH (part, *after)
        list_push(arena, &changes, *part);
    LIST_EACH (part, *before) {
        list_push(arena, &changes, *part);
        changes.items[changes.count - 1].amount *= -factor;
    }
    Culprits lines = sums_by(arena, &changes, line_key, 0);
    fit_to_groups(arena, &lines, &changes, kind_in_function_key);
    fit_to_groups(arena, &lines, &changes, kind_key);
    return lines;
}

static double total_of(const Culprits *culprits) {
    double total = 0;
    LIST_EACH (culprit, *culprits)
        total += culprit->amount;
    return total;
}

static double unplaced_s(const Profile *profile) {
    return fmax(0, profile->cpus * profile->elapsed_s - total_of(&profile->parts));
}

/* A report keeps the outcome for every case, and the steps towards it are many times as large. */
static Culprits kept(Arena *arena, Culprits culprits) {
    Culprits copy = {.items = arena_array(arena, culprits.count, sizeof(Culprit))};
    LIST_EACH (culprit, culprits)
        copy.items[copy.count++] = *culprit;
    return copy;
}

LostLines profile_lost_lines(Arena *arena, const Curve *curve, const Summary *point) {
    const Sweep *sweep = point->sweep;
    Arena scratch SCOPED(arena_release) = {0};
    LostLines lost = {.summary = point};
    if (!efficiency_is_poor(point->efficiency) || summary_is_oversubscribed(point))
        return lost;
    if (!samples_seen_by(&scratch, sweep, point->result, OBSERVER_PROFILE).count) {
        lost.gap = observer_gap(arena, sweep, point->result, OBSERVER_PROFILE);
        return lost;
    }
    MetricId timer = timer_scaling_as(curve->reference, point, curve->measure);
    if (timer == NO_METRIC) {
        lost.gap = "only a time can be split into causes, and none scales as this measure does; "
                   "try --measure kernel";
        return lost;
    }
    Profile first = profile_of(&scratch, curve->reference, timer, NULL),
            own = profile_of(&scratch, point, timer, first.run);
    lost.gap = own.gap ? own.gap : first.gap;
    if (lost.gap)
        return lost;
    double work = scaling_work_ratio(sweep, point->sweep_case, curve->reference->sweep_case);
    Culprits lines = growth(&scratch, &first.parts, work, &own.parts);
    double more_unplaced_s = fmax(0, unplaced_s(&own) - work * unplaced_s(&first));
    /* The timed samples' P × T. What only the observed ones lose, as to the tracer's start, is on
     * no line, and must not thin out the lines' shares. One way of spending can also shrink. */
    double timed_s = work * first.cpus * first.elapsed_s / point->efficiency.value;
    double loss = 1 - point->efficiency.value, whole_s = fmax(timed_s, total_of(&lines) / loss);
    LIST_EACH (line, lines)
        line->amount /= whole_s;
    double rest = fmax(0, loss - total_of(&lines));
    lost.lines = kept(arena, sums_by(&scratch, &lines, line_key, LEAST_SHARE));
    lost.unplaced = fmin(rest, more_unplaced_s / timed_s);
    lost.only_timed = rest - lost.unplaced;
    lost.had_load = load_disturbed(arena, sweep, point->result, OBSERVER_PROFILE) ||
                    load_disturbed(arena, sweep, curve->reference->result, OBSERVER_PROFILE);
    return lost;
}

/* A rate is most likely worked out from the program's own time. */
static MetricId time_behind(const Summary *summary, MetricId measure) {
    return metric_is_time(&summary->sweep->metrics.items[measure]) ? measure
                                                                   : summary_timer(summary);
}

static bool is_profiled(const Summary *summary) {
    return set_has(summary->sweep_case->variant->observers, OBSERVER_PROFILE);
}

static const char *lack_of_profile(Arena *arena, const Summary *summary) {
    if (!is_profiled(summary))
        return "\"observe\" does not ask for its profile";
    if (samples_seen_by(arena, summary->sweep, summary->result, OBSERVER_PROFILE).count)
        return NULL;
    const char *gap = observer_gap(arena, summary->sweep, summary->result, OBSERVER_PROFILE);
    return gap ? gap : "it has no profile";
}

ExtraTime profile_extra_time(Arena *arena, const Summary *before, MetricId measure_before,
                             const Summary *after, MetricId measure_after) {
    if (!is_profiled(before) && !is_profiled(after))
        return (ExtraTime){0};
    const Summary *sides[] = {after, before};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const char *gap = lack_of_profile(arena, sides[i]);
        if (gap)
            return (ExtraTime){.gap = gap, .blind = sides[i]};
    }
    Arena scratch SCOPED(arena_release) = {0};
    MetricId old_time = time_behind(before, measure_before),
             new_time = time_behind(after, measure_after);
    Profile old = profile_of(&scratch, before, old_time, NULL),
            new = profile_of(&scratch, after, new_time, NULL);
    double ratio =
        summaries_quotient(after, new_time, before, old_time, (Scatter){0}).estimate.value;
    if (old.gap || new.gap)
        return (ExtraTime){.gap = new.gap ? new.gap : old.gap, .blind = new.gap ? after : before};
    if (!(ratio > 1))
        return (ExtraTime){0};
    /* The two profiles may be from days on which the machine's speed differed, which would make
     * every function grow. The ratio allows for that, so the old profile is scaled to agree. */
    double old_s = new.elapsed_s / ratio;
    LIST_EACH (part, new.parts)
        part->amount /= new.cpus;
    Culprits lines = growth(&scratch, &old.parts, old_s / old.elapsed_s / old.cpus, &new.parts);
    double fit = fmin(1, (new.elapsed_s - old_s) / total_of(&lines));
    /* What a line holds up counts with its own time. */
    LIST_EACH (line, lines) {
        line->spent = SPENT_WORKING;
        line->amount *= fit;
    }
    /* Means over unlike numbers of samples differ by their rounding, which is no extra time. */
    return (ExtraTime){
        .lines = kept(arena, sums_by(&scratch, &lines, line_key, LEAST_SHARE * new.elapsed_s))};
}
