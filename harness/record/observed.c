#include "record/format.h"

static void add_rows(cJSON *object, const RowsLayout *layout, const NamedRows *rows) {
    cJSON *list = rows->count ? cJSON_AddArrayToObject(object, layout->key) : NULL;
    LIST_EACH (row, *rows) {
        cJSON *item = cJSON_CreateObject();
        for (size_t i = 0; i < ROW_NAMES && layout->names[i].key; i++)
            json_add_string(item, layout->names[i].key, row->names[i]);
        for (size_t i = 0; i < ROW_NUMBERS && layout->numbers[i].key; i++)
            json_add_number(item, layout->numbers[i].key, row->numbers[i]);
        cJSON_AddItemToArray(list, item);
    }
}

void format_observed(cJSON *line, const Sweep *sweep, const Sample *sample) {
    cJSON *all = sample->observed ? cJSON_AddObjectToObject(line, "observed") : NULL;
    for (ObserverKind kind = 0; all && kind < OBSERVER_KINDS; kind++) {
        if (!sample_was_watched(sample, kind))
            continue;
        cJSON *object = cJSON_AddObjectToObject(all, observer_table[kind].name);
        OBSERVED_EACH (id)
            if (builtin_metrics[id].observer == kind)
                json_add_number(object, builtin_metrics[id].name,
                                sample->values[observed_id(sweep, id)]);
        json_add_string(object, "gap", sample->observed->gaps[kind]);
        add_rows(object, &observer_table[kind].rows, &sample->observed->rows[kind]);
    }
}

static NamedRows parse_rows(const cJSON *object, const RowsLayout *layout, Arena *scratch) {
    NamedRows rows = {0};
    const cJSON *list = layout->key ? json_member(object, layout->key) : NULL;
    for (const cJSON *item = list && cJSON_IsArray(list) ? list->child : NULL; item;
         item = item->next) {
        NamedRow row = {0};
        for (size_t i = 0; i < ROW_NAMES && layout->names[i].key; i++)
            row.names[i] = json_string(item, layout->names[i].key);
        for (size_t i = 0; i < ROW_NUMBERS && layout->numbers[i].key; i++)
            row.numbers[i] = json_number(item, layout->numbers[i].key);
        if (row.names[0])
            list_push(scratch, &rows, row);
    }
    return rows;
}

void parse_observed(const cJSON *line, const Sweep *sweep, Arena *scratch, Sample *sample) {
    const cJSON *all = sweep->first_observed ? json_member(line, "observed") : NULL;
    if (!all)
        return;
    Observed *observed = arena_new(scratch, Observed);
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++) {
        const cJSON *object = json_member(all, observer_table[kind].name);
        observed->observers |= (unsigned)(object != NULL) << kind;
        observed->gaps[kind] = json_string(object, "gap");
        observed->rows[kind] = parse_rows(object, &observer_table[kind].rows, scratch);
        OBSERVED_EACH (id)
            if (builtin_metrics[id].observer == kind)
                sample->values[observed_id(sweep, id)] =
                    json_number(object, builtin_metrics[id].name);
    }
    sample->observed = observed;
}

const Observed *observed_copy(Arena *arena, const Observed *observed, const Observed *previous) {
    if (!observed)
        return NULL;
    Observed *copy = arena_new(arena, Observed);
    copy->observers = observed->observers;
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++) {
        copy->gaps[kind] = previous && string_equal(previous->gaps[kind], observed->gaps[kind])
                               ? previous->gaps[kind]
                               : arena_string(arena, observed->gaps[kind]);
        /* A list that grew would leave its smaller copies in the record's arena. */
        NamedRows *rows = &copy->rows[kind];
        rows->items = arena_array(arena, observed->rows[kind].count, sizeof(NamedRow));
        LIST_EACH (row, observed->rows[kind]) {
            NamedRow *kept = &rows->items[rows->count++];
            *kept = *row;
            for (size_t i = 0; i < ROW_NAMES; i++)
                kept->names[i] = arena_string(arena, row->names[i]);
        }
    }
    return copy;
}
