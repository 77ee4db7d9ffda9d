/* Extra-P's JSON Lines. It wants the same numeric parameters on every line, so the numeric axes
 * that vary are the parameters, and the other axes that vary are part of the call path. */
#include "report/export.h"

#include "base/json.h"
#include "report/names.h"

static bool is_numeric(const Axis *axis) {
    HashIndex seen = {0};
    bool numeric = true;
    LIST_EACH (value, axis->values) {
        Hash key = hash_bytes(0, &(*value)->number, sizeof(double));
        numeric = numeric && !isnan((*value)->number) && !hash_index_get(&seen, key);
        hash_index_set(&seen, key, *value);
    }
    hash_index_release(&seen);
    return numeric;
}

/* A block's shape is a choice, not a quantity to extrapolate in. */
static uint32_t parameter_axes(const Sweep *sweep) {
    uint32_t numeric = 0;
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        bool shape = axis->kind == AXIS_BLOCK_SIZE || axis->kind == AXIS_GRID_SIZE;
        numeric |= (uint32_t)(!shape && is_numeric(axis)) << i;
    }
    uint32_t varying = numeric & axes_that_vary(sweep);
    return varying ? varying : numeric & -numeric;
}

/* Without a value a variant runs on one thread; on any other axis, it stands at the first. */
static cJSON *parameters_of(const Sweep *sweep, const Case *spec, uint32_t axes) {
    cJSON *parameters = cJSON_CreateObject();
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        if (!(axes >> i & 1))
            continue;
        bool counts_workers = (int)i == sweep->scaling_axis || axis->kind == AXIS_THREADS;
        double absent = counts_workers ? 1 : axis->values.items[0]->number;
        json_add_number(parameters, axis->kind == AXIS_RESOLUTION ? "pixels" : axis->name,
                        spec->values[i] ? spec->values[i]->number : absent);
    }
    if (!axes)
        json_add_number(parameters, "p", 1);
    return parameters;
}

static void add_lines(Text *out, cJSON *line, const Summary *summary, Measure measure) {
    json_add_string(line, "metric", measure == MEASURE_KERNEL ? "kernel_s" : "e2e_s");
    LIST_EACH (sample, summary->result->samples) {
        if (!sample_counts(sample) || isnan(sample_time(sample, measure)))
            continue;
        json_add_number(line, "value", sample_time(sample, measure));
        json_print(out, line, false);
        cJSON_DeleteItemFromObjectCaseSensitive(line, "value");
    }
    cJSON_DeleteItemFromObjectCaseSensitive(line, "metric");
}

void export_extrap(Text *out, const Analysis *analysis, Arena *arena, Strings *notices) {
    const Sweep *sweep = analysis->sweep;
    uint32_t axes = parameter_axes(sweep);
    LIST_EACH (summary, analysis->cases) {
        if (!summary_is_ok(summary))
            continue;
        cJSON *line = cJSON_CreateObject();
        cJSON_AddItemToObject(line, "params", parameters_of(sweep, summary->spec, axes));
        json_add_string(line, "callpath",
                        case_name(arena, sweep, summary->spec, axes_that_vary(sweep) & ~axes));
        for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
            add_lines(out, line, summary, measure);
        cJSON_Delete(line);
    }
    if (!(axes & axes_that_vary(sweep)))
        list_push(arena, notices, "no numeric axis varies, so Extra-P has nothing to model");
}
