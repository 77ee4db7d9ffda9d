/* The `profile` observer: preloads tracers/profile, and turns its threads' logs into a row for each
 * line of source. Lines are looked up here, so that a report needs nothing but the record. */
#include "base/clock.h"
#include "cases/resources.h"
#include "measure/observers/profile/timed_part.h"
#include "measure/observers/profile/timeline.h"

#include <math.h>
#include <string.h>

/* Lines beyond these count only towards their functions. */
enum { MOST_LINES = 100 };
/* A thread that hardly works, such as a watchdog, holds nobody up by sleeping. */
static const double LEAST_WORK_OF_SLEEPER = 0.02;
/* How much of the CPU time that the system counted must have been sampled, give or take some ticks.
 */
static const double LEAST_COVERAGE = 0.7, COVERAGE_SLACK_S = 0.05;

/* A stack that was seen, once for all the spans that have it. */
typedef struct {
    SpanKind kind;
    size_t depth;
    const Code *frames[MOST_FRAMES];
    Account *account; /* NULL if it says nothing */
} Stack;

typedef struct {
    int64_t start_ns, end_ns; /* on the thinned clock */
    const Stack *stack;
    const double *worked_s; /* by its thread, in all */
} Sighting;

typedef struct {
    Arena arena;
    int64_t origin_ns;
    Symbols symbols;
    HashIndex stack_index, thread_index, account_index;
    LIST(Stack *) stacks;
    LIST(Sighting) spans;
    LIST(Account *) accounts;
    /* Threads that live for less than a tick are counted only by the first, and those that the
     * scheduler runs between ticks only by the second. */
    double cpu_s, exact_cpu_s;
} Logs;

static void logs_release(Logs *logs) {
    hash_index_release(&logs->symbols.index);
    hash_index_release(&logs->stack_index);
    hash_index_release(&logs->thread_index);
    hash_index_release(&logs->account_index);
    arena_release(&logs->arena);
}

static const char *prepare(Observation *observation) {
    int64_t *origin_ns = observation->state = arena_new(observation->arena, int64_t);
    *origin_ns = clock_ns(CLOCK_MONOTONIC);
    tracer_set_variable(observation, PROFILE_ORIGIN_VARIABLE,
                        arena_printf(observation->arena, "%lld", (long long)*origin_ns));
    return tracer_preload(observation);
}

/* The entry with this key, which begins as zeros. */
static void *entry_for(Arena *arena, HashIndex *index, Hash key, size_t size) {
    if (!hash_index_get(index, key))
        hash_index_set(index, key, arena_array(arena, 1, size));
    return hash_index_get(index, key);
}

static const Stack *stack_of(Logs *logs, const ProfileFile *file, const ProfileSpan *span) {
    Stack seen = {span->kind, .depth = MIN(span->depth, MOST_FRAMES)};
    for (size_t i = 0; i < seen.depth; i++) {
        const char *path = file->paths + span->frames[i].path % FILE_PATH_BYTES;
        bool ends = memchr(path, '\0', (size_t)(file->paths + FILE_PATH_BYTES - path)) != NULL;
        seen.frames[i] = symbols_code(&logs->symbols, ends ? path : "", span->frames[i].address);
    }
    Hash key = hash_bytes(seen.kind, (const void *)seen.frames, sizeof seen.frames);
    Stack *stack = entry_for(&logs->arena, &logs->stack_index, key, sizeof *stack);
    if (!stack->depth) {
        *stack = seen;
        list_push(&logs->arena, &logs->stacks, stack);
    }
    return stack;
}

static int64_t on_thinned_clock(const Logs *logs, int64_t ns) {
    return ns > logs->origin_ns ? thinned_ns(ns - logs->origin_ns) : 0;
}

static void read_spans(Logs *logs, const ProfileFile *file) {
    logs->exact_cpu_s += (double)file->cpu_ns / 1e9;
    for (size_t i = 0; i < MIN(file->span_count, FILE_SPANS); i++) {
        const ProfileSpan *logged = &file->spans[i];
        Sighting span = {on_thinned_clock(logs, logged->start_ns),
                         .end_ns = on_thinned_clock(logs, logged->end_ns)};
        if (span.end_ns <= span.start_ns || logged->kind > SPAN_ASLEEP)
            continue;
        double *worked_s = entry_for(&logs->arena, &logs->thread_index,
                                     hash_word(0, (uint64_t)logged->thread), sizeof *worked_s);
        if (logged->kind == SPAN_RUNNING || logged->kind == SPAN_SPINNING) {
            *worked_s += (double)(span.end_ns - span.start_ns) / 1e9;
            logs->cpu_s += (double)(span.end_ns - span.start_ns) / 1e9;
        }
        if (logged->kind == SPAN_SPINNING || !logged->depth)
            continue;
        span.stack = stack_of(logs, file, logged);
        span.worked_s = worked_s;
        list_push(&logs->arena, &logs->spans, span);
    }
}

static Hash place_key(Hash so_far, SourcePlace place) {
    return hash_word(hash_string(hash_string(so_far, place.function), place.file),
                     (uint64_t)place.line);
}

static void open_accounts(Logs *logs) {
    LIST_EACH (each, logs->stacks) {
        Stack *stack = *each;
        StackMeaning meaning = stack_meaning(stack->kind, stack->frames, stack->depth);
        /* A thread that is blocked for want of work is not what the others wait for. */
        if (!meaning.place.function || (meaning.doing == DOING_IDLE && stack->kind != SPAN_RUNNING))
            continue;
        Hash key = hash_word(meaning.call, meaning.doing);
        key = place_key(place_key(key, meaning.place), meaning.caller);
        stack->account = entry_for(&logs->arena, &logs->account_index, key, sizeof(Account));
        if (!stack->account->meaning.place.function)
            list_push(&logs->arena, &logs->accounts, stack->account);
        stack->account->meaning = meaning;
    }
}

