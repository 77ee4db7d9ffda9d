/* Each variant's best tuning on each problem, as JSON or as a C header. */
#include "report/export/export.h"

#include "base/json.h"
#include "report/words/names.h"

#include <ctype.h>
#include <string.h>

static void note_doubts(Arena *arena, Strings *notices, const VariantSummary *tunings) {
    const Summary *first = tunings->cases.items;
    const char *name = arena_printf(arena, "%s%s", tunings->variant->name,
                                    at_problem(arena, first->sweep, first->sweep_case->problem));
    if (!tunings->best)
        list_push(arena, notices,
                  arena_printf(arena, "%s has no tuning that is known to work", name));
    else if (set_has(tunings->best->result->flags, FLAG_SEARCH_ONLY))
        list_push(arena, notices,
                  arena_printf(arena,
                               "the best tuning of %s has not been raced, and may be lucky; "
                               "`sweepbench tune` finishes the search",
                               name));
}

static void add_values(cJSON *object, const Summary *summary, uint32_t axes) {
    for (size_t axis = 0; axis < summary->sweep->axes.count; axis++) {
        const AxisValue *value = summary->sweep_case->values[axis];
        const char *name = summary->sweep->axes.items[axis].name;
        if (!value || !set_has(axes, axis))
            continue;
        if (isfinite(value->number) && string_equal(value->text, number_text(value->number).string))
            json_add_number(object, name, value->number);
        else
            json_add_string(object, name, value->text);
    }
}

void export_best(Text *out, const Analysis *analysis, Arena *arena, Strings *notices) {
    cJSON *rows = cJSON_CreateArray();
    LIST_EACH (tunings, analysis->variants) {
        const Summary *best = tunings->best;
        note_doubts(arena, notices, tunings);
        if (!best)
            continue;
        Estimate median = best->values[tunings->measure].median;
        cJSON *row = cJSON_CreateObject();
        cJSON_AddItemToArray(rows, row);
        json_add_string(row, "variant", tunings->variant->name);
        add_values(cJSON_AddObjectToObject(row, "problem"), best, axes_of_problem(analysis->sweep));
        add_values(cJSON_AddObjectToObject(row, "tuning"), best, axes_of_tuning(analysis->sweep));
        json_put(row, "value", json_exact(median.value));
        json_put(row, "lo", json_exact(median.lo));
        json_put(row, "hi", json_exact(median.hi));
        json_add_number(row, "samples", (double)best->samples);
    }
    json_print(out, rows, true);
    cJSON_Delete(rows);
}

static void add_identifier(Text *out, const char *text) {
    for (; *text; text++)
        text_add_char(out, (char)(isalnum((unsigned char)*text) ? *text : '_'));
}

/* A value stands as -D would give it, unless it could end the line or open a comment or a string.
 * Such a value becomes a string literal. */
static void add_define(Text *out, const char *prefix, const char *name, const char *value) {
    static const char harmless[] = "_ +-.,:=<>()[]*&|!~%";
    text_printf(out, "#define %s", prefix);
    add_identifier(out, name);
    Text literal = {0};
    bool plain = true;
    for (const unsigned char *byte = (const unsigned char *)value; *byte; byte++) {
        bool safe = isalnum(*byte) || strchr(harmless, *byte);
        plain = plain && safe;
        text_printf(&literal, safe || *byte == '/' ? "%c" : "\\%03o", *byte);
    }
    text_printf(out, plain ? " %s\n" : " \"%s\"\n", text_string(&literal));
    text_release(&literal);
}

static void add_linked_defines(Text *out, const char *prefix, const Axis *axis,
                               const LinkedValues *members) {
    Arena arena = {0};
    LIST_EACH (member, *members)
        if (!string_equal(member->name, "name"))
            add_define(out, prefix, arena_printf(&arena, "%s_%s", axis->name, member->name),
                       member->value.text ? member->value.text
                                          : number_text(member->value.number).string);
    arena_release(&arena);
}

/* The tuning axes, and the values that are linked to or derived from any of them. */
static void add_defines(Text *out, const Summary *best, const char *prefix) {
    uint32_t tuning = axes_of_tuning(best->sweep);
    for (size_t position = 0; position < best->sweep->axes.count; position++) {
        const Axis *axis = &best->sweep->axes.items[position];
        const AxisValue *value = best->sweep_case->values[position];
        if (!value || !(tuning & (1u << position | axis->derived_from)))
            continue;
        if (axis->sides[0]) {
            add_define(out, prefix, axis->sides[0], number_text(value->x).string);
            add_define(out, prefix, axis->sides[1], number_text(value->y).string);
        } else {
            add_define(out, prefix, axis->name, value->text);
        }
        if (value->linked)
            add_linked_defines(out, prefix, axis, value->linked);
    }
}

/* Names what sets this winner apart from the others: its variant, its problem, or both. */
static const char *prefix_of(Arena *arena, const Summary *best, const SummaryRefs *winners,
                             Strings *taken) {
    const Case *own = best->sweep_case;
    bool variants_differ = false;
    uint32_t differing = 0;
    LIST_EACH (other, *winners) {
        variants_differ = variants_differ || (*other)->sweep_case->variant != own->variant;
        for (size_t axis = 0; axis < best->sweep->axes.count; axis++)
            differing |= (uint32_t)((*other)->sweep_case->values[axis] != own->values[axis])
                         << axis;
    }
    Text words = {0}, prefix = {0};
    if (variants_differ)
        text_printf(&words, "%s%s_", isdigit((unsigned char)*own->variant->name) ? "v" : "",
                    own->variant->name);
    for (size_t axis = 0; axis < best->sweep->axes.count; axis++)
        if (set_has(differing & axes_of_problem(best->sweep), axis) && own->values[axis])
            text_printf(&words, "%s_%s_", best->sweep->axes.items[axis].name,
                        own->values[axis]->text);
    add_identifier(&prefix, text_finish(&words, arena));
    if (strings_contain(taken, text_string(&prefix))) /* as for "a-b" and "a.b" */
        text_printf(&prefix, "%zu_", taken->count + 1);
    list_push(arena, taken, text_finish(&prefix, arena));
    return taken->items[taken->count - 1];
}

void export_header(Text *out, const Analysis *analysis, Arena *arena, Strings *notices) {
    SummaryRefs winners = {0};
    LIST_EACH (tunings, analysis->variants) {
        if (!(tunings->variant->axes & axes_of_tuning(analysis->sweep)))
            continue;
        note_doubts(arena, notices, tunings);
        if (tunings->best)
            list_push(arena, &winners, tunings->best);
    }
    if (!winners.count)
        list_push(arena, notices, "no variant has a tuning to define");
    Strings prefixes = {0};
    LIST_EACH (best, winners)
        add_defines(out, *best, prefix_of(arena, *best, &winners, &prefixes));
}
