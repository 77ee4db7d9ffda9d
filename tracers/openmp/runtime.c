/* A program that is linked to a runtime has just that one, and RTLD_NEXT finds it. But Python loads
 * each extension privately, where RTLD_NEXT does not look, and two extensions may each bring their
 * own copy of libgomp. A region that starts in one copy and asks the other for its thread's number
 * computes the wrong answer. So the runtime is found for each calling library, as the loader would.
 */
#include "openmp/runtime.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

/* Every runtime has this function, and the tracer does not. */
static const char LANDMARK[] = "omp_get_thread_num";

/* A loaded program or library. */
typedef struct {
    const char *path;
    int position;         /* in the order of loading */
    uintptr_t start, end; /* of its addresses */
} Object;

typedef struct Caller {
    struct Caller *next;
    Object object;
    Runtime runtime;
} Caller;

static Runtime linked_runtime; /* empty unless the program started with one */
static Object tracer;
static _Atomic(Caller *) callers;
static _Thread_local const void *running_body;

static bool object_holds(const Object *object, const void *address) {
    return (uintptr_t)address >= object->start && (uintptr_t)address < object->end;
}

/* Looks for the object that holds `address`, or is at `position`. */
typedef struct {
    const void *address;
    int position, seen;
    Object found;
} Search;

static int consider_object(struct dl_phdr_info *info, size_t size, void *state) {
    (void)size;
    Search *search = state;
    Object object = {.path = info->dlpi_name, .position = search->seen++, .start = UINTPTR_MAX};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD)
            continue;
        if (object.start == UINTPTR_MAX)
            object.start = info->dlpi_addr + segment->p_vaddr;
        object.end = info->dlpi_addr + segment->p_vaddr + segment->p_memsz;
    }
    if (object.position != search->position && !object_holds(&object, search->address))
        return 0;
    search->found = object;
    return 1;
}

/* The path is NULL if there is no such object. */
static Object find_object(const void *address, int position) {
    Search search = {.address = address, .position = position};
    dl_iterate_phdr(consider_object, &search);
    return search.found;
}

static Object object_holding(const void *address) {
    return find_object(address, -1);
}

/* Looks among the object and the libraries that it needs. */
static void *landmark_from(Object object) {
    void *handle =
        object.path && *object.path ? dlopen(object.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *landmark = handle ? dlsym(handle, LANDMARK) : NULL;
    if (handle)
        dlclose(handle);
    return landmark;
}

static void *landmark_for(Object caller) {
    /* A runtime that is open to all comes first, unless the caller was bound before it came. */
    void *shared = dlsym(RTLD_NEXT, LANDMARK), *own = landmark_from(caller);
    if (shared && (!own || object_holding(shared).position < caller.position))
        return shared;
    /* A caller with no runtime has called a function that jumped to us. Any will have to do. */
    Object other;
    for (int position = 0; !own && (other = find_object(NULL, position)).path; position++)
        own = landmark_from(other);
    return own;
}

static void runtime_load(Runtime *runtime, void *handle) {
#define LOAD(name) runtime->name = dlsym(handle, #name);
    RUNTIME_FUNCTIONS(LOAD)
#undef LOAD
    runtime->has_ompt = dlsym(handle, "__kmpc_fork_call") != NULL;
}

__attribute__((constructor)) static void find_linked_runtime(void) {
    tracer = object_holding(&tracer);
    if (dlsym(RTLD_NEXT, LANDMARK))
        runtime_load(&linked_runtime, RTLD_NEXT);
    dlerror(); /* The program must not find our failed lookups there. */
}

static const Runtime *add_caller(const void *code) {
    Caller *caller = calloc(1, sizeof *caller);
    if (!caller)
        abort();
    caller->object = object_holding(code);
    if (!caller->object.path) /* The code was compiled while the program ran. */
        caller->object = (Object){.start = (uintptr_t)code, .end = (uintptr_t)code + 1};
    /* A program with no runtime at all can get here if it calls OpenMP wherever it finds it. */
    void *landmark = landmark_for(caller->object);
    const char *path = landmark ? object_holding(landmark).path : "libgomp.so.1";
    runtime_load(&caller->runtime, *path ? dlopen(path, RTLD_LAZY) : RTLD_NEXT);
    dlerror();
    caller->next = callers;
    while (!atomic_compare_exchange_weak(&callers, &caller->next, caller))
        continue;
    return &caller->runtime;
}

const Runtime *runtime_of(const void *code) {
    if (linked_runtime.omp_get_thread_num)
        return &linked_runtime;
    if (!tracer.path) /* Another library's constructor has run before ours. */
        tracer = object_holding(&tracer);
    if (object_holds(&tracer, code))
        code = running_body;
    for (const Caller *caller = callers; caller; caller = caller->next)
        if (object_holds(&caller->object, code))
            return &caller->runtime;
    return add_caller(code);
}

void body_run(Body *body, void *data) {
    const void *outer = running_body;
    running_body = (const void *)body;
    body(data);
    running_body = outer;
}
