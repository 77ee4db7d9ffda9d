/* A program whose true time is known. It does no work, and prints a time with seeded noise.
 *
 * Usage: stand_in VARIANT [resolve:|enter:|last:]LAW_FILE AXIS=VALUE...
 * The law file has lines of a word and a factor. The true time is the product of the factors of
 * "seconds" and of the arguments, and a negative factor makes the program fail. programs.py writes
 * it. The rest comes from the environment, which is no part of a case's key:
 *
 *   SLOWNESS_<VARIANT>  how slow the machine is for this variant in this run
 *   NOISE, NOISE_SEED   the standard deviation of a sample's logarithm, unless the law has
 *                       a "noise", and its seed
 *   COUNTER, KILL_AT    a file that counts the processes, and the count that kills the harness
 *   SLOWS_AT            the count from which everything takes three times as long
 *   LAPS                the number of equal parts that the time has
 *   RESULT_LINE         if set, it prints one */
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static double from_environment(const char *name) {
    const char *value = getenv(name);
    return value ? strtod(value, NULL) : NAN;
}

/* A folder is watched for new files only if the program reads all that match. */
static FILE *open_all_for_the_last(const char *pattern) {
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return NULL;
    FILE *file = NULL;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (file)
            fclose(file);
        file = fopen(found.gl_pathv[i], "r");
    }
    globfree(&found);
    return file;
}

static FILE *open_law(char *way) {
    char *path = strchr(way, '/'), resolved[PATH_MAX];
    if (strncmp(way, "resolve:", 8) == 0)
        return realpath(path, resolved) ? fopen(resolved, "r") : NULL;
    if (strncmp(way, "enter:", 6) == 0)
        return chdir(dirname(path)) == 0 ? fopen("law", "r") : NULL;
    return strncmp(way, "last:", 5) == 0 ? open_all_for_the_last(path) : fopen(way, "r");
}

/* The rest of the line that begins with both words, or NULL. It lasts until the next call. */
static char *line_of(FILE *law, const char *prefix, const char *word) {
    static char line[128];
    char start[64];
    int length = snprintf(start, sizeof start, "%s%s ", prefix, word);
    rewind(law);
    while (fgets(line, sizeof line, law))
        if (strncmp(line, start, length) == 0)
            return line + length;
    return NULL;
}

static double factor_of(FILE *law, const char *word) {
    const char *line = line_of(law, "", word);
    if (!line)
        exit(2);
    return strtod(line, NULL);
}

static void print_in_dialect(FILE *law, const char *kind, double value) {
    char *line = line_of(law, "", kind), number[64];
    snprintf(number, sizeof number, "%.18f", value * strtod(line, &line));
    int before = (int)strcspn(line, "#@");
    if (line[before] == '@')
        *strchr(number, '.') = ',';
    printf("%.*s%s%s", before, line, number, line + before + 1);
}

static long count_this_process(void) {
    const char *path = getenv("COUNTER");
    int counter = path ? open(path, O_WRONLY | O_APPEND | O_CREAT, 0600) : -1;
    if (counter < 0 || write(counter, ".", 1) != 1)
        exit(2);
    return lseek(counter, 0, SEEK_CUR);
}

/* The harness is the parent of the launcher, which is this process's parent. */
static void kill_harness(void) {
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/stat", getppid());
    FILE *stat = fopen(text, "r");
    if (!stat || !fgets(text, sizeof text, stat) || !strrchr(text, ')'))
        exit(2);
    fclose(stat);
    kill((pid_t)strtol(strrchr(text, ')') + strlen(") S "), NULL, 10), SIGKILL);
}

static double uniform(uint64_t seed) {
    for (int round = 0; round < 3; round++)
        seed = (seed ^ (seed >> 31) ^ 0x5bd1e995u) * 0x9e3779b97f4a7c15u;
    return ((double)(seed >> 12) + 0.5) / 0x1p52;
}

static double normal(uint64_t seed) {
    return sqrt(-2 * log(uniform(2 * seed))) * cos(2 * M_PI * uniform(2 * seed + 1));
}

int main(int argc, char **argv) {
    FILE *law = argc > 2 ? open_law(argv[2]) : NULL;
    if (!law)
        return 2;
    long count = count_this_process();
    if ((double)count == from_environment("KILL_AT"))
        kill_harness();

    double seconds = factor_of(law, "seconds"), edition = factor_of(law, "edition"), work = 1;
    int wrongs = 0;
    for (int i = 3; i < argc; i++) {
        seconds *= factor_of(law, argv[i]);
        wrongs += line_of(law, "wrong:", argv[i]) != NULL;
        if (strncmp(argv[i], "n=", 2) == 0)
            work = factor_of(law, argv[i]);
    }
    if (seconds < 0)
        return 1;

    char slowness[64];
    snprintf(slowness, sizeof slowness, "SLOWNESS_%s", argv[1]);
    uint64_t seed = (uint64_t)from_environment("NOISE_SEED") << 24 | (uint64_t)count;
    double noise = line_of(law, "", "noise") ? factor_of(law, "noise") : from_environment("NOISE");
    seconds *= from_environment(slowness) * exp(noise * normal(seed));
    if ((double)count >= from_environment("SLOWS_AT"))
        seconds *= 3;
    printf("edition %g\nrate %.9f\nlap %.18f\nsum 1234.567%d\n", edition,
           seconds > 0 ? work / seconds : 0, seconds / from_environment("LAPS"), wrongs);
    print_in_dialect(law, "time", seconds);
    print_in_dialect(law, "memory", factor_of(law, "bytes"));
    printf("exactly %.18f\n", seconds);
    if (getenv("RESULT_LINE"))
        printf("sweepbench: kernel_s=%.18f checksum=%d\n", seconds, wrongs);
    fclose(law);
    return 0;
}
