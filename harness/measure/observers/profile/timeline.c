#include "measure/observers/profile/timeline.h"

#include <math.h>

/* Code that runs in company for less than this part of its time is serial. */
static const double LEAST_COMPANY = 0.15;
/* A line of a function that is not serial must also be alone at more ticks than chance explains. */
static const double MOST_BY_CHANCE = 0.02;
/* The ticks on each side of one that tell what code runs around it. */
enum { NEIGHBOURS = 4 };

typedef struct {
    double own_s, in_company_s;
} Call;

typedef struct {
    int64_t ns;
    int step; /* 1 as a visit begins, and -1 as it ends */
    Account *account;
    Call *call;
} Edge;

static Call *call_of(Arena *arena, HashIndex *calls, const Account *account) {
    Hash key = hash_word(account->meaning.call, account->meaning.doing);
    if (!hash_index_get(calls, key))
        hash_index_set(calls, key, arena_new(arena, Call));
    return hash_index_get(calls, key);
}

static int by_time(const void *a, const void *b) {
    int64_t left = ((const Edge *)a)->ns, right = ((const Edge *)b)->ns;
    /* A visit ends before the one that follows it begins. */
    return left != right ? (left > right) - (left < right)
                         : ((const Edge *)a)->step - ((const Edge *)b)->step;
}

/* Who is charged for the idle CPUs. Those are fewer than none if more threads wait at locks than
 * there are CPUs for, and then the locks get the excess back. */
static Doing culprit(const int *threads, int idle) {
    int with_work = threads[DOING_WORK] + threads[DOING_QUEUED];
    if (threads[DOING_LOCK] > with_work || (threads[DOING_LOCK] && idle < 0))
        return DOING_LOCK;
    if (with_work)
        return threads[DOING_WORK] ? DOING_WORK : DOING_QUEUED;
    return threads[DOING_IDLE] ? DOING_IDLE : DOING_SLEEP;
}

static double mean_company(Account *const *neighbours) {
    double sum = 0;
    for (int i = 0; i < NEIGHBOURS; i++)
        sum += neighbours[i]->company_of_call;
    return sum / NEIGHBOURS;
}

/* An interpreter has many small functions, and by chance some are found only in the stretch that
 * the last worker runs alone. What tells is the code that runs just before and after them there. */
static void note_neighbours(Arena *arena, const Edge *edges, const Edge *end) {
    Account **alone = arena_array(arena, (size_t)(end - edges), sizeof(Account *));
    int with_work = 0;
    size_t count = 0;
    for (const Edge *edge = edges; edge < end; edge++) {
        Doing doing = edge->account->meaning.doing;
        with_work += doing == DOING_WORK || doing == DOING_QUEUED ? edge->step : 0;
        if (with_work > 1)
            count = 0;
        else if (doing == DOING_WORK && edge->step > 0)
            alone[count++] = edge->account;
        else
            continue;
        if (count <= 2 * (size_t)NEIGHBOURS)
            continue;
        Account **middle = &alone[count - 1 - NEIGHBOURS];
        (*middle)->company_around +=
            fmin(mean_company(middle - NEIGHBOURS), mean_company(middle + 1)) / (*middle)->visits;
    }
}

/* The totals are what one thread would have been charged since the start, so a visit's charge is
 * their difference between its two edges. */
void timeline_charge(const Visits *visits, int cpus, int64_t from_ns, int64_t to_ns) {
    Arena arena SCOPED(arena_release) = {0};
    HashIndex calls SCOPED(hash_index_release) = {0};
    Edge *edges = arena_array(&arena, 2 * visits->count, sizeof *edges), *end = edges;
    LIST_EACH (visit, *visits) {
        if (visit->end_ns <= from_ns || visit->start_ns >= to_ns)
            continue;
        Call *call = call_of(&arena, &calls, visit->account);
        visit->account->visits++;
        *end++ = (Edge){MAX(visit->start_ns, from_ns), 1, visit->account, call};
        *end++ = (Edge){MIN(visit->end_ns, to_ns), -1, visit->account, call};
    }
    qsort(edges, (size_t)(end - edges), sizeof *edges, by_time);
    int threads[DOING_KINDS] = {0};
    double total_s = 0, in_company_s = 0, idle_s[DOING_KINDS] = {0};
    for (const Edge *edge = edges; edge < end; edge++) {
        double passed_s = edge > edges ? (double)(edge->ns - edge[-1].ns) / 1e9 : 0;
        int with_work = threads[DOING_WORK] + threads[DOING_QUEUED];
        int idle = cpus - MIN(with_work, cpus) - threads[DOING_LOCK];
        Doing charged = culprit(threads, idle);
        total_s += passed_s;
        in_company_s += with_work > 1 ? passed_s : 0;
        idle_s[charged] += threads[charged] > 0 ? passed_s * idle / threads[charged] : 0;

        Account *account = edge->account;
        account->own_s -= edge->step * total_s;
        account->in_company_s -= edge->step * in_company_s;
        account->idle_s -= edge->step * idle_s[account->meaning.doing];
        edge->call->own_s -= edge->step * total_s;
        edge->call->in_company_s -= edge->step * in_company_s;
        threads[account->meaning.doing] += edge->step;
    }
    for (const Edge *edge = edges; edge < end; edge++)
        edge->account->company_of_call = edge->call->in_company_s / edge->call->own_s;
    note_neighbours(&arena, edges, end);
}

/* Chernoff's bound on the chance that so small a share of the ticks, or less, is in company. */
static double chance_of(double seen, double expected, int ticks) {
    return pow(pow(expected / seen, seen) * pow((1 - expected) / (1 - seen), 1 - seen), ticks);
}

static bool is_serial(const Account *account) {
    double seen = fmax(0, account->in_company_s / account->own_s);
    double expected = fmin(1, fmax(account->company_of_call, account->company_around));
    return seen < LEAST_COMPANY && (expected < LEAST_COMPANY ||
                                    chance_of(seen, expected, account->visits) < MOST_BY_CHANCE);
}

void account_settle(Account *account, double spent_s[SPENT_KINDS]) {
    Doing doing = account->meaning.doing;
    if (doing == DOING_WORK) {
        spent_s[SPENT_WORKING] += account->own_s;
        spent_s[is_serial(account) ? SPENT_SERIAL : SPENT_IMBALANCE] += fmax(0, account->idle_s);
    } else if (doing != DOING_QUEUED) {
        double own_s = doing == DOING_LOCK ? account->own_s : 0;
        spent_s[SPENT_WAITING] += fmax(0, own_s + account->idle_s);
    }
    *account = (Account){.meaning = account->meaning};
}
