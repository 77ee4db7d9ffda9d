#include "analysis/answer_change.h"

#include "results/case_result.h"

bool answer_changes(const CaseResult *before, const CaseResult *after) {
    return !before->pending && !after->pending &&
           before->machine->class_hash == after->machine->class_hash &&
           (answers_differ(result_answer(before), result_answer(after)) ||
            answer_is_lost(result_answer(before), result_answer(after)));
}

bool answer_differs_from_first(const CaseResult *result) {
    const CaseResult *first = result->counterpart;
    return first && first->status == STATUS_OK && result->status == STATUS_OK &&
           answer_changes(first, result);
}

static bool differs_from_first(const Lineage *lineage, size_t place) {
    const CaseResult *first = lineage->working.items[0], *other = lineage->working.items[place];
    return lineage_has_measured(lineage, first) && lineage_has_measured(lineage, other) &&
           answer_changes(first, other);
}

AnswerChange lineage_answer_change(const Lineage *lineage) {
    const CaseResult *const *working = lineage->working.items;
    if (lineage->working.count < 2 || !differs_from_first(lineage, lineage->working.count - 1))
        return (AnswerChange){0};
    /* It goes backwards, since a change that was undone is not why the last one differs. */
    size_t to = lineage->working.count - 1, from = to - 1;
    for (; from > 0; from--)
        if (differs_from_first(lineage, from))
            to = from;
        else if (lineage_has_measured(lineage, working[from]))
            break;
    return (AnswerChange){working[from], working[to],
                          to - from > 1 ? working[(from + to) / 2] : NULL};
}
