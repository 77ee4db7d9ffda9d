/* Extra-P's JSON Lines. The numeric axes that vary are its parameters, and the other axes that vary
 * are part of the call path. It refuses a file unless every call path has the same points. */
#include "report/export/export.h"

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

typedef struct {
    const char *name;
    uint32_t axes; /* the parameters that its variant uses */
    SummaryRefs cases;
    HashIndex by_point;
    Hash points;        /* a digest of them all */
    size_t cases_alike; /* in the first path with these points: the cases of all such paths */
} CallPath;

typedef LIST(CallPath *) CallPaths;

static const char *call_path_name(Arena *arena, const Sweep *sweep, const Case *sweep_case,
                                  uint32_t parameters) {
    const AxisValue *values[MAX_AXES] = {0};
    for (size_t i = 0; i < sweep->axes.count; i++)
        values[i] = sweep_case->ungrown && (int)i == sweep->scaling.grown_axis
                        ? sweep_case->ungrown
                        : sweep_case->values[i];
    Case named = *sweep_case;
    named.values = values;
    return case_name(arena, sweep, &named, axes_that_vary(sweep) & ~parameters, VOICE_LISTED);
}

static CallPaths call_paths_of(Arena *arena, const Analysis *analysis, uint32_t parameters) {
    CallPaths paths = {0};
    HashIndex by_name SCOPED(hash_index_release) = {0};
    LIST_EACH (summary, analysis->cases) {
        if (!summary_is_ok(summary))
            continue;
        const char *name = call_path_name(arena, analysis->sweep, summary->sweep_case, parameters);
        CallPath *path = hash_index_get(&by_name, hash_string(0, name));
        if (!path) {
            path = arena_new(arena, CallPath);
            *path =
                (CallPath){.name = name, .axes = parameters & summary->sweep_case->variant->axes};
            hash_index_set(&by_name, hash_string(0, name), path);
            list_push(arena, &paths, path);
        }
        const AxisValue *const *values = summary->sweep_case->values;
        hash_index_set(&path->by_point, values_key(0, analysis->sweep, values, path->axes),
                       summary);
        path->points = values_key(path->points, analysis->sweep, values, parameters);
        list_push(arena, &path->cases, summary);
    }
    return paths;
}

/* Where a case's variant does not use an axis, its point is at the first value. */
static void point_of(const Sweep *sweep, const Summary *summary, const AxisValue **point) {
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const AxisValues *values = &sweep->axes.items[i].values;
        point[i] = summary->sweep_case->values[i] || !values->count ? summary->sweep_case->values[i]
                                                                    : values->items[0];
    }
}

/* A variant's time does not depend on a parameter that it does not use, so one case serves for
 * every value of it. */
static const Summary *case_at(const Sweep *sweep, const CallPath *path, const Summary *point_case) {
    const AxisValue *point[MAX_AXES];
    point_of(sweep, point_case, point);
    return hash_index_get(&path->by_point, values_key(0, sweep, point, path->axes));
}

static bool covers(const Sweep *sweep, const CallPath *path, const CallPath *model) {
    LIST_EACH (point, model->cases)
        if (!case_at(sweep, path, *point))
            return false;
    return true;
}

static int by_cases_alike(const void *a, const void *b) {
    const CallPath *left = *(CallPath *const *)a, *right = *(CallPath *const *)b;
    if (left->cases_alike != right->cases_alike)
        return left->cases_alike > right->cases_alike ? -1 : 1;
    return left->cases.items[0] < right->cases.items[0] ? -1 : 1;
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

static cJSON *parameters_of(const Sweep *sweep, const Summary *point_case, uint32_t axes) {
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
        LIST_EACH (summary, path->cases)
            everywhere = everywhere && (*summary)->values[*measure].count;
        if (everywhere)
            list_push(arena, &measures, *measure);
    }
    return measures;
}

/* Returns how many of the path's cases are in what was written. */
static size_t add_call_path(Export *export, const Analysis *analysis, const CallPath *path,
                            const CallPath *model, uint32_t parameters) {
    HashIndex written SCOPED(hash_index_release) = {0};
    MetricIds measures = measures_of_all(export->arena, analysis->sweep, path);
    LIST_EACH (point, model->cases) {
        const Summary *summary = case_at(analysis->sweep, path, *point);
        cJSON *line = cJSON_CreateObject();
        cJSON_AddItemToObject(line, "params", parameters_of(analysis->sweep, *point, parameters));
        json_add_string(line, "callpath", path->name);
        LIST_EACH (measure, measures)
            add_lines(export, line, summary, *measure);
        cJSON_Delete(line);
        hash_index_add(&written, summary->sweep_case->identity);
    }
    size_t count = written.count;
    return count;
}

void export_extrap(Export *export, const Analysis *analysis) {
    Arena *arena = export->arena;
    const Sweep *sweep = analysis->sweep;
    uint32_t parameters = parameter_axes(sweep);
    CallPaths paths = call_paths_of(arena, analysis, parameters);
    const CallPath *model = choose_model(arena, sweep, &paths);
    size_t left_out = analysis->ok_cases;
    LIST_EACH (path, paths)
        if (model && covers(sweep, *path, model))
            left_out -= add_call_path(export, analysis, *path, model, parameters);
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
