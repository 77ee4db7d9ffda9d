#include "results/answers.h"

#include "cases/cases.h"
#include "cases/growth.h"
#include "model/naming.h"

#include <math.h>

static const Sample *earlier(const Sample *a, const Sample *b) {
    return !a || (b && b->order < a->order) ? b : a;
}

static const Sample *first_good(const Samples *samples, bool with_answer) {
    LIST_EACH (sample, *samples)
        if (sample->status == STATUS_OK && (!with_answer || sample_has_answer(sample)))
            return sample;
    return NULL;
}

/* Gives the first sample with an answer, or failing that the first good one, or NULL. */
static const Sample *reference_of(const CaseVersion *version) {
    const Sample *found = NULL;
    for (int with_answer = 1; version && !found && with_answer >= 0; with_answer--)
        found = earlier(first_good(&version->samples, with_answer),
                        first_good(&version->extras, with_answer));
    return found;
}

References answer_references(const CaseVersion *own, const CaseVersion *baseline) {
    bool comparable = baseline && baseline->key.machine == own->key.machine;
    return (References){comparable ? reference_of(baseline) : NULL, reference_of(own)};
}

Verified answer_check(const Sweep *sweep, const Case *sweep_case, const Sample *sample,
                      References references, Text *why) {
    Verified verdict = verify_sample(sweep, sweep_case->variant, sample, references.baseline, why);
    Answer answer = {sweep_case->variant, sample}, first = {sweep_case->variant, references.own};
    if (verdict != VERIFIED_UNCHECKED || !answers_differ(answer, first))
        return verdict;
    answers_describe(why, answer, "its own", first);
    return VERIFIED_WRONG;
}

typedef struct {
    const Sweep *sweep;
    const CaseVersion *const *versions;
    const bool *stale;
    AnswerVerdict *verdicts;
    Arena *arena;
} Judging;

static void judge_sample(const Judging *judging, const Case *sweep_case, const Sample *sample,
                         bool *any_unchecked) {
    AnswerVerdict *verdict = &judging->verdicts[sweep_case->position];
    const Sample *baseline = verdict->references.baseline;
    if (sample->status != STATUS_OK || earlier(verdict->wrong, sample) != sample)
        return;
    Text why = {0};
    Verified verified = answer_check(judging->sweep, sweep_case, sample, verdict->references, &why);
    if (verified == VERIFIED_WRONG) {
        verdict->wrong = sample;
        verdict->why = text_finish(&why, judging->arena);
    } else if (verified == VERIFIED_UNCHECKED) {
        *any_unchecked = true;
        verdict->one_sided |=
            baseline && (sample_has_answer(sample) || sample_has_answer(baseline));
    } else {
        verdict->verified = verified;
    }
}

static void judge_case(const Judging *judging, const Case *sweep_case) {
    const CaseVersion *version = judging->versions[sweep_case->position];
    if (!version || sweep_case->variant->limit)
        return;
    AnswerVerdict *verdict = &judging->verdicts[sweep_case->position];
    const Case *baseline = sweep_case->answer_baseline;
    verdict->references =
        answer_references(version, baseline ? judging->versions[baseline->position] : NULL);
    bool any_unchecked = false;
    LIST_EACH (sample, version->samples)
        judge_sample(judging, sweep_case, sample, &any_unchecked);
    LIST_EACH (sample, version->extras)
        judge_sample(judging, sweep_case, sample, &any_unchecked);
    if (verdict->wrong || any_unchecked)
        verdict->verified = verdict->wrong ? VERIFIED_WRONG : VERIFIED_UNCHECKED;
}

/* A case that disagrees with any other on its problem disagrees with one of these few, which spares
 * comparing all pairs. Two cases are kept for each kind of answer. */
enum { FIRST_CHECKSUM, OTHER_CHECKSUM, LOWEST_VALUE, HIGHEST_VALUE, WITNESSES };

typedef struct {
    const Case *witnesses[WITNESSES];
    size_t checksums, values; /* how many cases have one */
} Peers;

static Answer answer_of(const Judging *judging, const Case *sweep_case) {
    return (Answer){sweep_case->variant, judging->verdicts[sweep_case->position].references.own};
}

static bool offers_checksum(Answer answer) {
    return answers_compared_by(answer, answer) == VERIFIED_BY_CHECKSUM;
}

/* The most that the true value can be by this answer, or with `side` -1 the least. */
static double value_bound(Answer answer, double side) {
    return answer.sample->values[METRIC_VALUE] + side * answer_margin(answer);
}

