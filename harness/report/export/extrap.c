/* Extra-P's JSON Lines. The numeric axes that vary are its parameters, and the other axes that vary
 * are part of the call path. It refuses a file unless every call path has the same points. */
#include "report/export/export.h"

#include "cases/cases.h"
#include "cases/growth.h"
#include "report/words/names.h"
#include "results/metric_samples.h"

static bool has_distinct_numbers(const Axis *axis) {
    HashIndex seen SCOPED(hash_index_release) = {0};
    bool numeric = true;
    LIST_EACH (value, axis->values) {
        Hash key = hash_bytes(0, &(*value)->number, sizeof(double));
        numeric = numeric && !isnan((*value)->number) && hash_index_add(&seen, key);
    }
    return numeric;
}

/* A block's shape is a choice, not a quantity; a size that grows with threads is no second one. */
static uint32_t parameter_axes(const Sweep *sweep) {
    uint32_t numeric = 0;
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        bool shape = axis->type == AXIS_PAIR && axis->role != AXIS_IS_SIZE;
        bool grown = sweep->scaling.weak && (int)i == sweep->scaling.grown_axis;
        numeric |= (uint32_t)(!shape && !grown && has_distinct_numbers(axis)) << i;
    }
    uint32_t varying = numeric & axes_that_vary(sweep);
    return varying ? varying : numeric & -numeric;
}

/* A case at the values that it is exported under. In weak scaling its size is that of one worker.
 */
typedef struct {
    const Summary *summary;
    const AxisValue **values;
} PlacedCase;

typedef LIST(PlacedCase) PlacedCases;

typedef struct {
    const char *name;
    uint32_t axes; /* the parameters that its times depend on */
    PlacedCases cases;
    HashIndex by_point;
    Hash points;        /* a digest of them all */
    size_t cases_alike; /* in the first path with these points: the cases of all such paths */
} CallPath;

typedef LIST(CallPath *) CallPaths;

/* The axes that say how far a problem has grown. */
static uint32_t worker_axes(const Sweep *sweep) {
    return axes_behind(sweep, sweep->scaling.axis) | 1u << sweep->scaling.axis;
}

static bool has_grown_size(const Sweep *sweep, const Case *sweep_case) {
    int grown = sweep->scaling.grown_axis;
    return sweep->scaling.weak && grown >= 0 && sweep_case->values[grown];
}

typedef LIST(const Case *) Growths;

/* For each size, a case for each number of workers that grows a listed size to it. */
static void index_growths(Arena *arena, const Sweep *sweep, HashIndex *by_size) {
    HashIndex seen SCOPED(hash_index_release) = {0};
    SWEEP_EACH_CASE (sweep_case, sweep) {
        if (!has_grown_size(sweep, sweep_case) || !sweep_case->ungrown)
            continue;
        Hash size = hash_string(0, sweep_case->values[sweep->scaling.grown_axis]->text);
        if (!hash_index_add(&seen, values_key(size, sweep, sweep_case->values, worker_axes(sweep))))
            continue;
        if (!hash_index_get(by_size, size))
            hash_index_set(by_size, size, arena_new(arena, Growths));
        list_push(arena, (Growths *)hash_index_get(by_size, size), sweep_case);
    }
}

/* Places the case at the workers and the listed size of `growth`, unless it has other workers. */
static void place_as_grown(Arena *arena, const Summary *summary, const Case *growth,
                           PlacedCases *placed) {
    const Sweep *sweep = summary->sweep;
    const AxisValue **values = arena_array(arena, sweep->axes.count, sizeof *values);
    uint32_t workers = worker_axes(sweep);
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const AxisValue *own = summary->sweep_case->values[i];
        values[i] = set_has(workers, i) ? growth->values[i] : own;
        if (own && own != values[i])
            return;
    }
    values[sweep->scaling.grown_axis] = growth->ungrown;
    list_push(arena, placed, (PlacedCase){summary, values});
}

/* In weak scaling a variant without workers stands at those that its problem was grown for. It has
 * no place if the others grow their problems themselves, and neither has a baseline that follows
 * the growth with fixed workers. */
