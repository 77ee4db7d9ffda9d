#include "base/files.h"
#include "report/chart/gnuplot.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { AT_ONCE = 4, SECONDS_A_CHART = 60, LARGEST_PICTURE = 64 << 20 };

/* On a full disk gnuplot still exits 0, so a picture counts only if it ends as its format does. */
static const struct {
    const char *extension, *ending;
} formats[] = {{"svg", "</svg>"}, {"png", "IEND"}, {"pdf", "%%EOF"}};

typedef struct {
    Chart *chart;
    const char *pictures[COUNT_OF(formats)]; /* paths; NULL for one not wanted */
    pid_t pid;
    int messages;
} GnuplotJob;

static const char *find_gnuplot(Arena *arena) {
    const char *named = getenv("SWEEPBENCH_GNUPLOT");
    if (named && strchr(named, '/')) {
        named = path_join(arena, path_absolute(arena, "."), named);
        return path_is_executable(named) ? named : NULL;
    }
    if (named && *named)
        return path_search(arena, named, NULL);
    const char *own = path_join(arena, path_of_installation(arena), "deps/bin/gnuplot");
    return path_is_executable(own) ? own : path_search(arena, "gnuplot", NULL);
}

static _Noreturn void become_gnuplot(const char *const *command, const char *folder, int messages) {
    sigset_t none;
    sigemptyset(&none);
    /* SIGHUP stays as it is, so that nohup covers gnuplot too. */
    for (int number = 1; number < NSIG; number++)
        if (number != SIGHUP)
            signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(SECONDS_A_CHART);
    dup2(messages, STDOUT_FILENO);
    dup2(messages, STDERR_FILENO);
    int nothing = open("/dev/null", O_RDONLY);
    if (nothing >= 0 && dup2(nothing, STDIN_FILENO) >= 0 && chdir(folder) == 0)
        execv(command[0], (char *const *)command);
    _exit(127);
}

static void start_job(GnuplotJob *job, const char *gnuplot, ReportFolder *folder, bool pdf) {
    const char *script = arena_printf(&folder->arena, "%s.gp", job->chart->name);
    /* -d leaves out the user's start-up file. */
    const char *plain[] = {gnuplot, "-d", script, NULL};
    const char *with_pdf[] = {gnuplot, "-d", "-e", "pdf=1", script, NULL};
    job->messages = memfd_create("gnuplot", MFD_CLOEXEC);
    job->pid = fork();
    if (job->pid == 0)
        become_gnuplot(pdf ? with_pdf : plain, folder->path, job->messages);
}

static bool picture_is_whole(const char *path, const char *ending) {
    Text picture SCOPED(text_release) = {0};
    Error ignored;
    return file_read(path, LARGEST_PICTURE, &picture, &ignored) && picture.length > 32 &&
           memmem(picture.bytes + picture.length - 32, 32, ending, strlen(ending));
}

static const char *last_message(Arena *arena, int fd) {
    char said[4096];
    ssize_t length = pread(fd, said, sizeof said - 1, 0);
    while (length > 0 && (unsigned char)said[length - 1] <= ' ')
        length--;
    if (length <= 0)
        return "it left no whole picture and gave no reason";
    said[length] = '\0';
    const char *newline = strrchr(said, '\n');
    Text line = {0};
    text_add_one_line(&line, newline ? newline + 1 : said);
    return text_finish(&line, arena);
}

/* Returns NULL, or why the chart was not drawn. */
static const char *finish_job(GnuplotJob *job, Arena *arena) {
    while (job->pid > 0 && waitpid(job->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    bool whole = true;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (job->pictures[i] && !picture_is_whole(job->pictures[i], formats[i].ending)) {
            unlink(job->pictures[i]);
            whole = false;
        } else if (i == 0) {
            job->chart->drawn = true;
        }
    }
    const char *why = whole ? NULL : last_message(arena, job->messages);
    if (job->messages >= 0)
        close(job->messages);
    return why;
}

static GnuplotJob *plan_jobs(Arena *arena, ReportFolder *folder, const Charts *charts, bool pdf) {
    GnuplotJob *jobs = arena_array(arena, charts->count, sizeof *jobs);
    for (size_t i = 0; i < charts->count; i++) {
        jobs[i].chart = charts->items[i];
        for (size_t format = 0; format < COUNT_OF(formats); format++) {
            const char *extension = formats[format].extension;
            const char *path = report_folder_claim(
                folder, arena_printf(arena, "%s.%s", jobs[i].chart->name, extension));
            bool wanted = pdf || jobs[i].chart->for_print || !string_equal(extension, "pdf");
            jobs[i].pictures[format] = wanted ? path : NULL;
        }
    }
    return jobs;
}

void gnuplot_draw(ReportFolder *folder, const Charts *charts, bool pdf, Arena *arena,
                  Strings *notices) {
    GnuplotJob *jobs = plan_jobs(arena, folder, charts, pdf);
    const char *gnuplot = find_gnuplot(arena), *failure = NULL;
    if (!gnuplot) {
        if (charts->count)
            list_push(arena, notices,
                      "gnuplot was not found, so the charts have scripts but no pictures; install "
                      "it and run `sweepbench report`");
        return;
    }
    for (size_t started = 0, done = 0; done < charts->count; done++) {
        for (; started < charts->count && started < done + AT_ONCE; started++)
            start_job(&jobs[started], gnuplot, folder, pdf);
        const char *why = finish_job(&jobs[done], arena);
        if (why && !failure)
            failure = arena_printf(arena, "gnuplot could not draw %s.gp: %s",
                                   jobs[done].chart->name, why);
    }
    if (failure)
        list_push(arena, notices, failure);
}