static Visits visits_of(Logs *logs, double wall_s) {
    Visits visits = {0};
    LIST_EACH (span, logs->spans) {
        Account *account = span->stack->account;
        if (account && (account->meaning.doing != DOING_SLEEP ||
                        *span->worked_s >= LEAST_WORK_OF_SLEEPER * wall_s))
            list_push(&logs->arena, &visits, (Visit){span->start_ns, span->end_ns, account});
    }
    return visits;
}

/* The time that is ranked if the program prints it, and else its kernel time. */
static bool find_timed_part(const Observation *observation, const TracerFiles *files,
                            Stretch *part) {
    const Sample *sample = &observation->entry->sample;
    MetricId timer = observation->sweep->measures.items[0];
    const Metric *metric = &observation->sweep->metrics.items[timer];
    if (!metric_is_time(metric) || !metric_is_printed(metric))
        timer = METRIC_KERNEL;
    double printed_s = sample->values[timer];
    return printed_s > 0 && printed_s <= sample->values[METRIC_WALL] &&
           timed_part_find(files, printed_s, sample->steps ? sample->steps[timer] : 0, part);
}

/* It has a row for each account, in their order. */
static NamedRows empty_rows(Arena *arena, const Logs *logs) {
    NamedRows rows = {0};
    LIST_EACH (account, logs->accounts) {
        SourcePlace place = (*account)->meaning.place;
        NamedRow row = {
            .names = {[PROFILE_FUNCTION] = arena_one_line(arena, place.function, SIZE_MAX),
                      [PROFILE_FILE] = arena_one_line(arena, place.file, SIZE_MAX),
                      [PROFILE_LINE] = place.file && place.line > 0
                                           ? arena_printf(arena, "%ld", place.line)
                                           : NULL}};
        list_push(arena, &rows, row);
    }
    return rows;
}

static void settle_accounts(const Logs *logs, NamedRows *rows, size_t first_number) {
    for (size_t i = 0; i < rows->count; i++)
        account_settle(logs->accounts.items[i], rows->items[i].numbers + first_number);
}

static bool is_empty(const NamedRow *row) {
    for (Spent spent = 0; spent < SPENT_KINDS; spent++)
        if (row->numbers[PROFILE_WHOLE + spent] > 0)
            return false;
    return true;
}

/* Keeps the record short: small lines lose their numbers, and so are added up by function. */
static NamedRows shortened(NamedRows rows, bool has_timed_part) {
    RowsLayout all = observer_table[OBSERVER_PROFILE].rows;
    all.most_kept = SIZE_MAX;
    rows = longest_rows(rows, &all);
    while (rows.count && is_empty(&rows.items[rows.count - 1]))
        rows.count--;
    for (size_t i = 0; i < rows.count; i++) {
        NamedRow *row = &rows.items[i];
        if (i >= MOST_LINES)
            row->names[PROFILE_LINE] = NULL;
        for (size_t j = 0; j < PROFILE_TIMED + SPENT_KINDS; j++)
            row->numbers[j] =
                j < PROFILE_TIMED || has_timed_part ? round(row->numbers[j] * 1e5) / 1e5 : NAN;
    }
    return rows;
}

static const char *collect(Observation *observation) {
    static const char OUT_OF_REACH[] =
        "most of its CPU time could not be sampled: the program may do little but start up, or it "
        "is linked statically, runs where "
        "LD_PRELOAD does not reach, handles SIGURG itself, or uses ThreadSanitizer";
    const double *values = observation->entry->sample.values;
    TracerFiles files = tracer_take_files(observation, sizeof(ProfileFile));
    Logs logs SCOPED(logs_release) = {.origin_ns = *(const int64_t *)observation->state,
                                      .symbols.arena = &logs.arena};
    LIST_EACH (file, files)
        read_spans(&logs, (const ProfileFile *)*file);
    LIST_EACH (file, files)
        if ((*file)->other_nodes || (*file)->unfinished)
            return (*file)->other_nodes
                       ? "some of its ranks ran on other nodes, whose clocks differ"
                       : "its files cannot be written under TMPDIR";
    if (observation->entry->sample.status != STATUS_OK)
        return NULL;
    if (fmax(logs.cpu_s, logs.exact_cpu_s) + COVERAGE_SLACK_S <
        LEAST_COVERAGE * values[METRIC_CPU_TIME])
        return OUT_OF_REACH;
    if (!logs.spans.count)
        return "it used too little CPU time to be sampled";

    symbols_find_names(&logs.symbols, observation->launcher, module_may_be_users);
    open_accounts(&logs);
    Visits visits = visits_of(&logs, values[METRIC_WALL]);
    NamedRows rows = empty_rows(observation->arena, &logs);
    int cpus = case_resources(observation->sweep, observation->sweep_case).cpus;
    timeline_charge(&visits, cpus, 0, INT64_MAX);
    settle_accounts(&logs, &rows, PROFILE_WHOLE);
    Stretch part;
    bool has_timed_part = find_timed_part(observation, &files, &part);
    if (has_timed_part) {
        timeline_charge(&visits, cpus, on_thinned_clock(&logs, part.first_ns),
                        on_thinned_clock(&logs, part.last_ns));
        settle_accounts(&logs, &rows, PROFILE_TIMED);
        observation_set(observation, OBSERVED_TIMED_PART, (double)part.ns / 1e9);
    }
    observation_set(observation, OBSERVED_SAMPLED_CPU, logs.cpu_s);
    observation->rows = shortened(rows, has_timed_part);
    return NULL;
}

const ObserverHooks profile_hooks = {.before = prepare, .after = collect};
