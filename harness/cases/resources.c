#include "cases/resources.h"

#include "cases/mpi_launcher.h"
#include "config/template.h"

#include <math.h>

/* Larger counts are cut to this, so that sums of them stay within an int. */
static const double MOST_CPUS = 1e8;

static int as_count(double number) {
    return (int)fmin(MOST_CPUS, fmax(1, ceil(number)));
}

const char *variant_variable(const Variant *variant, const char *name) {
    LIST_EACH (variable, variant->process.env)
        if (string_equal(variable->name, name))
            return variable->value;
    return NULL;
}

/* The whole number from 1 that a template gives for the case; 0 if it gives none, or is NULL. */
static int case_count_from(const Sweep *sweep, const Case *sweep_case, const char *template) {
    if (!template)
        return 0;
    Text text SCOPED(text_release) = {0};
    Scope scope = {.sweep = sweep, .sweep_case = sweep_case, .config_dir = "", .build_dir = ""};
    template_expand(&text, template, &scope);
    double number;
    bool whole = number_parse(text_string(&text), &number) && number >= 1 && number == ceil(number);
    return whole ? as_count(number) : 0;
}

static double cpus_without_ranks(const Sweep *sweep, const Case *sweep_case, double threads) {
    int axis = sweep->scaling.axis, threads_axis = sweep_threads_axis(sweep);
    if (axis < 0 || axis == threads_axis || !sweep_case->values[axis] || sweep_case->variant->gpu)
        return threads;
    double workers = sweep_case->values[axis]->number;
    bool includes_threads =
        threads_axis >= 0 && set_has(sweep->axes.items[axis].derived_from, threads_axis);
    /* A program that gives OMP_NUM_THREADS the scaling axis has no workers besides its threads. */
    return includes_threads || !case_threads(sweep, sweep_case) ? fmax(threads, workers)
                                                                : threads * workers;
}

Resources case_resources(const Sweep *sweep, const Case *sweep_case) {
    const Variant *variant = sweep_case->variant;
    const AxisValue *on_axis = case_threads(sweep, sweep_case);
    int ranks = case_count_from(sweep, sweep_case, variant_ranks_template(variant));
    int threads = as_count(
        on_axis ? on_axis->number
                : case_count_from(sweep, sweep_case, variant_variable(variant, "OMP_NUM_THREADS")));
    double cpus = ranks ? (double)ranks * threads : cpus_without_ranks(sweep, sweep_case, threads);
    return (Resources){as_count(ranks), threads, as_count(cpus), .ranks_known = ranks > 0};
}