static void add_peer(const Judging *judging, Peers *peers, const Case *sweep_case) {
    const Case **kept = peers->witnesses;
    Answer answer = answer_of(judging, sweep_case);
    if (offers_checksum(answer)) {
        if (!peers->checksums++)
            kept[FIRST_CHECKSUM] = sweep_case;
        else if (!kept[OTHER_CHECKSUM] &&
                 !checksums_agree(answer.sample, answer_of(judging, kept[FIRST_CHECKSUM]).sample))
            kept[OTHER_CHECKSUM] = sweep_case;
    }
    if (isnan(answer.sample->values[METRIC_VALUE]))
        return;
    if (!peers->values++)
        kept[LOWEST_VALUE] = kept[HIGHEST_VALUE] = sweep_case;
    if (value_bound(answer, 1) < value_bound(answer_of(judging, kept[LOWEST_VALUE]), 1))
        kept[LOWEST_VALUE] = sweep_case;
    if (value_bound(answer, -1) > value_bound(answer_of(judging, kept[HIGHEST_VALUE]), -1))
        kept[HIGHEST_VALUE] = sweep_case;
}

static void dispute(const Judging *judging, const Case *sweep_case, const Case *witness) {
    AnswerVerdict *verdict = &judging->verdicts[sweep_case->position];
    Text whose SCOPED(text_release) = {0}, why = {0};
    text_add(&whose, "that of ");
    case_describe(&whose, judging->sweep, witness);
    text_add_char(&whose, ',');
    answers_describe(&why, answer_of(judging, sweep_case), whose.bytes,
                     answer_of(judging, witness));
    text_add(&why, ", and the baseline has no answer to settle it");
    verdict->verified = VERIFIED_WRONG;
    verdict->disputed = true;
    verdict->wrong = verdict->references.own;
    verdict->why = text_finish(&why, judging->arena);
}

static void hold_against_peers(const Judging *judging, const Peers *peers, const Case *sweep_case) {
    AnswerVerdict *verdict = &judging->verdicts[sweep_case->position];
    Answer answer = answer_of(judging, sweep_case);
    for (size_t i = 0; i < WITNESSES; i++) {
        const Case *witness = peers->witnesses[i];
        if (witness && answers_differ(answer, answer_of(judging, witness))) {
            dispute(judging, sweep_case, witness);
            return;
        }
    }
    /* Agreement among the rest does not show that they solve the problem that the baseline does. */
    if (verdict->one_sided)
        return;
    if (offers_checksum(answer) && checksum_is_evidence(answer.sample) && peers->checksums > 1)
        verdict->verified = VERIFIED_BY_CHECKSUM;
    else if (!isnan(answer.sample->values[METRIC_VALUE]) && peers->values > 1)
        verdict->verified = VERIFIED_BY_VALUE;
}

/* Gives NULL for a case that has no answer, or one that is known to be wrong. */
static Peers *peers_of(const Judging *judging, HashIndex *groups, const Case *sweep_case) {
    size_t position = sweep_case->position;
    const AnswerVerdict *verdict = &judging->verdicts[position];
    if (verdict->wrong || !verdict->references.own || !sample_has_answer(verdict->references.own))
        return NULL;
    const AxisValue *workers = case_own_size(judging->sweep, sweep_case);
    Hash group = hash_word(judging->versions[position]->key.machine, sweep_case->problem->position);
    group = hash_word(group, judging->stale && judging->stale[position]);
    group = hash_string(group, workers ? workers->text : NULL);
    Peers *peers = hash_index_get(groups, group);
    if (!peers)
        hash_index_set(groups, group, peers = arena_new(judging->arena, Peers));
    return peers;
}

static void judge_among_peers(const Judging *judging) {
    HashIndex groups SCOPED(hash_index_release) = {0};
    SWEEP_EACH_CASE (sweep_case, judging->sweep) {
        Peers *peers = peers_of(judging, &groups, sweep_case);
        if (peers)
            add_peer(judging, peers, sweep_case);
    }
    SWEEP_EACH_CASE (sweep_case, judging->sweep) {
        const Peers *peers = peers_of(judging, &groups, sweep_case);
        if (peers && judging->verdicts[sweep_case->position].verified == VERIFIED_UNCHECKED)
            hold_against_peers(judging, peers, sweep_case);
    }
}

AnswerVerdict *answers_judge(const Sweep *sweep, const CaseVersion *const *versions,
                             const bool *stale, Arena *arena) {
    AnswerVerdict *verdicts = arena_array(arena, sweep->cases.count, sizeof *verdicts);
    Judging judging = {sweep, versions, stale, verdicts, arena};
    SWEEP_EACH_CASE (sweep_case, sweep)
        judge_case(&judging, sweep_case);
    judge_among_peers(&judging);
    SWEEP_EACH_CASE (sweep_case, sweep) {
        AnswerVerdict *verdict = &verdicts[sweep_case->position];
        if (verdict->verified == VERIFIED_UNCHECKED && verdict->references.own &&
            sweep_case->variant->output.expect.count)
            verdict->verified = VERIFIED_BY_PROGRAM;
    }
    return verdicts;
}
