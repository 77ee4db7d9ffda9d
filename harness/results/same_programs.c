#include "results/same_programs.h"

#include "cases/tool_variables.h"
#include "config/template.h"
#include "model/revision.h"
#include "results/case_result.h"

/* Without a case, the template counts as it is written. */
static Hash add_template(Hash digest, const char *template, const Scope *scope) {
    if (!template || !scope->sweep_case)
        return hash_string(digest, template);
    Text text SCOPED(text_release) = {0};
    template_expand(&text, template, scope);
    return hash_string(digest, text_string(&text));
}

static Hash add_words(Hash digest, const Strings *words, const Scope *scope) {
    LIST_EACH (word, *words)
        digest = add_template(digest, *word, scope);
    return digest;
}

static Hash add_files(Hash digest, const InputFiles *files, const Scope *scope) {
    LIST_EACH (file, *files) {
        digest = add_template(digest, file->text ? file->text : file->path, scope);
        LIST_EACH (replacement, file->replacements)
            digest = add_template(digest, replacement->with, scope);
    }
    return digest;
}

/* The digests are summed, so that the order of the variables does not matter. */
static Hash of_variables(const NamedTexts *env, bool of_compilers, const Scope *scope) {
    Hash digest = 0;
    LIST_EACH (variable, *env)
        if (variable_steers_compilers(variable->name) == of_compilers)
            digest += add_template(hash_string(0, variable->name), variable->value, scope);
    return digest;
}

static Hash build_settings(const VariantProcess *process, const Scope *scope) {
    Hash digest = add_words(of_variables(&process->env, true, scope), &process->build, scope);
    return add_files(digest, &process->build_files, scope);
}

static Hash run_settings(const VariantProcess *process, const Scope *scope) {
    Hash digest = add_words(of_variables(&process->env, false, scope), &process->command, scope);
    digest = add_files(add_words(digest, &process->prepare, scope), &process->files, scope);
    return add_template(add_template(digest, process->cwd, scope), process->stdin_path, scope);
}

/* Cases of one group are expected to have one build. */
typedef struct {
    CaseResult *result;
    Hash group, build;
    const char *revision; /* NULL where it does not count */
} Member;

typedef LIST(Member) Members;

static bool is_same_build(const Member *a, const Member *b) {
    return a->build == b->build &&
           (!a->revision || !b->revision || string_equal(a->revision, b->revision));
}

/* Most commits of a history leave a program as it was, which is no sign of a faulty build. */
static bool are_commits_of_history(const Sweep *sweep, const Member *a, const Member *b) {
    return a->build == b->build && sweep_revisions(sweep).count > 2 &&
           !string_equal(a->revision, WORKING_TREE) && !string_equal(b->revision, WORKING_TREE);
}

static void flag_mixed_groups(const Sweep *sweep, const Members *members) {
    HashIndex firsts SCOPED(hash_index_release) = {0};
    HashIndex mixed SCOPED(hash_index_release) = {0};
    LIST_EACH (member, *members) {
        const Member *first = hash_index_get(&firsts, member->group);
        if (!first) {
            hash_index_set(&firsts, member->group, member);
        } else if (!is_same_build(first, member) && !are_commits_of_history(sweep, first, member)) {
            hash_index_add(&mixed, member->group);
            member->result->flags |= 1u << FLAG_SAME_PROGRAM;
        }
    }
    LIST_EACH (member, *members)
        if (hash_index_get(&mixed, member->group) &&
            is_same_build(hash_index_get(&firsts, member->group), member))
            member->result->flags |= 1u << FLAG_SAME_PROGRAM;
}

static Hash variant_on_problem(const Case *sweep_case) {
    return hash_word(hash_string(0, sweep_case->variant->name), (uintptr_t)sweep_case->problem);
}

/* Regroups by all the programs that a variant's tunings give for a problem. */
static void group_by_all_tunings(Members *members, Arena *arena) {
    HashIndex sums SCOPED(hash_index_release) = {0};
    HashIndex seen SCOPED(hash_index_release) = {0};
    LIST_EACH (member, *members) {
        Hash owner = variant_on_problem(member->result->sweep_case);
        Hash *sum = hash_index_get(&sums, owner);
        if (!sum)
            hash_index_set(&sums, owner, sum = arena_new(arena, Hash));
        if (hash_index_add(&seen, hash_word(owner, member->group)))
            *sum += member->group;
    }
    LIST_EACH (member, *members)
        member->group =
            *(Hash *)hash_index_get(&sums, variant_on_problem(member->result->sweep_case));
}

/* Builds that are written differently should differ however they are run, though one tuning may
 * well give another variant's program. An axis may also reach the program as it runs, so builds
 * that differ only in values count if they are run alike. */
void flag_same_programs(Dataset *dataset) {
    Arena arena SCOPED(arena_release) = {0};
    Members as_written = {0}, as_filled = {0};
    const Sweep *sweep = dataset->sweep;
    LIST_EACH (result, dataset->cases) {
        const Sample *sample = result->stale ? NULL : samples_reference(&result->samples);
        if (!sample || !sample->built)
            continue;
        const Case *sweep_case = result->sweep_case;
        const VariantProcess *process = &sweep_case->variant->process;
        const Scope scope = {sweep, sweep_case, "{config_dir}", "{build_dir}"};
        list_push(&arena, &as_written,
                  (Member){result, sample->built, build_settings(process, &(Scope){0}), NULL});
        list_push(&arena, &as_filled,
                  (Member){result, hash_word(sample->built, run_settings(process, &scope)),
                           build_settings(process, &scope),
                           process->has_source ? case_revision(sweep, sweep_case)->text : NULL});
    }
    group_by_all_tunings(&as_written, &arena);
    flag_mixed_groups(sweep, &as_written);
    flag_mixed_groups(sweep, &as_filled);
}