static PlacedCases place_cases(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    PlacedCases placed = {0};
    HashIndex by_size SCOPED(hash_index_release) = {0};
    index_growths(arena, sweep, &by_size);
    uint32_t own_sizes = axes_of_any_own_size(sweep);
    LIST_EACH (summary, analysis->cases) {
        const Case *sweep_case = summary->sweep_case;
        if (!summary_is_ok(summary) || (own_sizes && !(own_sizes & sweep_case->variant->axes)))
            continue;
        if (!has_grown_size(sweep, sweep_case)) {
            list_push(arena, &placed, (PlacedCase){summary, sweep_case->values});
        } else if (sweep_case->ungrown) {
            place_as_grown(arena, summary, sweep_case, &placed);
        } else if (!variant_uses(sweep_case->variant, sweep->scaling.axis)) {
            const Growths *growths = hash_index_get(
                &by_size, hash_string(0, sweep_case->values[sweep->scaling.grown_axis]->text));
            for (size_t i = 0; growths && i < growths->count; i++)
                place_as_grown(arena, summary, growths->items[i], &placed);
        }
    }
    return placed;
}

static const char *call_path_name(Arena *arena, const Sweep *sweep, const PlacedCase *placed,
                                  uint32_t parameters) {
    Case named = *placed->summary->sweep_case;
    named.values = placed->values;
    return case_name(arena, sweep, &named, axes_that_vary(sweep) & ~parameters, VOICE_LISTED);
}

static CallPaths call_paths_of(Arena *arena, const Analysis *analysis, uint32_t parameters) {
    CallPaths paths = {0};
    HashIndex by_name SCOPED(hash_index_release) = {0};
    const Sweep *sweep = analysis->sweep;
    PlacedCases cases = place_cases(arena, analysis);
    LIST_EACH (placed, cases) {
        const Case *sweep_case = placed->summary->sweep_case;
        uint32_t axes = sweep_case->variant->axes |
                        (has_grown_size(sweep, sweep_case) ? worker_axes(sweep) : 0);
        const char *name = call_path_name(arena, sweep, placed, parameters);
        CallPath *path = hash_index_get(&by_name, hash_string(0, name));
        if (!path) {
            path = arena_new(arena, CallPath);
            *path = (CallPath){.name = name, .axes = parameters & axes};
            hash_index_set(&by_name, hash_string(0, name), path);
            list_push(arena, &paths, path);
        }
        hash_index_set(&path->by_point, values_key(0, sweep, placed->values, path->axes),
                       (void *)placed->summary);
        /* A sum, since a variant without workers has its points in another order. */
        path->points += values_key(0, sweep, placed->values, parameters);
        list_push(arena, &path->cases, *placed);
    }
    return paths;
}

/* Where a case's variant does not use an axis, its point is at the first value. */
static void point_of(const Sweep *sweep, const PlacedCase *placed, const AxisValue **point) {
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const AxisValues *values = &sweep->axes.items[i].values;
        point[i] = placed->values[i] || !values->count ? placed->values[i] : values->items[0];
    }
}

/* A variant's time does not depend on a parameter that it does not use, so one case serves for
 * every value of it. */
static const Summary *case_at(const Sweep *sweep, const CallPath *path,
                              const PlacedCase *point_case) {
    const AxisValue *point[MAX_AXES];
    point_of(sweep, point_case, point);
    return hash_index_get(&path->by_point, values_key(0, sweep, point, path->axes));
}

static bool covers(const Sweep *sweep, const CallPath *path, const CallPath *model) {
    LIST_EACH (point, model->cases)
        if (!case_at(sweep, path, point))
            return false;
    return true;
}

static int by_cases_alike(const void *a, const void *b) {
    const CallPath *left = *(CallPath *const *)a, *right = *(CallPath *const *)b;
    if (left->cases_alike != right->cases_alike)
        return left->cases_alike > right->cases_alike ? -1 : 1;
    return left->cases.items[0].summary < right->cases.items[0].summary ? -1 : 1;
}

/* One call path for each set of points. Each will be held against every path, so of very many sets
 * only the commonest are kept. */
static CallPaths possible_models(Arena *arena, const CallPaths *paths) {
    enum { MOST_MODELS = 100 };
    CallPaths models = {0};
    HashIndex by_points SCOPED(hash_index_release) = {0};
    LIST_EACH (path, *paths) {
        CallPath *first = hash_index_get(&by_points, (*path)->points);
        if (!first) {
            hash_index_set(&by_points, (*path)->points, first = *path);
            list_push(arena, &models, first);
        }
        first->cases_alike += (*path)->cases.count;
    }
    if (models.count > MOST_MODELS) {
        qsort(models.items, models.count, sizeof *models.items, by_cases_alike);
        models.count = MOST_MODELS;
    }
    return models;
}

/* The call path whose points let most be exported. */
static const CallPath *choose_model(Arena *arena, const Sweep *sweep, const CallPaths *paths) {
    const CallPath *best = NULL;
    size_t most = 0;
    CallPaths models = possible_models(arena, paths);
    LIST_EACH (model, models) {
        size_t exported = 0;
        LIST_EACH (path, *paths)
            exported += covers(sweep, *path, *model) ? (*model)->cases.count : 0;
        if (exported > most) {
            most = exported;
            best = *model;
        }
    }
    return best;
}

