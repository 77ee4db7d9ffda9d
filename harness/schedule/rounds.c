/* The one shuffle. The run is a line from 0 to 1, which a case with n turns divides into n equal
 * stretches. Each turn draws a lot in its own stretch, and the lowest lot goes next. With equal
 * repeats that gives shuffled rounds; a case with a tenth of them has a turn in every ten rounds.
 */
#include "base/random.h"
#include "cases/cases.h"
#include "schedule/strategies.h"

#include <limits.h>
#include <math.h>

/* Every case's very first sample comes before the rest, from small problems to large, so that a
 * timeout is met on the smallest that shows it. Pilots follow, since they decide the repeats. */
typedef enum { PHASE_FIRST, PHASE_PILOTS, PHASE_REST } Phase;

typedef struct {
    PlannedCase *planned;
    int taken; /* its turns when the lot was drawn; after another, the ticket is void */
    Phase phase;
    double size, lot;
} Ticket;

/* A binary heap, with the ticket that goes next at its front. */
typedef LIST(Ticket) Tickets;

static int taken(const PlannedCase *planned) {
    return quota_turns(&planned->quota);
}

static Ticket draw_ticket(const Schedule *schedule, PlannedCase *planned) {
    const Sweep *sweep = schedule->plan->sweep;
    const Case *sweep_case = planned->sweep_case;
    const Quota *quota = &planned->quota;
    Random random = {hash_word(hash_word(sweep->sampling.seed, sweep_case->position),
                               (uint64_t)quota_taken(quota))};
    double chance = ldexp((double)(random_next(&random) >> 11), -53);
    Ticket ticket = {planned, taken(planned), .phase = PHASE_REST};
    int had = schedule->cases.items[sweep_case->position].turns;
    if (!ticket.taken && !quota->ordered) {
        ticket.phase = PHASE_FIRST;
        ticket.size = problem_size(sweep, sweep_case->problem);
        ticket.lot = chance;
    } else if (quota_next_role(quota) == ROLE_PILOT) {
        ticket.phase = PHASE_PILOTS;
        ticket.lot = ticket.taken + chance;
    } else {
        ticket.lot = (had + chance) / (had + quota_turns_left(quota));
    }
    return ticket;
}

static bool goes_before(const Ticket *a, const Ticket *b) {
    if (a->phase != b->phase)
        return a->phase < b->phase;
    return a->size != b->size ? a->size < b->size : a->lot < b->lot;
}

static void enter(Tickets *heap, const Schedule *schedule, PlannedCase *planned) {
    if (!plan_remaining(planned))
        return;
    Ticket ticket = draw_ticket(schedule, planned);
    size_t at = heap->count;
    list_push(NULL, heap, ticket);
    for (; at > 0 && goes_before(&ticket, &heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = ticket;
}

static Ticket take_front(Tickets *heap) {
    Ticket *items = heap->items, front = items[0], last = items[--heap->count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && goes_before(&items[child + 1], &items[child]);
        if (!goes_before(&items[child], &last))
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return front;
}

/* Where the case's next stretch would end if all its turns were in this run. */
static double stretch_end(const PlannedCase *planned) {
    return (taken(planned) + 1.0) / (taken(planned) + quota_turns_left(&planned->quota));
}

/* A baseline with fewer repeats than the case is not hurried, or its samples would all be early. */
static bool is_not_ahead(const PlannedCase *baseline, const PlannedCase *planned) {
    return !taken(baseline) ||
           (taken(baseline) <= taken(planned) && stretch_end(baseline) <= stretch_end(planned));
}

/* A run with a budget may end at any turn, and a sample that the baseline cannot match gives no
 * speedup. So there the baseline goes first, and a case stops where its baseline had to. */
static bool give_turn(Schedule *schedule, PlannedCase *planned, Error *error) {
    const Case *baseline_case = planned->sweep_case->baseline;
    if (isfinite(schedule->deadline_s) && baseline_case && baseline_case != planned->sweep_case) {
        PlannedCase *baseline = schedule_case(schedule, baseline_case);
        while (plan_remaining(baseline) && is_not_ahead(baseline, planned))
            if (!schedule_give_turn(schedule, baseline, error))
                return false;
        if (baseline->out_of_time && is_not_ahead(baseline, planned))
            schedule_leave_for_lack_of_time(schedule, planned);
    }
    return !plan_remaining(planned) || schedule_give_turn(schedule, planned, error);
}

/* Empties and frees the heap. With `again`, each case draws anew for as long as it wants turns. */
static bool call_tickets(Schedule *schedule, Tickets *heap, bool again, Error *error) {
    bool ok = true;
    while (ok && heap->count) {
        Ticket ticket = take_front(heap);
        if (plan_remaining(ticket.planned) && taken(ticket.planned) == ticket.taken)
            ok = give_turn(schedule, ticket.planned, error);
        if (again)
            enter(heap, schedule, ticket.planned);
    }
    free(heap->items);
    return ok;
}

bool strategy_one_round(Schedule *schedule, const PlannedCases *cases, Error *error) {
    int fewest = INT_MAX;
    LIST_EACH (planned, *cases)
        fewest = MIN(fewest, taken(*planned));
    Tickets heap = {0};
    LIST_EACH (planned, *cases)
        if (taken(*planned) == fewest)
            enter(&heap, schedule, *planned);
    return call_tickets(schedule, &heap, false, error);
}

bool strategy_rounds(Schedule *schedule, Error *error) {
    Tickets heap = {0};
    LIST_EACH (planned, schedule->plan->cases)
        enter(&heap, schedule, planned);
    return call_tickets(schedule, &heap, true, error);
}
