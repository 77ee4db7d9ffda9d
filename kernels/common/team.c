#include "common/team.h"

#include "common/memory.h"

#include <omp.h>

#define SHARE_ALIGNMENT 64

int team_start(const struct kernel_options *options) {
    static const omp_sched_t KINDS[SCHEDULE_COUNT] = {omp_sched_static, omp_sched_dynamic,
                                                      omp_sched_guided};
    omp_set_dynamic(0);
    omp_set_schedule(KINDS[options->schedule], 0);
    if (options->threads > 0)
        omp_set_num_threads(options->threads);

    int members = 0;
#pragma omp parallel reduction(+ : members)
    members++;
    return members;
}

struct share team_share(size_t count) {
    size_t members = (size_t)omp_get_num_threads();
    size_t member = (size_t)omp_get_thread_num();
    size_t runs = (count + SHARE_ALIGNMENT - 1) / SHARE_ALIGNMENT;
    size_t first = runs * member / members * SHARE_ALIGNMENT;
    size_t end = runs * (member + 1) / members * SHARE_ALIGNMENT;
    return (struct share){first, end < count ? end : count};
}

void team_touch(void *memory, size_t bytes) {
#pragma omp parallel
    {
        struct share share = team_share(bytes);
        memory_touch((char *)memory + share.first, share.end - share.first);
    }
}
