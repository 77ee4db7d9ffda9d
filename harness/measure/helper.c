#include "measure/helper.h"

#include "measure/ending.h"

bool helper_run(Launcher *launcher, const Launch *launch, Arena *arena, HelperResult *result,
                Error *error) {
    Reply reply;
    if (!launcher_run(launcher, launch, arena, &reply, &result->output, error))
        return false;
    Ending ending = ending_of(launch, &reply, &result->output, arena);
    result->ok = ending.status == STATUS_OK;
    result->timed_out = reply.timed_out;
    result->reason = ending.reason;
    return true;
}
