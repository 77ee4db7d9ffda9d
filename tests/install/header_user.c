/* Uses sweepbench.h as a user's program would, in the locale that the environment names.
 * It is compiled both as C and as C++. With an argument, it sets too many keys. */
#include <sweepbench.h>

#include <locale.h>

static void sleep_ms(long milliseconds) {
    struct timespec pause = {0, milliseconds * 1000000};
    nanosleep(&pause, NULL);
}

static void set_too_many_keys(sweepbench_result *result) {
    static const char SUFFIXES[] = "abcdefghijklmnopq";
    for (const char *key = SUFFIXES; *key; key++)
        sweepbench_number(result, key, 1);
}

int main(int argc, char **argv) {
    (void)argv;
    setlocale(LC_ALL, "");
    fprintf(stderr, "%.1f\n", 0.5);

    sweepbench_result result = sweepbench_start();
    sweepbench_lap(&result, "setup_s");
    for (int step = 0; step < 2; step++) {
        sweepbench_mark(&result);
        sleep_ms(10);
        sweepbench_lap(&result, "kernel_s");
    }
    sweepbench_number(&result, "value", -1.2345678901234567e-20);
    sweepbench_number(&result, "flops", 4e12);
    sweepbench_number(&result, "flops", 2e12);
    sweepbench_checksum(&result, 0xabcULL);
    if (argc > 1)
        set_too_many_keys(&result);
    return sweepbench_print(&result);
}
