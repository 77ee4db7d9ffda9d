/* The cases that have no result, or one that is flagged. */
#include "report/topics/speedup/notes.h"
#include "report/topics/topic.h"

enum { MOST_REASONS = 5, LONGEST_REASON = 200 };

void failures_add_warnings(Arena *arena, Strings *warnings, const Analysis *analysis) {
    static const char *const verbs[STATUS_COUNT] = {[STATUS_FAILED] = "failed",
                                                    [STATUS_TIMEOUT] = "timed out",
                                                    [STATUS_WRONG] = "gave a wrong answer",
                                                    [STATUS_SKIPPED] = "did not run"};
    size_t counts[STATUS_COUNT] = {0}, flagged = 0;
    unsigned flags = 0;
    LIST_EACH (summary, analysis->cases) {
        counts[summary->result->status]++;
        /* A search leaves its losers with few samples by design. */
        unsigned expected = summary == summary->tunings->best ? 0 : 1u << FLAG_SEARCH_ONLY;
        unsigned own = summary_is_ok(summary) ? flags_that_warn(summary->flags) & ~expected : 0;
        flagged += own != 0;
        flags |= own;
    }
    Text parts SCOPED(text_release) = {0};
    for (Status status = STATUS_FAILED; status < STATUS_COUNT; status++)
        if (counts[status])
            text_printf(&parts, ", %zu %s", counts[status], verbs[status]);
    if (flagged)
        text_printf(&parts, ", %zu %s flagged", flagged, flagged == 1 ? "is" : "are");
    if (parts.length)
        strings_printf(arena, warnings, "%sOf %zu case%s%s.",
                       analysis->ok_cases ? "" : "There is no good result. ", analysis->cases.count,
                       plural(analysis->cases.count), text_string(&parts));
    Troubles troubles = troubles_of(arena, analysis, MOST_REASONS, LONGEST_REASON);
    LIST_EACH (trouble, troubles)
        list_push(arena, warnings, trouble->text);
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if (set_has(flags, flag) && !grave_flag_heading(flag))
            strings_printf(arena, warnings, "%s: %s.", flag_name(flag), flag_meaning(flag));
}

static void add_failures(Table *table, const Sweep *sweep, const CaseResults *results) {
    LIST_EACH (result, *results) {
        if (result->status == STATUS_OK)
            continue;
        table_add_row(table, result->status == STATUS_SKIPPED ? ROW_FAINT : ROW_BAD, false);
        table_add_text(table, "case",
                       case_name(table->arena, sweep, result->sweep_case, axes_that_vary(sweep),
                                 VOICE_LISTED));
        table_add_text(table, "status", status_name(result->status));
        table_add_text(table, "reason", result->reason);
        table_add_text(table, "output", failure_path(table->arena, result));
    }
}

static Table failure_table(Arena *arena, const Analysis *analysis) {
    Table table = {arena, .title = "Every case without a result"};
    add_failures(&table, analysis->sweep, &analysis->dataset->cases);
    add_failures(&table, analysis->sweep, &analysis->dataset->limits);
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    notes_add_failures(section->arena, &section->bullets, analysis, NULL);
    section_add_table(section, failure_table, OPEN_NEVER);
}

const Topic topic_failures = {"failures", "Failed and skipped", NULL, fill_section};
