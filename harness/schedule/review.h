/* What a case wants can depend on other cases. With "paired" it counts only the samples that were
 * taken beside its partners', and with "precision" it shares a speedup's margin with its baseline.
 * A review works that out for all cases at once, and revises their quotas. */
#pragma once

#include "schedule/forecast/forecast.h"

/* The cases beside which a case's samples are taken: its baseline and its counterpart. */
typedef struct {
    PlannedCase *items[2];
    size_t count;
} Partners;

/* There are none without "paired". One that has failed, or cannot run, is left out. */
Partners plan_partners(const Plan *plan, const PlannedCase *planned);

bool plan_needs_reviews(const Plan *plan);
void plan_review(Plan *plan, const Forecast *forecast);
/* Reviews a plan that has just been made, and corrects which of its cases count as stored. */
void plan_first_review(Plan *plan);
