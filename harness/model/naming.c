#include "model/naming.h"

#include "model/revision.h"

#include <math.h>
#include <string.h>

uint32_t axes_that_vary(const Sweep *sweep) {
    uint32_t axes = 0;
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        axes |= (uint32_t)(axis->values.count > 1 && !axis->derived_from) << i;
    }
    return axes;
}

const char *value_text(Arena *arena, const Axis *axis, const AxisValue *value) {
    return axis->role == AXIS_IS_REVISION ? revision_name(arena, value) : value->text;
}

const char *value_name(Arena *arena, const Axis *axis, const AxisValue *value) {
    if (axis->square && value->x == value->y)
        return arena_printf(arena, "%d\u00B2", value->x);
    return value_text(arena, axis, value);
}

/* Whether a value can stand before the axis's name, as in "16 threads". The name alone does not
 * tell: "radius" is no plural. */
static bool counts_things(const Sweep *sweep, size_t position) {
    const Axis *axis = &sweep->axes.items[position];
    if (strings_contain(&STRINGS("ranks", "nodes", "cpus", "gpus", "workers", "steps"), axis->name))
        return true;
    return (axis->type == AXIS_COUNT || (int)position == sweep->scaling.axis) &&
           string_ends_with(axis->name, "s");
}

static const char *spoken_value(Arena *arena, const Sweep *sweep, size_t position,
                                const AxisValue *value) {
    const Axis *axis = &sweep->axes.items[position];
    if (axis->square || axis->role == AXIS_IS_MACHINE || axis->role == AXIS_IS_REVISION)
        return value_name(arena, axis, value);
    char *name = arena_string(arena, axis->name);
    for (char *at = strchr(name, '_'); at; at = strchr(at, '_'))
        *at = ' ';
    if (!counts_things(sweep, position) || isnan(value->number))
        return arena_printf(arena, "%s%s%s", name, strlen(name) <= 2 ? " = " : " ", value->text);
    if (value->number == 1)
        name[strlen(name) - (string_ends_with(name, "sses") ? 2 : 1)] = '\0';
    return arena_printf(arena, "%s %s", value->text, name);
}

static const char *voiced_value(Arena *arena, const Sweep *sweep, size_t position,
                                const AxisValue *value, Voice voice) {
    const Axis *axis = &sweep->axes.items[position];
    if (voice == VOICE_SPOKEN)
        return spoken_value(arena, sweep, position, value);
    /* A word or a pair speaks for itself, but a plain number needs its axis's name. */
    if (voice == VOICE_SHORT && (axis->type == AXIS_PAIR || isnan(value->number)))
        return value_name(arena, axis, value);
    return arena_printf(arena, "%s=%s", axis->name, value_text(arena, axis, value));
}

const char *values_name(Arena *arena, const Sweep *sweep, const AxisValue *const *values,
                        uint32_t axes, Voice voice) {
    size_t left = 0;
    for (size_t i = 0; i < sweep->axes.count; i++)
        left += set_has(axes, i) && values[i];
    Text name = {0};
    for (size_t i = 0; i < sweep->axes.count; i++) {
        if (!set_has(axes, i) || !values[i])
            continue;
        text_add(&name, voiced_value(arena, sweep, i, values[i], voice));
        if (--left == 1 && voice == VOICE_SPOKEN)
            text_add(&name, " and ");
        else if (left)
            text_add(&name, voice == VOICE_TYPED ? " " : ", ");
    }
    return text_finish(&name, arena);
}

typedef enum { SAID_AT, SAID_ON, SAID_WITH, PREPOSITIONS } Preposition;

/* A case runs at a problem, on a machine and its workers, and with a tuning. */
static Preposition preposition_of(const Sweep *sweep, size_t position) {
    const Axis *axis = &sweep->axes.items[position];
    bool workers = axis->role == AXIS_IS_THREADS || axis->role == AXIS_IS_WORKERS ||
                   set_has(axes_behind(sweep, sweep->scaling.axis), position);
    if (axis->role == AXIS_IS_MACHINE || (workers && counts_things(sweep, position)))
        return SAID_ON;
    return axis->tuning || axis->derived_from ? SAID_WITH : SAID_AT;
}

static const char *spoken_phrases(Arena *arena, const Sweep *sweep, const AxisValue *const *values,
                                  uint32_t axes) {
    static const char *const words[PREPOSITIONS] = {"at", "on", "with"};
    uint32_t said[PREPOSITIONS] = {0};
    for (size_t i = 0; i < sweep->axes.count; i++)
        said[preposition_of(sweep, i)] |= axes & 1u << i;
    Text phrases = {0};
    for (Preposition word = 0; word < PREPOSITIONS; word++) {
        const char *named = values_name(arena, sweep, values, said[word], VOICE_SPOKEN);
        if (*named)
            text_printf(&phrases, " %s %s", words[word], named);
    }
    return text_finish(&phrases, arena);
}

const char *case_name(Arena *arena, const Sweep *sweep, const Case *sweep_case, uint32_t axes,
                      Voice voice) {
    const char *variant = sweep_case->variant->name;
    if (voice == VOICE_SPOKEN)
        return arena_printf(arena, "%s%s", variant,
                            spoken_phrases(arena, sweep, sweep_case->values, axes));
    const char *values = values_name(arena, sweep, sweep_case->values, axes, voice);
    if (!*values)
        return variant;
    return arena_printf(arena, voice == VOICE_TYPED ? "%s %s" : "%s (%s)", variant, values);
}

void case_describe(Text *text, const Sweep *sweep, const Case *sweep_case) {
    Arena arena SCOPED(arena_release) = {0};
    text_add_one_line(text,
                      case_name(&arena, sweep, sweep_case, axes_that_vary(sweep), VOICE_TYPED));
}

const char *at_problem(Arena *arena, const Sweep *sweep, const Problem *problem) {
    return spoken_phrases(arena, sweep, problem->values, axes_that_vary(sweep));
}
