/* If a program is linked to runtimes, RTLD_NEXT finds the one that its calls reach. But Python
 * loads each extension privately, where RTLD_NEXT does not look, and two extensions may each bring
 * their own copy of libgomp. A region that starts in one copy and asks the other for its thread's
 * number computes the wrong answer. So the runtime is found for each calling library, as the loader
 * would.
 */
#include "openmp/runtime.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>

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

/* The runtimes that can serve some kind of call. */
typedef struct {
    const char *landmark; /* a function that they have, and the tracer has not */
    Runtime linked;       /* empty unless the program started with one */
    _Atomic(Caller *) callers;
} Family;

static Family any_runtime = {.landmark = "omp_get_thread_num"};
static Family llvm_runtimes = {.landmark = "__kmpc_fork_call"};
static Object tracer;
_Thread_local bool thread_is_pausing;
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
static void *landmark_from(const Family *family, Object object) {
    void *handle =
        object.path && *object.path ? dlopen(object.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *landmark = handle ? dlsym(handle, family->landmark) : NULL;
    if (handle)
        dlclose(handle);
    return landmark;
}

static void *landmark_for(const Family *family, Object caller) {
    /* A runtime that is open to all comes first, unless the caller was bound before it came. */
    void *shared = dlsym(RTLD_NEXT, family->landmark), *own = landmark_from(family, caller);
    if (shared && (!own || object_holding(shared).position < caller.position))
        return shared;
    /* A caller with no runtime has called a function that jumped to us. Any will have to do. */
    Object other;
    for (int position = 0; !own && (other = find_object(NULL, position)).path; position++)
        own = landmark_from(family, other);
    return own;
}

/* The library that has the landmark is asked, because before glibc 2.36 RTLD_NEXT gives a
 * function's oldest version, whose nest lock is laid out otherwise. What it lacks, the loader would
 * find in the next runtime. A program with none can get here if it calls OpenMP wherever it finds
 * it. */
static void runtime_load(Runtime *runtime, const void *landmark) {
    const char *path = landmark ? object_holding(landmark).path : "libgomp.so.1";
    void *handle = *path ? dlopen(path, RTLD_LAZY) : RTLD_NEXT;
#define LOAD(name)                                                                                 \
    if (!(runtime->name = dlsym(handle, #name)))                                                   \
        runtime->name = dlsym(RTLD_NEXT, #name);
    RUNTIME_FUNCTIONS(LOAD)
#undef LOAD
    runtime->has_ompt = dlsym(handle, llvm_runtimes.landmark) != NULL;
}

static void find_linked_runtime(Family *family) {
    void *landmark = dlsym(RTLD_NEXT, family->landmark);
    if (landmark)
        runtime_load(&family->linked, landmark);
}

__attribute__((constructor)) static void find_linked_runtimes(void) {
    tracer = object_holding(&tracer);
    find_linked_runtime(&any_runtime);
    find_linked_runtime(&llvm_runtimes);
    dlerror(); /* The program must not find our failed lookups there. */
}

static const Runtime *add_caller(Family *family, const void *code) {
    Caller *caller = calloc(1, sizeof *caller);
    if (!caller)
        abort();
    caller->object = object_holding(code);
    if (!caller->object.path) /* The code was compiled while the program ran. */
        caller->object = (Object){.start = (uintptr_t)code, .end = (uintptr_t)code + 1};
    runtime_load(&caller->runtime, landmark_for(family, caller->object));
    dlerror();
    caller->next = family->callers;
    while (!atomic_compare_exchange_weak(&family->callers, &caller->next, caller))
        continue;
    return &caller->runtime;
}

static const Runtime *runtime_among(Family *family, const void *code) {
    if (family->linked.omp_get_thread_num)
        return &family->linked;
    if (!tracer.path) /* Another library's constructor has run before ours. */
        tracer = object_holding(&tracer);
    if (object_holds(&tracer, code))
        code = running_body;
    for (const Caller *caller = family->callers; caller; caller = caller->next)
        if (object_holds(&caller->object, code))
            return &caller->runtime;
    return add_caller(family, code);
}

const Runtime *runtime_of(const void *code) {
    return runtime_among(&any_runtime, code);
}

const Runtime *llvm_runtime_of(const void *code) {
    return runtime_among(&llvm_runtimes, code);
}

void body_run(Body *body, void *data) {
    const void *outer = running_body;
    running_body = (const void *)body;
    body(data);
    running_body = outer;
}