static cJSON *parameters_of(const Sweep *sweep, const PlacedCase *point_case, uint32_t axes) {
    const AxisValue *point[MAX_AXES];
    cJSON *parameters = cJSON_CreateObject();
    point_of(sweep, point_case, point);
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        if (set_has(axes, i) && point[i])
            json_add_number(parameters, axis_quantity(axis), point[i]->number);
    }
    if (!axes)
        json_add_number(parameters, "p", 1);
    return parameters;
}

static void add_lines(Export *export, cJSON *line, const Summary *summary, MetricId measure) {
    json_add_string(line, "metric", summary->sweep->metrics.items[measure].name);
    Arena arena SCOPED(arena_release) = {0};
    Samples samples = samples_for_metric(&arena, summary->sweep, summary->result, measure);
    LIST_EACH (sample, samples) {
        if (isnan(sample_time(sample, measure)))
            continue;
        json_add_number(line, "value", sample_time(sample, measure));
        json_print(&export->pending, line, false);
        export_flush(export);
        cJSON_DeleteItemFromObjectCaseSensitive(line, "value");
    }
    cJSON_DeleteItemFromObjectCaseSensitive(line, "metric");
}

/* The measures, and the user's metrics with a unit, that the path has at every point. */
static MetricIds measures_of_all(Arena *arena, const Sweep *sweep, const CallPath *path) {
    MetricIds measures = {0}, wanted = {0};
    LIST_EACH (measure, sweep->measures)
        list_push(arena, &wanted, *measure);
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        if (metric_is_shown(&sweep->metrics.items[id]) && !sweep_has_measure(sweep, id))
            list_push(arena, &wanted, id);
    LIST_EACH (measure, wanted) {
        bool everywhere = true;
        LIST_EACH (placed, path->cases)
            everywhere = everywhere && placed->summary->values[*measure].count;
        if (everywhere)
            list_push(arena, &measures, *measure);
    }
    return measures;
}

/* Adds the cases that it writes to `written`. */
static void add_call_path(Export *export, const Analysis *analysis, const CallPath *path,
                          const CallPath *model, uint32_t parameters, HashIndex *written) {
    MetricIds measures = measures_of_all(export->arena, analysis->sweep, path);
    LIST_EACH (point, model->cases) {
        const Summary *summary = case_at(analysis->sweep, path, point);
        cJSON *line = cJSON_CreateObject();
        cJSON_AddItemToObject(line, "params", parameters_of(analysis->sweep, point, parameters));
        json_add_string(line, "callpath", path->name);
        LIST_EACH (measure, measures)
            add_lines(export, line, summary, *measure);
        cJSON_Delete(line);
        hash_index_add(written, summary->sweep_case->identity);
    }
}

/* Extra-P fits the points as they were measured, even those that no speedup compares. */
static bool spans_runs(const CallPath *path) {
    const Summary *first = path->cases.items[0].summary;
    LIST_EACH (placed, path->cases) {
        MetricId measure = summaries_measure(first, placed->summary);
        if (set_has(summaries_compare(first, placed->summary, measure).flags, FLAG_OTHER_RUN))
            return true;
    }
    return false;
}

void export_extrap(Export *export, const Analysis *analysis) {
    Arena *arena = export->arena;
    const Sweep *sweep = analysis->sweep;
    uint32_t parameters = parameter_axes(sweep);
    CallPaths paths = call_paths_of(arena, analysis, parameters);
    const CallPath *model = choose_model(arena, sweep, &paths);
    HashIndex written SCOPED(hash_index_release) = {0};
    bool has_drift = false;
    LIST_EACH (path, paths) {
        if (!model || !covers(sweep, *path, model))
            continue;
        add_call_path(export, analysis, *path, model, parameters, &written);
        has_drift = has_drift || spans_runs(*path);
    }
    if (has_drift)
        list_push(arena, &export->notices,
                  "Extra-P will model the drift between runs too; `run --fresh` measures every "
                  "point in one");
    size_t left_out = analysis->ok_cases - written.count;
    LIST_EACH (path, paths)
        hash_index_release(&(*path)->by_point);
    if (left_out)
        strings_printf(arena, &export->notices,
                       "left out %zu good case%s: Extra-P needs the same points for every "
                       "variant; --set narrows the sweep to those that all have",
                       left_out, plural(left_out));
    if (!(parameters & axes_that_vary(sweep)))
        list_push(arena, &export->notices,
                  "no numeric axis varies, so Extra-P has nothing to model");
}
