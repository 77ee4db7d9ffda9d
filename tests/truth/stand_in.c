/* A program whose true time is known. It does no work, and prints a time with seeded noise.
 *
 * Usage: stand_in VARIANT LAW_FILE AXIS=VALUE...
 * The law file has lines of a word and a factor. The true time is the product of the factors of
 * "seconds" and of the arguments, and a negative factor makes the program fail. The rest comes from
 * the environment, which is no part of a case's key:
 *
 *   SLOWNESS_<VARIANT>  how slow the machine is for this variant in this run
 *   NOISE, NOISE_SEED   the standard deviation of a sample's logarithm, and its seed
 *   COUNTER, KILL_AT    a file that counts the processes, and the count that kills the harness */
#include <fcntl.h>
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

static double factor_of(FILE *law, const char *word) {
    char line[128];
    size_t length = strlen(word);
    rewind(law);
    while (fgets(line, sizeof line, law))
        if (strncmp(line, word, length) == 0 && line[length] == ' ')
            return strtod(line + length, NULL);
    exit(2);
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
    FILE *law = argc > 2 ? fopen(argv[2], "r") : NULL;
    if (!law)
        return 2;
    long count = count_this_process();
    if ((double)count == from_environment("KILL_AT"))
        kill_harness();

    double seconds = factor_of(law, "seconds"), edition = factor_of(law, "edition"), work = 1;
    for (int i = 3; i < argc; i++) {
        seconds *= factor_of(law, argv[i]);
        if (strncmp(argv[i], "n=", 2) == 0)
            work = factor_of(law, argv[i]);
    }
    fclose(law);
    if (seconds < 0)
        return 1;

    char slowness[64];
    snprintf(slowness, sizeof slowness, "SLOWNESS_%s", argv[1]);
    uint64_t seed = (uint64_t)from_environment("NOISE_SEED") << 24 | (uint64_t)count;
    seconds *= from_environment(slowness) * exp(from_environment("NOISE") * normal(seed));
    printf("edition %g\nrate %.9f\nsweepbench: kernel_s=%.15f checksum=same\n", edition,
           seconds > 0 ? work / seconds : 0, seconds);
    return 0;
}
