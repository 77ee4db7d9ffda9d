/* Shares out the time of a case's CPUs among the places where its threads were.
 *
 * At each moment some threads work and some wait at locks, and each is charged its own time. The
 * other CPUs are idle, and are charged in equal parts to what holds them up: the locks if more
 * threads wait than work, or else the work. If nothing works it is the calls that spin in a
 * runtime, or else those that sleep. Time in which a thread has work but no CPU is nobody's. */
#pragma once

#include "measure/observers/profile/stack.h"
#include "model/profile_rows.h"

/* What was charged to one place, reached from one caller. */
typedef struct {
    StackMeaning meaning;
    double own_s, idle_s;
    double in_company_s;    /* the part of its own time in which two threads or more worked */
    double company_of_call; /* that part as a fraction, over all the lines of its call */
    double company_around;  /* the same for the calls between which it runs alone */
    int visits;
} Account;

typedef struct {
    int64_t start_ns, end_ns;
    Account *account;
} Visit;

typedef LIST(Visit) Visits;

/* Adds to the accounts what falls between the two times. */
void timeline_charge(const Visits *visits, int cpus, int64_t from_ns, int64_t to_ns);
/* Adds the account to the thread-seconds of each kind, and empties it. */
void account_settle(Account *account, double spent_s[SPENT_KINDS]);
