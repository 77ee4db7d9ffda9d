/* The CUDA driver loads the library that CUDA_INJECTION64_PATH names, and calls its
 * InitializeInjection. From then on CUPTI writes a record for each kernel and copy into buffers
 * that it asks us for, and hands them back on a thread of its own, or when we flush at the exit. */
#include "gpu/kernel_totals.h"
#include "gpu/marks.h"
#include "gpu/timeline.h"
#include "tracer_file.h"

#include <cupti.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_BYTES = 4 << 20 };
/* Each thread's buffer comes back when it is full, so a quiet thread's records can be very late. */
enum { MOST_PENDING_INTERVALS = 1 << 24 };

/* Each release of CUPTI adds members to these records, but those that we read keep their places. */
typedef CUpti_ActivityKernel4 KernelRecord;
typedef CUpti_ActivityMemcpy CopyRecord;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GpuFile *file;
static pid_t traced_process;
static Timeline timelines[GPU_WORK_KINDS];
static int buffers_lent;

static void forget_work(void) {
    memset(file->work, 0, sizeof file->work);
    file->untimed = 0;
    kernel_totals_clear();
    for (GpuWork kind = 0; kind < GPU_WORK_KINDS; kind++) {
        free(timelines[kind].pending);
        timelines[kind] =
            (Timeline){.covered = &file->work[kind].under_way, .room = MOST_PENDING_INTERVALS};
    }
}

/* All work counts until the program shows that it marks a part. */
static void look_for_marks(void) {
    if (!file->marked && marks_exist()) {
        file->marked = true;
        forget_work();
    }
}

/* Gives the duration. A record of work that has not ended has 0 for its end. */
static int64_t add_work(GpuWork kind, uint64_t start, uint64_t end, uint64_t bytes) {
    file->work[kind].count++;
    file->work[kind].bytes += (int64_t)bytes;
    if (start == 0 || end < start) {
        file->untimed++;
        return 0;
    }
    file->lost += !timeline_add(&timelines[kind], (Interval){(int64_t)start, (int64_t)end});
    return (int64_t)(end - start);
}

static void add_kernel(const KernelRecord *kernel) {
    if (file->marked && !marks_include(kernel->correlationId))
        return;
    int64_t ns = add_work(GPU_KERNELS, kernel->start, kernel->end, 0);
    file->lost += !kernel_totals_add(kernel->name ? kernel->name : "unnamed", ns);
}

static void add_copy(const CopyRecord *copy) {
    if (file->marked && !marks_include(copy->correlationId))
        return;
    int kind = copy->copyKind;
    if (kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD || kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOA)
        add_work(GPU_COPIES_IN, copy->start, copy->end, copy->bytes);
    if (kind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH || kind == CUPTI_ACTIVITY_MEMCPY_KIND_ATOH)
        add_work(GPU_COPIES_OUT, copy->start, copy->end, copy->bytes);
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
    look_for_marks();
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
    look_for_marks();
    for (GpuWork kind = 0; kind < GPU_WORK_KINDS; kind++)
        timeline_settle(&timelines[kind]);
    kernel_totals_list_top(file->top);
    /* A buffer that has not come back went to a profiler that the program started itself. */
    file->lost += !flushed || buffers_lent != 0 || marks_were_lost();
    file->header.unfinished = false;
    pthread_mutex_unlock(&lock);
}

/* CUPTI records no kernels of a graph that the card itself launches. It can record such a graph as
 * a whole, but only by giving up the kernels of every other graph. */
static bool makes_device_graph(CUpti_CallbackId id, const void *arguments) {
#if CUDA_VERSION >= 12000
    const cuGraphInstantiateWithFlags_params *flagged = arguments;
    const cuGraphInstantiateWithParams_params *detailed = arguments;
    if (id == CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags)
        return flagged->flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH;
    if (id == CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithParams ||
        id == CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithParams_ptsz)
        return detailed->instantiateParams &&
               detailed->instantiateParams->flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH;
#endif
    (void)id, (void)arguments;
    return false;
}

static void CUPTIAPI on_call(void *state, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                             const void *data) {
    (void)state;
    const CUpti_CallbackData *call = data;
    bool is_driver = domain == CUPTI_CB_DOMAIN_DRIVER_API;
    if ((!is_driver && domain != CUPTI_CB_DOMAIN_RUNTIME_API) ||
        call->callbackSite != CUPTI_API_ENTER)
        return;
    marks_note_call(call->correlationId);
    if (!is_driver)
        return;
    if (id == CUPTI_DRIVER_TRACE_CBID_cuProfilerStart ||
        id == CUPTI_DRIVER_TRACE_CBID_cuProfilerStop)
        marks_switch_profiler(id == CUPTI_DRIVER_TRACE_CBID_cuProfilerStart);
    if (makes_device_graph(id, call->functionParams))
        file->device_graphs = true;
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
    forget_work();
    /* CUPTI has one set of buffers. Subscribing keeps us from taking those of a profiler that came
     * first, and one that comes later from taking ours. */
    CUpti_SubscriberHandle subscriber = NULL;
    /* The plain kind of kernel record would make the kernels run one at a time. */
    if (succeeded(cuptiSubscribe(&subscriber, on_call, NULL)) &&
        succeeded(cuptiActivityRegisterCallbacks(lend_buffer, read_buffer)) &&
        succeeded(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)) &&
        succeeded(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMCPY)))
        atexit(finish);
    file->calls_unseen =
        *file->refusal ||
        cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API) != CUPTI_SUCCESS ||
        cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API) != CUPTI_SUCCESS;
    return 1;
}
