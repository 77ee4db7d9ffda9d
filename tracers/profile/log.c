#include "profile/log.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_READINGS = 16000, ROOM_FOR_PATHS = 2048 };

static int64_t origin_ns;

bool logs_prepare(void) {
    const char *origin = getenv(PROFILE_ORIGIN_VARIABLE);
    origin_ns = origin ? strtoll(origin, NULL, 10) : 0;
    return tracer_file_prepare() && origin;
}

void log_close(Log *log) {
    if (log->file)
        tracer_unmap(log->file, sizeof *log->file);
    log->file = NULL;
}

static ProfileFile *file_with_room(Log *log) {
    const ProfileFile *file = log->file;
    if (log->has_failed ||
        (file && file->span_count < FILE_SPANS && file->reading_count < FILE_READINGS &&
         file->path_bytes + ROOM_FOR_PATHS < FILE_PATH_BYTES))
        return log->file;
    log_close(log);
    log->file = tracer_file_create("profile", sizeof *log->file);
    log->has_failed = !log->file;
    if (log->file)
        log->file->process = getpid();
    return log->file;
}

static bool add_frame(ProfileFile *file, ProfileSpan *span, const Module *module, uintptr_t code) {
    uint32_t at = 0;
    while (at < file->path_bytes && strcmp(file->paths + at, module->path) != 0)
        at += (uint32_t)strlen(file->paths + at) + 1;
    if (at == file->path_bytes) {
        size_t bytes = strlen(module->path) + 1;
        if (bytes > FILE_PATH_BYTES - at)
            return false;
        memcpy(file->paths + at, module->path, bytes);
        file->path_bytes += (uint32_t)bytes;
    }
    span->frames[span->depth++] = (ProfileFrame){at, (uint32_t)(code - module->bias)};
    return true;
}

static void add_stack(const Log *log, ProfileSpan *span, Registers registers) {
    /* A coroutine's stack has bounds that we do not know. */
    bool is_readable = registers.sp >= log->stack_bottom && registers.sp < log->stack_top;
    const Module *module;
    while (span->depth < MOST_FRAMES && (module = module_holding(registers.pc, span->depth > 0)) &&
           add_frame(log->file, span, module, registers.pc) && is_readable &&
           unwind_step(module, &registers, log->stack_top))
        continue;
}

void log_span(Log *log, SpanKind kind, int64_t start_ns, int64_t end_ns, Registers registers) {
    if (thinned_ns(start_ns - origin_ns) >= thinned_ns(end_ns - origin_ns))
        return;
    /* Opening a file would otherwise be a point at which the thread can be cancelled. */
    int cancellable;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
    ProfileFile *file = file_with_room(log);
    if (file) {
        ProfileSpan *span = &file->spans[file->span_count];
        *span = (ProfileSpan){start_ns, end_ns, log->thread, .kind = (uint8_t)kind};
        if (kind != SPAN_SPINNING)
            add_stack(log, span, registers);
        file->span_count++;
    }
    pthread_setcancelstate(cancellable, NULL);
}

bool log_has_enough_readings(const Log *log) {
    return log->readings >= MOST_READINGS;
}

void log_reading(Log *log, ClockReading reading) {
    int cancellable;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
    ProfileFile *file = file_with_room(log);
    log->readings++;
    if (file) {
        file->readings[file->reading_count++] = reading;
        file->readings_missed = log_has_enough_readings(log);
    }
    pthread_setcancelstate(cancellable, NULL);
}
