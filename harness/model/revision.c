#include "model/revision.h"

#include <math.h>

enum { LINKED_NAME, LINKED_SUBJECT, LINKED_GAP };

static const char *plain_name(Arena *arena, const char *commit) {
    return string_equal(commit, WORKING_TREE) ? "working tree"
                                              : arena_printf(arena, "%.8s", commit);
}

AxisValue revision_value(Arena *arena, const char *commit, const char *name, const char *subject,
                         bool follows_gap) {
    LinkedValues *linked = arena_new(arena, LinkedValues);
    name = name ? arena_string(arena, name) : plain_name(arena, commit);
    list_push(arena, linked, (LinkedValue){"name", {name, NAN}});
    list_push(arena, linked,
              (LinkedValue){"subject", {arena_string(arena, subject ? subject : ""), NAN}});
    if (follows_gap)
        list_push(arena, linked, (LinkedValue){"follows_gap", {"true", NAN}});
    return (AxisValue){.text = arena_string(arena, commit), .number = NAN, .linked = linked};
}

const char *revision_name(Arena *arena, const AxisValue *revision) {
    return revision->linked ? revision->linked->items[LINKED_NAME].value.text
                            : plain_name(arena, revision->text);
}

const char *revision_subject(const AxisValue *revision) {
    return revision->linked ? revision->linked->items[LINKED_SUBJECT].value.text : "";
}

bool revision_follows_gap(const AxisValue *revision) {
    return revision->linked && revision->linked->count > LINKED_GAP;
}

int sweep_revision_axis(const Sweep *sweep) {
    return sweep_axis_with_role(sweep, AXIS_IS_REVISION);
}

GivenValues sweep_revisions(const Sweep *sweep) {
    int axis = sweep_revision_axis(sweep);
    return axis < 0 ? (GivenValues){0} : sweep->axes.items[axis].given;
}

const AxisValue *case_revision(const Sweep *sweep, const Case *sweep_case) {
    int axis = sweep_revision_axis(sweep);
    return axis < 0 ? NULL : sweep_case->values[axis];
}

bool case_is_within_history(const Sweep *sweep, const Case *sweep_case) {
    const AxisValue *revision = case_revision(sweep, sweep_case);
    return revision && revision->position > 0 &&
           revision->position + 1 < sweep->axes.items[sweep_revision_axis(sweep)].values.count;
}
