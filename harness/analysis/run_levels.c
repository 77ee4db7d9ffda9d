/* There are three steps. Each version's samples give readings of the shift from its anchor to each
 * of its other runs. The readings for one variant and one pair of runs make a link. Then the
 * narrowest links that join a variant's runs are kept, as in Kruskal's spanning tree. */
#include "analysis/run_levels.h"

#include "model/observed.h"

/* These are the variances of a median and of the mean of the middle half, over that of a mean. */
static const double MEDIAN_VARIANCE = M_PI / 2, MIDDLE_HALF_VARIANCE = 1.25;
/* This turns the median distance from the median into a 95% margin, for normal noise. */
static const double MARGIN_PER_DEVIATION = 1.96 * 1.4826;

typedef LIST(double) Numbers;
typedef LIST(const Sample *) SampleRefs;

typedef struct Link Link;

typedef struct Node {
    RunLevel level;
    struct Node *set; /* leads to one node for all that are joined so far */
    LIST(const Link *) kept;
} Node;

/* A case's noise is the square of the margin of one sample. */
struct Link {
    Node *from, *to;
    Numbers readings;      /* logarithms of samples in `to` over their case's median in `from` */
    size_t controls;       /* how many of those are control samples */
    size_t with_noise;     /* and how many are of a case whose noise is known */
    double noise_sum;      /* over those */
    double anchor_squares; /* of their anchors' margins, each times its number of readings */
    double anchor_weight;  /* the same for the others, with a noise of 1 */
    double step_sum;       /* of what the printed digits leave open, over all readings */
    Shift shift;
};

typedef struct {
    RunLevels *levels;
    MetricId metric;
    LIST(Link *) links;
    HashIndex links_by_ends;
    Arena scratch;
} Builder;

static Hash level_key(const Variant *variant, const Run *run) {
    return hash_word(hash_word(0, variant->position), (uintptr_t)run);
}

const RunLevel *run_level(const RunLevels *levels, const Variant *variant, const Run *run) {
    return hash_index_get(&levels->by_run, level_key(variant, run));
}

static Node *node_of(RunLevels *levels, const Variant *variant, const Run *run) {
    Node *node = hash_index_get(&levels->by_run, level_key(variant, run));
    if (!node) {
        node = arena_new(&levels->arena, Node);
        *node = (Node){.level = {.variant = variant, .run = run}, .set = node};
        hash_index_set(&levels->by_run, level_key(variant, run), node);
        list_push(&levels->arena, &levels->levels, &node->level);
    }
    return node;
}

static Link *link_between(Builder *builder, Node *from, Node *to) {
    Hash key = hash_word(hash_word(0, (uintptr_t)from), (uintptr_t)to);
    Link *link = hash_index_get(&builder->links_by_ends, key);
    if (!link) {
        link = arena_new(&builder->scratch, Link);
        *link = (Link){.from = from, .to = to};
        hash_index_set(&builder->links_by_ends, key, link);
        list_push(&builder->scratch, &builder->links, link);
    }
    return link;
}

/* A tuning that won a search or a race had luck in those samples. */
static bool may_be_lucky(const Sample *sample) {
    return role_traits[sample->role].for_tuning && !role_traits[sample->role].fresh;
}

static bool has_figures_without_luck(const CaseVersion *version) {
    LIST_EACH (sample, version->extras)
        if (sample_counts(sample) && !may_be_lucky(sample))
            return true;
    return samples_reference(&version->samples);
}

/* In the order taken, so those of one run stand together. Free the list. */
static SampleRefs linking_samples(const CaseVersion *version) {
    SampleRefs linking = {0};
    bool without_luck = has_figures_without_luck(version);
    const Samples *timed = &version->samples, *extras = &version->extras;
    for (size_t t = 0, e = 0; t < timed->count || e < extras->count;) {
        bool timed_is_next = e == extras->count ||
                             (t < timed->count && timed->items[t].order < extras->items[e].order);
        const Sample *sample = timed_is_next ? &timed->items[t++] : &extras->items[e++];
        if (sample->role == ROLE_CONTROL
                ? sample->status == STATUS_OK && !sample_is_discarded(sample)
                : sample_counts(sample) && !(without_luck && may_be_lucky(sample)))
            list_push(NULL, &linking, sample);
    }
    return linking;
}

