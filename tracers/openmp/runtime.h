/* Finds the OpenMP runtime that a call would have reached if the tracer had not been in the way. */
#pragma once

#include <stdbool.h>

/* Every function of the runtime that the tracer calls. */
/* clang-format off */
#define RUNTIME_FUNCTIONS(X)                                                                       \
    X(omp_get_thread_num) X(omp_get_num_threads)                                                   \
    X(GOMP_parallel) X(GOMP_parallel_reductions) X(GOMP_parallel_sections)                         \
    X(GOMP_parallel_loop_static) X(GOMP_parallel_loop_dynamic) X(GOMP_parallel_loop_guided)        \
    X(GOMP_parallel_loop_nonmonotonic_dynamic) X(GOMP_parallel_loop_nonmonotonic_guided)           \
    X(GOMP_parallel_loop_runtime) X(GOMP_parallel_loop_nonmonotonic_runtime)                       \
    X(GOMP_parallel_loop_maybe_nonmonotonic_runtime)                                               \
    X(GOMP_parallel_start) X(GOMP_parallel_sections_start) X(GOMP_parallel_loop_static_start)      \
    X(GOMP_parallel_loop_dynamic_start) X(GOMP_parallel_loop_guided_start)                         \
    X(GOMP_parallel_loop_runtime_start) X(GOMP_parallel_end)                                       \
    X(GOMP_barrier) X(GOMP_loop_end) X(GOMP_sections_end)                                          \
    X(GOMP_barrier_cancel) X(GOMP_loop_end_cancel) X(GOMP_sections_end_cancel)                     \
    X(GOMP_single_copy_start) X(GOMP_single_copy_end) X(GOMP_workshare_task_reduction_unregister)  \
    X(GOMP_single_start) X(GOMP_task) X(GOMP_taskloop) X(GOMP_taskloop_ull)                                             \
    X(GOMP_taskwait) X(GOMP_taskwait_depend) X(GOMP_taskgroup_end)                                 \
    X(GOMP_critical_start) X(GOMP_critical_name_start) X(GOMP_atomic_start) X(GOMP_ordered_start)  \
    X(GOMP_doacross_wait) X(GOMP_doacross_ull_wait) X(__kmpc_doacross_wait)                        \
    X(omp_set_lock) X(omp_set_nest_lock) X(omp_set_lock_) X(omp_set_nest_lock_)                    \
    X(GOMP_loop_ordered_static_next) X(GOMP_loop_ull_ordered_static_next)                          \
    X(GOMP_loop_ordered_dynamic_next) X(GOMP_loop_ull_ordered_dynamic_next)                        \
    X(GOMP_loop_ordered_guided_next) X(GOMP_loop_ull_ordered_guided_next)                          \
    X(GOMP_loop_ordered_runtime_next) X(GOMP_loop_ull_ordered_runtime_next)                        \
    X(__kmpc_dispatch_fini_4) X(__kmpc_dispatch_fini_4u)                                           \
    X(__kmpc_dispatch_fini_8) X(__kmpc_dispatch_fini_8u)                                           \
    X(omp_pause_resource) X(omp_pause_resource_)                                                   \
    X(omp_pause_resource_all) X(omp_pause_resource_all_)
/* clang-format on */

typedef struct {
#define MEMBER(name) void *name; /* NOLINT(bugprone-macro-parentheses) */
    RUNTIME_FUNCTIONS(MEMBER)
#undef MEMBER
    /* LLVM's and Intel's runtimes also have libgomp's functions, but report through ompt.c. */
    bool has_ompt;
} Runtime;

/* The runtime's own version of a function that is declared here, with the same type. */
#define REAL(runtime, name) ((__typeof__(&(name)))(runtime)->name)

/* The runtime to which the program's code at this address is linked. */
const Runtime *runtime_of(const void *code);
/* The same for a call that only a runtime of LLVM's family can serve. */
const Runtime *llvm_runtime_of(const void *code);
#define CALLER __builtin_return_address(0)

/* Whether this thread is in a call that pauses a runtime. */
extern _Thread_local bool thread_is_pausing;

/* The body of a region or of a task, which the compiler has made a function of. */
typedef void Body(void *data);

/* The tracer calls the program's code only through this. If that code ends by jumping into the
 * runtime, the return address is the tracer's, and runtime_of must know whose call it really is. */
void body_run(Body *body, void *data);
