/* A stack is read from the inside out. The first function that is neither the system's nor a way of
 * waiting shows that the thread works. If a way of waiting comes first, the outermost one says
 * which it is, since barriers are built from locks and locks from sleeps. */
#include "measure/observers/profile/stack.h"

#include "base/files.h"

/* These serve work and waiting alike. The last two are our own tracers. */
static const char SYSTEM_MODULES[] =
    "libc.so*|libc-2*|libpthread*|ld-*|librt*|libstdc++*|libc++*|libgcc_s*|[vdso]|profile.so|"
    "openmp.so|mpi.so|mpi-*";
/* A thread whose innermost function is in one of these has no work. */
static const char RUNTIME_MODULES[] =
    "libgomp*|libomp*|libiomp*|libnvomp*|libtbb.*|libtbb-*|libtbb_debug*|libmpi.*|libmpi_*|"
    "libmpich*|libmpifort*|libopen-pal*|mca_*|libuc*|libfabric*|libpmix*";

/* Libraries that are compiled into the program, by their files and by their functions. */
static const char LIBRARY_FILES[] =
    "/usr/include/*|/usr/local/include/*|/usr/lib*|*/include/c++/*|*/lib/gcc/*|*/lib/clang/*|"
    "*/include/oneapi/*|*/include/tbb/*|/rustc/*|/rust/deps/*|*library/core/src/*|*library/std/src/"
    "*|*library/alloc/src/*|"
    "*/registry/src/*|*/site-packages/*";
static const char LIBRARY_FUNCTIONS[] =
    "std::*|__gnu_cxx::*|__gthread*|tbb::*|rayon*|crossbeam*|parking_lot*";
/* These are Rust's, but a C++ program may have them too. */
static const char RUST_FUNCTIONS[] = "core::*|alloc::*";

static const char IDLE_FUNCTIONS[] =
    "*pthread_cond_*|*pthread_barrier_*|*pthread_join*|*sched_yield|GOMP_loop_end*|"
    "*condition_variable*|*barrier*|*condvar::*|*::park*|*::mpmc::*|rayon_core::sleep::*|"
    "*::wait_until_cold|*::find_work|crossbeam_deque::*|crossbeam_epoch::*";
static const char LOCK_FUNCTIONS[] =
    "*pthread_mutex_*|*pthread_rwlock_*|pthread_spin_*|__lll_lock_*|*mutex::*|*rwlock::*|"
    "omp_set_lock*|omp_set_nest_lock*|GOMP_critical_*|GOMP_atomic_*|GOMP_ordered_*|GOMP_loop_*|"
    "GOMP_task|__kmpc_critical*|__kmpc_atomic_*|__kmpc_ordered|__kmpc_dispatch_*|__kmpc_omp_task";

typedef enum { OWNER_SYSTEM, OWNER_RUNTIME, OWNER_LIBRARY, OWNER_UNKNOWN, OWNER_USER } Owner;

bool module_may_be_users(const char *path) {
    return !string_matches(path_last(path), SYSTEM_MODULES) &&
           !string_matches(path_last(path), RUNTIME_MODULES);
}

static Owner owner_of(const Code *code, const SourcePlace *place) {
    if (!module_may_be_users(code->module))
        return string_matches(path_last(code->module), RUNTIME_MODULES) ? OWNER_RUNTIME
                                                                        : OWNER_SYSTEM;
    /* The name comes first, since addr2line 2.40 can take a header for the file that includes it.
     */
    if (string_matches(place->function, LIBRARY_FUNCTIONS))
        return OWNER_LIBRARY;
    if (place->file)
        return string_matches(place->file, LIBRARY_FILES) ||
                       string_matches(code->module, "/usr/lib*|/lib*")
                   ? OWNER_LIBRARY
                   : OWNER_USER;
    return string_matches(place->function, RUST_FUNCTIONS) ? OWNER_LIBRARY : OWNER_UNKNOWN;
}

static Doing doing_in(Owner owner, const char *function, Doing further_in) {
    if (string_matches(function, IDLE_FUNCTIONS))
        return DOING_IDLE;
    if (string_matches(function, LOCK_FUNCTIONS))
        return DOING_LOCK;
    return owner == OWNER_RUNTIME ? DOING_IDLE : further_in;
}

static SourcePlace place_in_module(const Code *code, const SourcePlace *place) {
    const char *module = *code->module ? path_last(code->module) : "(compiled at run time)";
    return (SourcePlace){*place->function ? place->function : module,
                         place->file ? place->file : module, place->line};
}

/* A runtime starts the main thread's share from another address than the others'. */
static Hash call_of(const Code *code, const Code *caller) {
    Hash call = hash_string(hash_string(0, code->module),
                            code->places.items[code->places.count - 1].function);
    if (!caller || string_matches(path_last(caller->module), RUNTIME_MODULES))
        return call;
    return hash_word(hash_string(call, caller->module), caller->address);
}

StackMeaning stack_meaning(SpanKind kind, const Code *const *frames, size_t depth) {
    static const Doing at_first[] = {[SPAN_RUNNING] = DOING_WORK,
                                     [SPAN_PREEMPTED] = DOING_WORK,
                                     [SPAN_AT_LOCK] = DOING_LOCK,
                                     [SPAN_AT_FUTEX] = DOING_IDLE,
                                     [SPAN_ASLEEP] = DOING_SLEEP};
    StackMeaning meaning = {.doing = at_first[kind]};
    /* For each owner, its innermost place. The user's is best, and the system's a last resort. */
    SourcePlace innermost[OWNER_USER + 1] = {0};
    Hash calls[OWNER_USER + 1] = {0};
    bool is_settled = false;
    for (size_t i = 0; i < depth && !meaning.caller.file; i++) {
        Owner owner = OWNER_SYSTEM;
        LIST_EACH (place, frames[i]->places) {
            owner = owner_of(frames[i], place);
            is_settled |= owner >= OWNER_UNKNOWN;
            if (!is_settled)
                meaning.doing = doing_in(owner, place->function, meaning.doing);
            if (!innermost[owner].file) {
                innermost[owner] = place_in_module(frames[i], place);
                calls[owner] = call_of(frames[i], i + 1 < depth ? frames[i + 1] : NULL);
            } else if (owner == OWNER_USER && !meaning.caller.file) {
                meaning.caller = *place;
            }
        }
        /* What called a runtime is on one thread's stack only, so it must not name their work. */
        if (is_settled && owner == OWNER_RUNTIME)
            break;
        is_settled |= owner == OWNER_LIBRARY && meaning.doing == DOING_WORK;
    }
    if (kind == SPAN_PREEMPTED && meaning.doing == DOING_WORK)
        meaning.doing = DOING_QUEUED;
    Owner least = meaning.doing == DOING_IDLE ? OWNER_UNKNOWN : OWNER_SYSTEM;
    for (Owner owner = least; owner <= OWNER_USER; owner++) {
        if (innermost[owner].file) {
            meaning.place = innermost[owner];
            meaning.call = calls[owner];
        }
    }
    return meaning;
}
