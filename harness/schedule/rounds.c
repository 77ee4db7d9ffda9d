/* The one shuffle. The run is a line from 0 to 1, which a case with n turns divides into n equal
 * stretches. Each turn draws a lot in its own stretch, and the lowest lot goes next. With equal
 * repeats that gives shuffled rounds; a case with a tenth of them has a turn in every ten rounds.
 * When a case's number of turns changes, it divides what is left of the line anew. */
#include "base/random.h"
#include "cases/cases.h"
#include "schedule/strategies.h"

#include <math.h>

typedef struct {
    PlannedCase *planned;
    int taken; /* its turns when the lot was drawn; after another, the ticket is void */
    /* Every case's very first sample comes before the rest, from small problems to large, so that
     * a timeout is met on the smallest that shows it. */
    bool is_first;
    double size, lot;
    double put_off_s; /* such a case may take all the time that is left, so it waits for the rest */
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
    const CaseTurns *own = &schedule->cases.items[sweep_case->position];
    Random random = {hash_word(hash_word(sweep->sampling.seed, sweep_case->position),
                               (uint64_t)quota_taken(quota)) +
                     (uint64_t)ldexp(own->from, 53)};
    double chance = ldexp((double)(random_next(&random) >> 11), -53);
    if (!taken(planned) && !quota->ordered)
        return (Ticket){planned, 0,
                        true,    problem_size(sweep, sweep_case->problem),
                        chance,  schedule_put_off_s(schedule, planned)};
    double share = (own->turns + chance) / (own->turns + schedule_turns_left(schedule, planned));
    return (Ticket){planned, taken(planned), .lot = own->from + (1 - own->from) * share};
}

static bool goes_before(const Ticket *a, const Ticket *b) {
    if (a->put_off_s != b->put_off_s)
        return a->put_off_s < b->put_off_s;
    if (a->is_first != b->is_first)
        return a->is_first;
    return a->size != b->size ? a->size < b->size : a->lot < b->lot;
}

static void enter(Tickets *heap, const Schedule *schedule, PlannedCase *planned) {
    if (!schedule_turns_left(schedule, planned))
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
static double stretch_end(const Schedule *schedule, const PlannedCase *planned) {
    return (taken(planned) + 1.0) / (taken(planned) + schedule_turns_left(schedule, planned));
}

/* A baseline with fewer repeats than the case is not hurried, or its samples would all be early. */
static bool is_not_ahead(const Schedule *schedule, const PlannedCase *baseline,
                         const PlannedCase *planned) {
    return !taken(baseline) || (taken(baseline) <= taken(planned) &&
                                stretch_end(schedule, baseline) <= stretch_end(schedule, planned));
}

/* A run with a budget may end at any turn, and a sample that the baseline cannot match gives no
 * speedup. So there the baseline goes first, and a case stops where its baseline had to. One that
 * was put off may hang, and is not waited for. */
static bool give_turn(Schedule *schedule, PlannedCase *planned, Error *error) {
    const Case *baseline_case = planned->sweep_case->baseline;
    if (isfinite(schedule->deadline_s) && baseline_case && baseline_case != planned->sweep_case &&
        !planned->quota.has_partners) {
        PlannedCase *baseline = schedule_case(schedule, baseline_case);
        while (schedule_turns_left(schedule, baseline) &&
               schedule_put_off_s(schedule, baseline) == 0 &&
               is_not_ahead(schedule, baseline, planned))
            if (!schedule_give_turn(schedule, baseline, error))
                return false;
        if (baseline->out_of_time && taken(baseline) <= taken(planned) &&
            (!taken(baseline) || taken(planned) + schedule_turns_left(schedule, planned) <=
                                     taken(baseline) + quota_turns_left(&baseline->quota)))
            schedule_leave_for_lack_of_time(schedule, planned);
    }
    return !plan_remaining(planned) || schedule_give_turn(schedule, planned, error);
}

bool rounds_take_leg(Schedule *schedule, Leg leg, Error *error) {
    Tickets heap = {0};
    LIST_EACH (planned, schedule->plan->cases)
        enter(&heap, schedule, planned);
    bool ok = true;
    for (size_t turns = 0; ok && heap.count;) {
        Ticket ticket = take_front(&heap);
        double until_s = ticket.is_first ? leg.first_until_s : leg.until_s;
        if (turns >= leg.least_turns && schedule_now(schedule) >= until_s)
            break;
        if (schedule_turns_left(schedule, ticket.planned) &&
            taken(ticket.planned) == ticket.taken) {
            schedule->line = ticket.is_first ? schedule->line : fmax(schedule->line, ticket.lot);
            ok = give_turn(schedule, ticket.planned, error);
            turns++;
        }
        enter(&heap, schedule, ticket.planned);
    }
    free(heap.items);
    return ok;
}

bool strategy_rounds(Schedule *schedule, Error *error) {
    return rounds_take_leg(schedule, (Leg){.least_turns = SIZE_MAX}, error);
}
