/* Builds datasets in memory for the unit tests of analysis and reporting. */
#pragma once

#include "analysis/analysis.h"
#include "base/random.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* cmocka's own comparison is of floats, and passes NAN. */
#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double seen = (actual);                                                                    \
        if (!(fabs(seen - (expected)) <= (tolerance)))                                             \
            fail_msg("%s is %.10g, not %.10g", #actual, seen, (double)(expected));                 \
    } while (0)

enum { FIXTURE_MOST_CASES = 512 };

/* A case's value on each axis; 0 is an axis that its variant does not use. */
#define AT(...) ((const double[MAX_AXES]){__VA_ARGS__})

/* Add the axes, then the cases by problem and variant, then call fixture_analyse. */
typedef struct {
    Arena arena;
    Sweep sweep;
    Dataset dataset;
    Run run;
    Analysis analysis;
} Fixture;

static inline Fixture *fixture_new(void) {
    Fixture *fixture = memory_zeroed(1, sizeof *fixture);
    fixture->sweep = sweep_empty();
    fixture->sweep.name = "test";
    fixture->sweep.scaling.axis = -1;
    fixture->sweep.scaling.growth_power = 1;
    fixture->dataset.sweep = &fixture->sweep;
    fixture->dataset.cases.items =
        arena_array(&fixture->arena, FIXTURE_MOST_CASES, sizeof(CaseResult));
    fixture->dataset.cases.capacity = FIXTURE_MOST_CASES;
    fixture->run = (Run){.number = 1, .machine = {.cpu = "Test CPU", .cores = 16, .cpus = 32}};
    list_push(&fixture->arena, &fixture->dataset.runs, &fixture->run);
    return fixture;
}

static inline void fixture_free(Fixture *fixture) {
    analysis_release(&fixture->analysis);
    sweep_release(&fixture->sweep);
    arena_release(&fixture->arena);
    free(fixture);
}

static inline void fixture_axis(Fixture *fixture, const char *name, AxisRole role, bool tuning) {
    if (role == AXIS_IS_THREADS)
        fixture->sweep.scaling.axis = (int)fixture->sweep.axes.count;
    list_push(&fixture->arena, &fixture->sweep.axes,
              (Axis){.name = name,
                     .key = name,
                     .role = role,
                     .declared = role != AXIS_PLAIN,
                     .tuning = tuning});
}

/* The first variant is the baseline. */
static inline Variant *fixture_variant(Fixture *fixture, const char *name) {
    LIST_EACH (known, fixture->sweep.variants)
        if (string_equal((*known)->name, name))
            return *known;
    Variant *variant = arena_new(&fixture->arena, Variant);
    *variant = (Variant){.name = name, .position = fixture->sweep.variants.count};
    list_push(&fixture->arena, &fixture->sweep.variants, variant);
    fixture->sweep.baseline = fixture->sweep.variants.items[0];
    return variant;
}

static inline const AxisValue *fixture_value(Fixture *fixture, Axis *axis, double number) {
    LIST_EACH (known, axis->values)
        if ((*known)->number == number)
            return *known;
    AxisValue *value = arena_new(&fixture->arena, AxisValue);
    *value = (AxisValue){arena_string(&fixture->arena, number_text(number).string), number,
                         .position = axis->values.count};
    list_push(&fixture->arena, &axis->values, value);
    return value;
}

static inline const Problem *fixture_problem(Fixture *fixture, const AxisValue **values) {
    Sweep *sweep = &fixture->sweep;
    Problem *problem = arena_new(&fixture->arena, Problem);
    problem->values = arena_array(&fixture->arena, MAX_AXES, sizeof *values);
    for (size_t i = 0; i < sweep->axes.count; i++)
        problem->values[i] = sweep->axes.items[i].tuning ? NULL : values[i];
    LIST_EACH (known, sweep->problems)
        if (memcmp((*known)->values, problem->values, MAX_AXES * sizeof *values) == 0)
            return *known;
    problem->position = sweep->problems.count;
    list_push(&fixture->arena, &sweep->problems, problem);
    return problem;
}

/* `numbers` is AT(...) or NULL. A variant whose `limit` is set goes among the limits. */
static inline CaseResult *fixture_case(Fixture *fixture, const char *name, const double *numbers) {
    Variant *variant = fixture_variant(fixture, name);
    Case *sweep_case = arena_new(&fixture->arena, Case);
    sweep_case->variant = variant;
    sweep_case->values = arena_array(&fixture->arena, MAX_AXES, sizeof *sweep_case->values);
    sweep_case->identity = hash_string(0, name);
    for (size_t i = 0; numbers && i < fixture->sweep.axes.count; i++) {
        if (numbers[i] == 0)
            continue;
        sweep_case->values[i] = fixture_value(fixture, &fixture->sweep.axes.items[i], numbers[i]);
        sweep_case->identity = hash_string(sweep_case->identity, sweep_case->values[i]->text);
        variant->axes |= 1u << i;
    }
    sweep_case->problem = fixture_problem(fixture, sweep_case->values);
    CaseResults *results = variant->limit ? &fixture->dataset.limits : &fixture->dataset.cases;
    list_push(&fixture->arena, results,
              (CaseResult){.sweep_case = sweep_case, .machine = &fixture->run.machine});
    return &results->items[results->count - 1];
}

static inline Sample *fixture_sample(Fixture *fixture, CaseResult *result, double kernel_s,
                                     double e2e_s) {
    Sample sample = sample_blank(&fixture->arena, &fixture->sweep);
    sample.run = &fixture->run;
    /* The cases are taken to be measured in even rounds. */
    sample.order = (uint32_t)result->samples.count;
    sample.exit_code = 0;
    sample.values[METRIC_KERNEL] = kernel_s;
    sample.values[METRIC_WALL] = sample.values[METRIC_E2E] = e2e_s;
    list_push(&fixture->arena, &result->samples, sample);
    return &result->samples.items[result->samples.count - 1];
}

/* A case of ten samples within 0.5% of these times, which are exactly its medians. */
static inline CaseResult *fixture_timed(Fixture *fixture, const char *name, const double *numbers,
                                        double kernel_s, double e2e_s) {
    CaseResult *result = fixture_case(fixture, name, numbers);
    for (int i = 0; i < 10; i++) {
        double factor = 1 + (i - 4.5) / 1000;
        fixture_sample(fixture, result, kernel_s * factor, e2e_s * factor);
    }
    return result;
}

static inline const Analysis *fixture_analyse(Fixture *fixture) {
    LIST_EACH (result, fixture->dataset.cases)
        LIST_EACH (other, fixture->dataset.cases)
            if (!result->baseline && other->sweep_case->problem == result->sweep_case->problem &&
                other->sweep_case->variant == fixture->sweep.baseline)
                result->baseline = other;
    analysis_build(&fixture->analysis, &fixture->dataset);
    return &fixture->analysis;
}

static inline double random_uniform(Random *random) {
    return ((double)(random_next(random) >> 11) + 0.5) / 0x1p53;
}

static inline double random_normal(Random *random) {
    double radius = sqrt(-2 * log(random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}