/* The anchor is the run with the most samples that are no controls, and the earliest of equals. */
static const Run *anchor_of(const SampleRefs *samples) {
    const Run *anchor = NULL, *run = NULL;
    size_t most = 0, count = 0;
    LIST_EACH (sample, *samples) {
        count = ((*sample)->run == run ? count : 0) + ((*sample)->role != ROLE_CONTROL);
        run = (*sample)->run;
        if (count > most) {
            most = count;
            anchor = run;
        }
    }
    return anchor;
}

const Run *version_anchor(const CaseVersion *version) {
    SampleRefs samples = linking_samples(version);
    const Run *anchor = anchor_of(&samples);
    free(samples.items);
    return anchor;
}

static bool has_logarithm(double value) {
    return value > 0 && isfinite(value);
}

/* The metric's values in the samples of one run, or of all runs if `run` is NULL. */
static Distribution values_in(Builder *builder, const SampleRefs *samples, const Run *run) {
    double *values = arena_array(&builder->scratch, samples->count, sizeof *values);
    size_t count = 0;
    LIST_EACH (sample, *samples)
        if ((!run || (*sample)->run == run) && has_logarithm((*sample)->values[builder->metric]))
            values[count++] = (*sample)->values[builder->metric];
    return distribution_of(values, count);
}

/* NAN if there are too few values to tell. */
static double noise_of(Distribution values) {
    Distribution twin = values;
    double margin = log(estimate_ratio(&values, &twin).hi) / M_SQRT2;
    return margin * margin * (double)values.count / MEDIAN_VARIANCE;
}

static void add_readings(Builder *builder, const CaseVersion *version, const SampleRefs *samples) {
    const Run *anchor = anchor_of(samples);
    Distribution before = anchor ? values_in(builder, samples, anchor) : (Distribution){0};
    if (!before.count)
        return;
    /* The samples of all its runs overstate the noise, but the anchor may have too few. */
    double noise = noise_of(
        before.count < MIN_SAMPLES_FOR_INTERVAL ? values_in(builder, samples, NULL) : before);
    double step = samples_step(&version->samples, builder->metric);
    const Variant *variant = version->sweep_case->variant;
    bool lacked_cpus = false;
    LIST_EACH (sample, *samples)
        lacked_cpus |= set_has((*sample)->flags, FLAG_OVERSUBSCRIBED);
    Link *link = NULL;
    double count = 0;
    LIST_EACH (each, *samples) {
        const Sample *sample = *each;
        double value = sample->values[builder->metric];
        /* What a case gains from more CPUs, or loses with fewer, is not the machine's speed. */
        if (sample->run == anchor || !has_logarithm(value) ||
            (lacked_cpus && sample->run->machine.cpus != anchor->machine.cpus))
            continue;
        if (!link || link->to->level.run != sample->run) {
            Node *from = node_of(builder->levels, variant, anchor);
            link = link_between(builder, from, node_of(builder->levels, variant, sample->run));
            count = 0;
        }
        list_push(&builder->scratch, &link->readings, log(value / before.median.value));
        link->controls += sample->role == ROLE_CONTROL;
        link->step_sum += 1.5 * step / fmin(value, before.median.value);
        /* A case's readings share the error of one median, so it weighs as their count squared. */
        double weight = (2 * count++ + 1) * MEDIAN_VARIANCE / (double)before.count;
        if (isnan(noise)) {
            link->anchor_weight += weight;
        } else {
            link->with_noise++;
            link->noise_sum += noise;
            link->anchor_squares += weight * noise;
        }
    }
}

static double mean_of_middle_half(const Distribution *distribution) {
    size_t cut = (distribution->count + 1) / 4;
    return distribution_mean(&(Distribution){.sorted = distribution->sorted + cut,
                                             .count = distribution->count - 2 * cut});
}

/* Readings are few, so their noise is taken from their cases, unless they show twice that variance
 * themselves, or a mere two show eight times. The readings are overwritten. */
