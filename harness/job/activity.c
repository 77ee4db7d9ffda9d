#include "job/activity.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/json.h"
#include "model/naming.h"
#include "record/writer.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static void add_strings(cJSON *object, const char *key, const Strings *strings) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    LIST_EACH (string, *strings)
        cJSON_AddItemToArray(array, cJSON_CreateString(*string));
}

ActivityLog activity_begin(int lock, double seconds_left, const Strings *overrides,
                           const PlanChoices *choices, int run) {
    cJSON *object = cJSON_CreateObject();
    if (isfinite(seconds_left))
        json_add_number(object, "deadline", clock_seconds(CLOCK_REALTIME) + seconds_left);
    add_strings(object, "set", overrides);
    add_strings(object, "only", &choices->only);
    json_add_flag(object, "retry_flagged", choices->retry_flagged);
    json_add_number(object, "run", run);
    Text line SCOPED(text_release) = {0};
    json_print(&line, object, false);
    cJSON_Delete(object);
    bool written =
        ftruncate(lock, 0) == 0 && pwrite(lock, line.bytes, line.length, 0) == (ssize_t)line.length;
    ActivityLog log = {.fd = lock, .step_offset = written ? line.length : 0};
    return log;
}

void activity_note(const ActivityLog *log, const char *doing, const Sweep *sweep,
                   const Case *sweep_case) {
    if (!log->step_offset)
        return;
    Text line SCOPED(text_release) = {0};
    text_printf(&line, "%.3f %s", clock_seconds(CLOCK_REALTIME), doing);
    if (sweep_case) {
        text_add_char(&line, ' ');
        case_describe(&line, sweep, sweep_case);
    }
    text_add_char(&line, '\n');
    ssize_t ignored = pwrite(log->fd, line.bytes, line.length, (off_t)log->step_offset);
    (void)ignored;
}

void activity_end(int lock) {
    int ignored = ftruncate(lock, 0);
    (void)ignored;
}

static Strings read_strings(Arena *arena, const cJSON *array) {
    Strings strings = {0};
    for (const cJSON *item = array ? array->child : NULL; item; item = item->next)
        if (cJSON_IsString(item))
            list_push(arena, &strings, item->valuestring);
    return strings;
}

bool activity_read(const char *results_folder, Arena *arena, Activity *activity) {
    *activity = (Activity){.deadline_s = NAN};
    if (!lock_is_held(results_folder))
        return false;
    char *rest = file_text(arena, path_join(arena, results_folder, ".lock"));
    const char *first = strsep(&rest, "\n");
    char *second = strsep(&rest, "\n");
    const cJSON *options = first ? json_parse_into(arena, first, strlen(first)) : NULL;
    activity->deadline_s = json_number(options, "deadline");
    activity->overrides = read_strings(arena, json_member(options, "set"));
    activity->choices =
        (PlanChoices){.only = read_strings(arena, json_member(options, "only")),
                      .retry_flagged = json_flag(options, "retry_flagged"),
                      .running = (int)fmin(INT_MAX, fmax(0, json_number(options, "run")))};
    if (rest) {
        activity->step_began_s = strtod(second, &second);
        activity->step = second + (*second == ' ');
    }
    return true;
}
