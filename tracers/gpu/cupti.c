/* The CUDA driver loads the library that CUDA_INJECTION64_PATH names, and calls its
 * InitializeInjection. From then on CUPTI writes a record for each kernel and copy into buffers
 * that it asks us for, and hands them back on a thread of its own, or when we flush at the exit. */
#include "gpu/kernel_totals.h"
#include "gpu/timeline.h"
#include "tracer_file.h"

#include <cupti.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUFFER_BYTES = 4 << 20 };

/* Each release of CUPTI adds members to these records, but those that we read keep their places. */
typedef CUpti_ActivityKernel4 KernelRecord;
typedef CUpti_ActivityMemcpy CopyRecord;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GpuFile *file;
static pid_t traced_process;
static Timeline timelines[GPU_ACTIVITIES];
static int buffers_lent;

/* Gives the duration. A record of work that has not ended has 0 for its end. */
static int64_t add_activity(GpuActivity activity, uint64_t start, uint64_t end, uint64_t bytes) {
    Interval interval = {(int64_t)start, (int64_t)end};
    file->activities[activity].count++;
    file->activities[activity].bytes += (int64_t)bytes;
    if (start == 0 || end < start) {
        file->untimed++;
        return 0;
    }
    file->lost += !timeline_add(&timelines[activity], interval);
    if (!file->header.first_ns || interval.start_ns < file->header.first_ns)
        file->header.first_ns = interval.start_ns;
    if (interval.end_ns > file->header.last_ns)
        file->header.last_ns = interval.end_ns;
    return interval.end_ns - interval.start_ns;
}

static void add_kernel(const KernelRecord *kernel) {
    int64_t ns = add_activity(GPU_KERNELS, kernel->start, kernel->end, 0);
    file->lost += !kernel_totals_add(kernel->name ? kernel->name : "unnamed", ns);
}

static void add_copy(const CopyRecord *copy) {
    int kind = copy->copyKind;
    if (kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD || kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOA)
        add_activity(GPU_COPIES_IN, copy->start, copy->end, copy->bytes);
    if (kind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH || kind == CUPTI_ACTIVITY_MEMCPY_KIND_ATOH)
        add_activity(GPU_COPIES_OUT, copy->start, copy->end, copy->bytes);
}

static void CUPTIAPI lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
    *buffer = malloc(BUFFER_BYTES);
    *size = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0;
    pthread_mutex_lock(&lock);
    file->header.unfinished = true;
    file->lost += !*buffer;
    buffers_lent += *buffer != NULL;
    pthread_mutex_unlock(&lock);
}

static void CUPTIAPI read_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                                 size_t filled) {
    (void)size;
    size_t dropped = 0;
    cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
    pthread_mutex_lock(&lock);
    CUpti_Activity *record = NULL;
    while (filled && cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS) {
        if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
            add_kernel((const KernelRecord *)record);
        if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY)
            add_copy((const CopyRecord *)record);
    }
    file->lost += (int64_t)dropped;
    buffers_lent--;
    pthread_mutex_unlock(&lock);
    free(buffer);
}

/* It does not wait for the card, as the program did not: a kernel may be one that never ends. */
static void finish(void) {
    if (getpid() != traced_process)
        return;
    bool flushed = cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) == CUPTI_SUCCESS;
    pthread_mutex_lock(&lock);
    for (int activity = 0; activity < GPU_ACTIVITIES; activity++)
        file->activities[activity].ns = timeline_covered_ns(&timelines[activity]);
    kernel_totals_list_top(file->top);
    /* A buffer that has not come back went to a profiler that the program started itself. */
    file->lost += !flushed || buffers_lent != 0;
    file->header.unfinished = false;
    pthread_mutex_unlock(&lock);
}

static void CUPTIAPI ignore_call(void *state, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                 const void *call) {
    (void)state, (void)domain, (void)id, (void)call;
}

static bool succeeded(CUptiResult result) {
    const char *name = "an unknown error";
    if (result == CUPTI_SUCCESS)
        return true;
    cuptiGetResultString(result, &name);
    snprintf(file->refusal, sizeof file->refusal, "%s", name);
    return false;
}

/* Whatever goes wrong here, CUDA is told to carry on. */
EXPORTED int InitializeInjection(void) {
    if (file || !(file = tracer_file_create("gpu", sizeof *file)))
        return 1;
    traced_process = getpid();
    /* CUPTI has one set of buffers. Subscribing keeps us from taking those of a profiler that came
     * first, and one that comes later from taking ours. */
    CUpti_SubscriberHandle subscriber = NULL;
    /* The plain kind of kernel record would make the kernels run one at a time. */
    if (succeeded(cuptiSubscribe(&subscriber, ignore_call, NULL)) &&
        succeeded(cuptiActivityRegisterCallbacks(lend_buffer, read_buffer)) &&
        succeeded(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)) &&
        succeeded(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMCPY)))
        atexit(finish);
    return 1;
}
