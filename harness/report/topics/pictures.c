/* The images that the variants computed, side by side. */
#include "report/topics/topic.h"

enum { MOST_PICTURES = 24 };

/* A wrong picture is the one worth seeing. */
static const CaseResult *case_with_picture(const VariantSummary *tunings) {
    const CaseResult *chosen = NULL;
    LIST_EACH (summary, tunings->cases)
        if (summary->result->preview && (!chosen || summary->result->status == STATUS_WRONG))
            chosen = summary->result;
    return chosen;
}

static const ProblemSummary *problem_with_most_pictures(const Analysis *analysis) {
    const ProblemSummary *best = NULL;
    size_t most = 1;
    LIST_EACH (on_problem, analysis->problems) {
        size_t pictures = 0;
        LIST_EACH (tunings, on_problem->variants)
            pictures += case_with_picture(tunings) != NULL;
        if (pictures >= most) {
            most = pictures;
            best = on_problem;
        }
    }
    return best;
}

static void fill_section(Section *section, const Analysis *analysis) {
    static const char *const checks[] = {[VERIFIED_UNCHECKED] = "not checked",
                                         [VERIFIED_BY_CHECKSUM] = "same checksum",
                                         [VERIFIED_BY_VALUE] = "value agrees",
                                         [VERIFIED_BY_PROGRAM] = "passed its own check",
                                         [VERIFIED_WRONG] = "WRONG"};
    const ProblemSummary *on_problem = problem_with_most_pictures(analysis);
    if (!on_problem)
        return;
    Arena *arena = section->arena;
    section->introduction = arena_printf(arena, "What each variant computed%s.",
                                         at_problem(arena, analysis->sweep, on_problem->problem));
    LIST_EACH (tunings, on_problem->variants) {
        const CaseResult *result = case_with_picture(tunings);
        if (!result || section->pictures.count == MOST_PICTURES)
            continue;
        const char *name = tunings->variant->name;
        const char *check = result->baseline == result ? "baseline" : checks[result->verified];
        list_push(arena, &section->pictures,
                  (Picture){result->preview, name, arena_printf(arena, "%s: %s", name, check)});
    }
}

const Topic topic_pictures = {"pictures", "Pictures", NULL, fill_section};