static Shift shift_of(Link *link) {
    size_t count = link->readings.count;
    Distribution logs = distribution_of(link->readings.items, count);
    double middle = mean_of_middle_half(&logs), k = (double)count;
    LIST_EACH (reading, link->readings)
        *reading = fabs(*reading - middle);
    double own = MARGIN_PER_DEVIATION * distribution_of(link->readings.items, count).median.value;
    double noise = link->with_noise ? link->noise_sum / (double)link->with_noise : NAN;
    double anchors = (link->anchor_squares + link->anchor_weight * noise) / (k * k);
    if (own * own > (count > 2 ? 2 : 8) * noise)
        noise = own * own;
    double margin = sqrt(anchors + noise * (count > 2 ? MIDDLE_HALF_VARIANCE : 1) / k);
    return (Shift){middle, margin + link->step_sum / k};
}

static int by_run(const RunLevel *a, const RunLevel *b) {
    return a->run->number != b->run->number ? a->run->number - b->run->number
                                            : (int)a->variant->position - (int)b->variant->position;
}

static int earliest_first(const void *a, const void *b) {
    return by_run(*(RunLevel *const *)a, *(RunLevel *const *)b);
}

static int narrowest_first(const void *left, const void *right) {
    const Link *a = *(Link *const *)left, *b = *(Link *const *)right;
    double first = fmin(a->shift.margin, INFINITY), second = fmin(b->shift.margin, INFINITY);
    if (first != second)
        return first < second ? -1 : 1;
    return a->from != b->from ? by_run(&a->from->level, &b->from->level)
                              : by_run(&a->to->level, &b->to->level);
}

static Node *set_of(Node *node) {
    while (node->set != node)
        node = node->set = node->set->set;
    return node;
}

static void keep_narrowest_links(Builder *builder) {
    LIST_EACH (link, builder->links)
        (*link)->shift = shift_of(*link);
    qsort(builder->links.items, builder->links.count, sizeof(Link *), narrowest_first);
    LIST_EACH (each, builder->links) {
        Link *link = *each;
        Node *first = set_of(link->from), *second = set_of(link->to);
        if (first == second)
            continue;
        second->set = first;
        list_push(&builder->scratch, &link->from->kept, link);
        list_push(&builder->scratch, &link->to->kept, link);
    }
}

/* The jumps are those of Myers's skew-binary lists. */
static void hang_from(const RunLevel *parent, const Link *link, RunLevel *child) {
    const RunLevel *jump = parent->jump;
    bool has_margin = !isnan(link->shift.margin);
    child->group = parent->group;
    child->parent = parent;
    child->controls = link->controls;
    child->log_factor =
        parent->log_factor + (child == &link->to->level ? 1 : -1) * link->shift.log_factor;
    child->squares = parent->squares + (has_margin ? pow(link->shift.margin, 2) : 0);
    child->without_margin = parent->without_margin + !has_margin;
    child->depth = parent->depth + 1;
    child->jump =
        parent->depth - jump->depth == jump->depth - jump->jump->depth ? jump->jump : parent;
}

static void grow_tree(RunLevel *root) {
    root->jump = root->group = root;
    for (RunLevel *level = root, *last = root; level; level = level->next) {
        LIST_EACH (link, ((Node *)level)->kept) {
            RunLevel *other =
                &(*link)->from->level == level ? &(*link)->to->level : &(*link)->from->level;
            if (other->group)
                continue;
            hang_from(level, *link, other);
            last = last->next = other;
        }
    }
}

double run_levels_of_machine(const RunLevels *levels, const Run *run) {
    const Numbers *readings = hash_index_get(&levels->machine_levels, hash_word(0, (uintptr_t)run));
    return readings ? distribution_mean(
                          &(Distribution){.sorted = readings->items, .count = readings->count})
                    : 0;
}

/* Each variant that is linked to an earlier run gives one reading of the machine's level. A shift
 * that could be noise counts as none, so that on a steady machine a speedup stays the plain
 * quotient of the medians. */
