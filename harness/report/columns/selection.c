#include "report/columns/selection.h"

#include "config/expression.h"

static ColumnValue side_of_pair(Arena *arena, const SummaryColumn *column, const Summary *summary,
                                bool second) {
    const AxisValue *pair = summary->sweep_case->values[column->subject];
    if (!pair)
        return (ColumnValue){NULL, NO_ESTIMATE};
    int side = second ? pair->y : pair->x;
    return (ColumnValue){arena_printf(arena, "%d", side), {side, NAN, NAN}};
}

static ColumnValue get_first_side(Arena *arena, const SummaryColumn *column,
                                  const Summary *summary) {
    return side_of_pair(arena, column, summary, false);
}

static ColumnValue get_second_side(Arena *arena, const SummaryColumn *column,
                                   const Summary *summary) {
    return side_of_pair(arena, column, summary, true);
}

SummaryColumns selectable_columns(Arena *arena, const Sweep *sweep) {
    SummaryColumns columns = summary_columns(arena, sweep);
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const char *const *sides = sweep->axes.items[i].sides;
        for (size_t side = 0; side < 2 && sides[side]; side++)
            list_push(arena, &columns,
                      (SummaryColumn){sides[side], sides[side], COLUMN_COUNT,
                                      side ? get_second_side : get_first_side, .subject = i});
    }
    return columns;
}

bool column_is_measured(const SummaryColumn *column) {
    return column->kind == COLUMN_QUANTITY || column->kind == COLUMN_RATIO ||
           column->kind == COLUMN_FRACTION;
}

bool grouping_column_find(const SummaryColumns *columns, PlacedText name,
                          const SummaryColumn **column, Error *error) {
    if (!summary_column_find(columns, name.text, name.place, column, error))
        return false;
    return !column_is_measured(*column) ||
           error_usage(error, "%s: expected \"variant\" or an axis, found the result \"%s\"",
                       name.place, name.text);
}

const char *column_text(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    ColumnValue value = summary_column_value(arena, column, summary);
    if (value.text || !estimate_exists(value.number))
        return value.text;
    return arena_string(arena, number_text(value.number.value).string);
}

Hash columns_key(Arena *arena, Hash so_far, const ColumnRefs *columns, const Summary *summary) {
    LIST_EACH (column, *columns)
        so_far = hash_string(so_far, column_text(arena, *column, summary));
    return so_far;
}

bool cases_keep_where(SummaryRefs *cases, const Sweep *sweep, PlacedText condition, Error *error) {
    Error cause;
    Expression *expression = expression_compile(sweep, condition.text, &cause);
    bool ok = expression != NULL;
    size_t kept = 0;
    LIST_EACH (summary, *cases) {
        bool holds = false;
        ok = ok && expression_holds(expression, (*summary)->sweep_case, &holds, &cause);
        if (holds)
            cases->items[kept++] = *summary;
    }
    cases->count = kept;
    if (expression)
        expression_free(expression);
    return ok || error_usage(error, "%s: %s", condition.place, cause.message);
}

static bool stands_better(const Summary *summary, const Summary *other) {
    if (summary_is_ok(other))
        return summary_is_ok(summary) && summary_is_better_tuning(summary, other);
    return other->result->status == STATUS_SKIPPED ? summary->result->status != STATUS_SKIPPED
                                                   : summary_is_ok(summary);
}

void cases_keep_best(SummaryRefs *cases, const ColumnRefs *apart) {
    Arena arena = {0};
    HashIndex places = {0};
    size_t kept = 0;
    LIST_EACH (summary, *cases) {
        const Case *sweep_case = (*summary)->sweep_case;
        Hash key =
            hash_word(hash_word(0, sweep_case->problem->position), sweep_case->variant->position);
        key = columns_key(&arena, key, apart, *summary);
        const Summary **place = hash_index_get(&places, key);
        if (!place) {
            cases->items[kept] = *summary;
            hash_index_set(&places, key, &cases->items[kept++]);
        } else if (stands_better(*summary, *place)) {
            *place = *summary;
        }
    }
    cases->count = kept;
    hash_index_release(&places);
    arena_release(&arena);
}
