/* What the operating system counts for every process: CPU time, memory, faults and switches. */
#include "cases/resources.h"
#include "model/observed.h"
#include "report/topics/topic.h"

/* In a shorter process, the system's share is mostly that of starting it. */
static const double SHORTEST_TO_JUDGE_S = 0.05;
static const double NOTABLE_SYSTEM_SHARE = 0.4, NOTABLE_IDLE_SHARE = 0.4;

typedef struct {
    double wall_s, cpu_s, system_s;
    int cpus; /* those that the case asked for and could have */
} Usage;

static Usage usage_of(const Summary *summary) {
    int asked = case_resources(summary->sweep, summary->sweep_case).cpus;
    int usable = summary->result->machine->cpus;
    return (Usage){summary_median(summary, METRIC_WALL), summary_median(summary, METRIC_CPU_TIME),
                   summary_median(summary, METRIC_SYSTEM_TIME), asked < usable ? asked : usable};
}

/* These two are shares of all the time that the case's CPUs had. */

static double system_share(const Summary *summary) {
    Usage usage = usage_of(summary);
    return usage.system_s / fmax(usage.cpu_s, usage.cpus * usage.wall_s);
}

static double idle_share(Usage usage) {
    return 1 - usage.cpu_s / (usage.cpus * usage.wall_s);
}

/* Beside other load, the CPUs that a case did not get were taken, not idle. */
static double unloaded_idle_share(const Summary *summary) {
    return set_has(summary->result->flags, FLAG_OTHER_LOAD) ? NAN : idle_share(usage_of(summary));
}

static bool has_observed(const Summary *summary, ObservedId id) {
    MetricId metric = observed_id(summary->sweep, id);
    return metric != NO_METRIC && summary->values[metric].count;
}

/* A GPU program is meant to leave its CPU waiting, and CUDA's start is mostly system time. */
static bool can_be_judged(const Summary *summary) {
    return summary_is_ok(summary) && !summary->sweep_case->variant->gpu &&
           !has_observed(summary, OBSERVED_GPU_LAUNCHES) &&
           summary_median(summary, METRIC_WALL) >= SHORTEST_TO_JUDGE_S;
}

/* The case with the largest share, if that is at least `notable`. */
static const Summary *worst_case(const Analysis *analysis, double (*share)(const Summary *),
                                 double notable) {
    const Summary *worst = NULL;
    LIST_EACH (summary, analysis->cases) {
        double own = can_be_judged(summary) ? share(summary) : NAN;
        if (own >= notable) {
            worst = summary;
            notable = own;
        }
    }
    return worst;
}

static const char *name_of(Arena *arena, const Summary *summary) {
    return arena_printf(arena, "%s%s", tuned_name(arena, summary, VOICE_SPOKEN),
                        at_problem(arena, summary->sweep, summary->sweep_case->problem));
}

static const char *system_finding(Arena *arena, const Summary *summary) {
    Usage usage = usage_of(summary);
    double faults = summary_median(summary, METRIC_PAGE_FAULTS);
    Text text = {0};
    text_printf(&text, "System time is %s of the CPU time of %s",
                percent_text(usage.system_s / usage.cpu_s).string, name_of(arena, summary));
    if (!isnan(faults))
        text_printf(&text, ", with %.0f page faults and %.0f context switches", faults,
                    summary_median(summary, METRIC_CONTEXT_SWITCHES));
    text_add(&text, ". Touching fresh memory, many small reads or writes, and threads that keep "
                    "yielding are the usual causes.");
    return text_finish(&text, arena);
}

static const char *idle_finding(Arena *arena, const Summary *summary) {
    Usage usage = usage_of(summary);
    if (usage.cpus == 1)
        return arena_printf(arena,
                            "The CPU is idle for %s of the time of %s. It sleeps, or is held up by "
                            "I/O, a device or other work on the machine.",
                            percent_text(idle_share(usage)).string, name_of(arena, summary));
    return arena_printf(
        arena, "CPUs are idle for %s of the time of %s, which keeps %.1f of its %d busy.%s",
        percent_text(idle_share(usage)).string, name_of(arena, summary), usage.cpu_s / usage.wall_s,
        usage.cpus,
        summary->sweep_case->variant->observers & (1u << OBSERVER_OPENMP | 1u << OBSERVER_PROFILE)
            ? ""
            : " \"observe\": [\"profile\"] tells where.");
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    const Summary *system = worst_case(analysis, system_share, NOTABLE_SYSTEM_SHARE);
    const Summary *idle = worst_case(analysis, unloaded_idle_share, NOTABLE_IDLE_SHARE);
    if (system)
        list_push(arena, findings, system_finding(arena, system));
    /* On a curve that was observed, the split of lost efficiency tells more. */
    if (idle && !(estimate_exists(idle->efficiency) && has_observed(idle, OBSERVED_LOAD_BALANCE)))
        list_push(arena, findings, idle_finding(arena, idle));
}

static Table usage_table(Arena *arena, const Analysis *analysis) {
    Table table = {arena, .title = "CPU time and memory of each case"};
    LIST_EACH (summary, analysis->cases) {
        Usage usage = summary_is_ok(summary) ? usage_of(summary) : (Usage){.cpu_s = NAN};
        if (isnan(usage.cpu_s))
            continue;
        table_add_case(&table, summary, axes_worth_naming(analysis->sweep),
                       summary == summary->tunings->cases.items);
        table_add_seconds(&table, "CPU time", usage.cpu_s);
        table_add_percent(&table, "system share", usage.system_s / usage.cpu_s);
        table_add_decimal(&table, "CPUs busy", usage.cpu_s / usage.wall_s, 2);
        table_add_decimal(&table, "peak memory (MiB)",
                          summary_median(summary, METRIC_MAX_RSS) / 1024, 1);
        table_add_decimal(&table, "page faults", summary_median(summary, METRIC_PAGE_FAULTS), 0);
        table_add_decimal(&table, "context switches",
                          summary_median(summary, METRIC_CONTEXT_SWITCHES), 0);
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    (void)analysis;
    section->introduction = "These are medians of the timed samples, over all of a sample's "
                            "processes. Peak memory is that of the largest one.";
    section_add_table(section, usage_table, OPEN_IF_SHORT);
}

const Topic topic_usage = {"usage", "CPU and memory", add_findings, fill_section};
