#include "schedule/strategies.h"

static Strategy *const stages_of_a_run[] = {strategy_warm_up, strategy_intervals_first,
                                            strategy_rounds};

bool strategy_whole_run(Schedule *schedule, Error *error) {
    for (size_t i = 0; i < COUNT_OF(stages_of_a_run); i++)
        if (!stages_of_a_run[i](schedule, error))
            return false;
    return true;
}