static void read_machine_level(RunLevels *levels, const RunLevel *level) {
    const Run *earlier = level->group->run;
    double margin = level->without_margin ? INFINITY : sqrt(level->squares);
    double shift = fabs(level->log_factor) > 2 * margin ? level->log_factor : 0;
    Hash key = hash_word(0, (uintptr_t)level->run);
    Numbers *readings = hash_index_get(&levels->machine_levels, key);
    if (!readings)
        hash_index_set(&levels->machine_levels, key, readings = arena_new(&levels->arena, Numbers));
    double reading = run_levels_of_machine(levels, earlier) + shift;
    list_push(&levels->arena, readings, reading);
}

void run_levels_build(RunLevels *levels, const Sweep *sweep, const CaseVersions *versions,
                      MetricId metric) {
    *levels = (RunLevels){0};
    Builder builder = {.levels = levels, .metric = metric};
    LIST_EACH (version, *versions) {
        /* Controls run under no observer, so they say nothing of a metric that one gives. */
        if (observer_giving(sweep, (*version)->sweep_case->variant, metric))
            continue;
        SampleRefs samples = linking_samples(*version);
        if (samples.count && samples.items[0]->run != samples.items[samples.count - 1]->run)
            add_readings(&builder, *version, &samples);
        free(samples.items);
    }
    if (builder.links.count) {
        keep_narrowest_links(&builder);
        qsort(levels->levels.items, levels->levels.count, sizeof(RunLevel *), earliest_first);
    }
    LIST_EACH (level, levels->levels) {
        if ((*level)->group)
            read_machine_level(levels, *level);
        else
            grow_tree(*level);
    }
    hash_index_release(&builder.links_by_ends);
    arena_release(&builder.scratch);
}

void run_levels_release(RunLevels *levels) {
    hash_index_release(&levels->by_run);
    hash_index_release(&levels->machine_levels);
    hash_index_release(&levels->meeting_runs);
    arena_release(&levels->arena);
    *levels = (RunLevels){0};
}

static const RunLevel *climb_to(const RunLevel *level, size_t depth) {
    while (level->depth > depth)
        level = level->jump->depth >= depth ? level->jump : level->parent;
    return level;
}

static const RunLevel *common_ancestor(const RunLevel *a, const RunLevel *b) {
    a = climb_to(a, b->depth);
    b = climb_to(b, a->depth);
    while (a != b) {
        bool may_jump = a->jump != b->jump;
        a = may_jump ? a->jump : a->parent;
        b = may_jump ? b->jump : b->parent;
    }
    return a;
}

bool run_levels_shift(const RunLevels *levels, const Variant *variant, const Run *from,
                      const Run *to, Shift *shift) {
    *shift = (Shift){0};
    if (runs_are_one(from, to))
        return true;
    const RunLevel *a = run_level(levels, variant, from), *b = run_level(levels, variant, to);
    if (!a || !b || a->group != b->group)
        return false;
    const RunLevel *fork = common_ancestor(a, b);
    bool has_margin = a->without_margin + b->without_margin == 2 * fork->without_margin;
    double squares = (a->squares - fork->squares) + (b->squares - fork->squares);
    *shift = (Shift){b->log_factor - a->log_factor, has_margin ? sqrt(squares) : NAN};
    return true;
}

static double doubt_of(const RunLevel *level) {
    return level->squares + (double)level->without_margin;
}

const Run *run_levels_meet(RunLevels *levels, const RunLevel *own, const RunLevel *other) {
    static const Run none;
    Hash key = hash_word(hash_word(0, (uintptr_t)own->group), (uintptr_t)other->group);
    const Run *best = hash_index_get(&levels->meeting_runs, key);
    if (!best) {
        best = &none;
        double least = INFINITY;
        for (const RunLevel *level = own->group; level; level = level->next) {
            const RunLevel *twin = run_level(levels, other->variant, level->run);
            double doubt =
                twin && twin->group == other->group ? doubt_of(level) + doubt_of(twin) : NAN;
            if (doubt < least || (doubt == least && level->run->time < best->time)) {
                least = doubt;
                best = level->run;
            }
        }
        hash_index_set(&levels->meeting_runs, key, (Run *)best);
    }
    return best == &none ? NULL : best;
}
