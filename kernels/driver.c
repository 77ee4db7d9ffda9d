/* main() of every kernel program: options in, one result line out. */
#include "common/options.h"
#include "kernel.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void print_seconds(const char *key, double seconds) {
    if (seconds > 0)
        printf(" %s=%.9f", key, seconds);
}

static void print_count(const char *key, uint64_t count) {
    if (count > 0)
        printf(" %s=%" PRIu64, key, count);
}

static void print_result(const struct kernel_result *result) {
    printf("sweepbench:");
    print_seconds("kernel_s", result->kernel_s);
    print_seconds("setup_s", result->setup_s);
    print_seconds("h2d_s", result->h2d_s);
    print_seconds("d2h_s", result->d2h_s);
    print_seconds("write_s", result->write_s);
    print_seconds("excluded_s", result->excluded_s);
    print_count("flops", result->flops);
    print_count("bytes", result->bytes);
    print_count("threads", (uint64_t)result->threads);
    if (result->has_answer)
        printf(" value=%.17g checksum=%016" PRIx64, result->value, result->checksum);
    printf("\n");
    if (fflush(stdout) != 0)
        kernel_fail(KERNEL_EXIT_FAILED, "cannot print the result: %s", strerror(errno));
}

int main(int argc, char **argv) {
    if (options_parse(argc, argv, &kernel_program) == REQUEST_CHECK) {
        if (kernel_program.check)
            kernel_program.check();
        return 0;
    }

    struct kernel_result result = {0};
    kernel_program.run(&result);
    print_result(&result);
    return 0;
}
