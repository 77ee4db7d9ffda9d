#include "common/options.h"

#include "common/isa.h"
#include "common/parse.h"

#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_THREADS 8192
#define MAX_SIZE (1LL << 48)

enum option_id {
    OPTION_RESOLUTION,
    OPTION_ITERATIONS,
    OPTION_REGION,
    OPTION_OUTPUT,
    OPTION_PREVIEW,
    OPTION_SIZE,
    OPTION_THREADS,
    OPTION_SCHEDULE,
    OPTION_ISA,
    OPTION_BLOCK,
    OPTION_GRID,
    OPTION_CHECK,
    OPTION_HELP,
    OPTION_COUNT,
};

static const struct option_spec {
    const char *flag;
    const char *value;    /* its name in the help; NULL for a switch */
    const char *fallback; /* the default, as it would be typed */
    unsigned group;       /* enum kernel_uses; 0 for every program */
    const char *help;
} SPECS[OPTION_COUNT] = {
    [OPTION_RESOLUTION] = {"--resolution", "WxH", "1000", USES_IMAGE, "pixels; N means NxN"},
    [OPTION_ITERATIONS] = {"--iterations", "N", "1000", USES_IMAGE, "most steps for a pixel"},
    [OPTION_REGION] = {"--region", "BOUNDS", DEFAULT_REGION, USES_IMAGE, "xmin,xmax,ymin,ymax"},
    [OPTION_OUTPUT] = {"--output", "FILE", NULL, USES_IMAGE, "write a .bin or a .png"},
    [OPTION_PREVIEW] = {"--preview", "FILE", NULL, USES_IMAGE, "write a small .png"},
    [OPTION_SIZE] = {"--size", "N", "16777216", USES_SIZE, "elements in each vector"},
    [OPTION_THREADS] = {"--threads", "N", NULL, USES_THREADS,
                        "team size (default: OMP_NUM_THREADS, or every CPU)"},
    [OPTION_SCHEDULE] = {"--schedule", "KIND", "dynamic", USES_SCHEDULE,
                         "static, dynamic or guided"},
    [OPTION_ISA] = {"--isa", "NAME", NULL, USES_ISA,
                    "avx512, avx2 or portable (default: the widest here)"},
    [OPTION_BLOCK] = {"--block", "XxY", NULL, USES_BLOCK, "threads in a block; N means Nx1"},
    [OPTION_GRID] = {"--grid", "XxY", "32x16", USES_GRID, "blocks in the grid; N means Nx1"},
    [OPTION_CHECK] = {"--check", NULL, NULL, 0, "only exit 0 if this can run here, else 77"},
    [OPTION_HELP] = {"--help", NULL, NULL, 0, "show this text"},
};

static const char *const SCHEDULE_NAMES[SCHEDULE_COUNT] = {"static", "dynamic", "guided"};

static bool applies(const struct option_spec *spec, const struct kernel_program *program) {
    return spec->group == 0 || (spec->group & program->uses) != 0;
}

static void print_help(const struct kernel_program *program) {
    printf("Usage: %s [OPTION]...%s\n%s\n\n", kernel_name(),
           program->uses & USES_IMAGE ? " [WIDTH [HEIGHT [ITERATIONS]]]" : "", program->summary);
    for (const struct option_spec *spec = SPECS; spec < SPECS + OPTION_COUNT; spec++) {
        if (!applies(spec, program))
            continue;
        printf("  %-12s %-6s  %s", spec->flag, spec->value ? spec->value : "", spec->help);
        if (spec->fallback)
            printf(" (default: %s)", spec->fallback);
        printf("\n");
    }
}

static struct extent parse_resolution(const char *flag, const char *text) {
    struct extent extent = parse_extent(flag, text);
    return (struct extent){extent.x, extent.y > 0 ? extent.y : extent.x};
}

static struct extent parse_launch_shape(const char *flag, const char *text) {
    struct extent extent = parse_extent(flag, text);
    return (struct extent){extent.x, extent.y > 0 ? extent.y : 1};
}

static const char *parse_output(const char *flag, const char *text) {
    if (!has_suffix(text, ".bin") && !has_suffix(text, ".png"))
        kernel_fail(KERNEL_EXIT_USAGE,
                    "%s: expected a file name that ends in .bin or .png, got '%s'", flag, text);
    return text;
}

static void set_option(struct kernel_options *options, enum option_id id, const char *text) {
    const char *flag = SPECS[id].flag;
    switch (id) {
    case OPTION_RESOLUTION:
        options->resolution = parse_resolution(flag, text);
        break;
    case OPTION_ITERATIONS:
        options->iterations = (int)parse_count(flag, text, INT_MAX);
        break;
    case OPTION_REGION:
        options->region = parse_region(flag, text);
        break;
    case OPTION_OUTPUT:
        options->output = parse_output(flag, text);
        break;
    case OPTION_PREVIEW:
        options->preview = parse_png_path(flag, text);
        break;
    case OPTION_SIZE:
        options->size = (size_t)parse_count(flag, text, MAX_SIZE);
        break;
    case OPTION_THREADS:
        options->threads = (int)parse_count(flag, text, MAX_THREADS);
        break;
    case OPTION_SCHEDULE:
        options->schedule = (enum schedule)parse_choice(flag, text, SCHEDULE_NAMES, SCHEDULE_COUNT);
        break;
    case OPTION_ISA:
        options->isa = (enum isa)parse_choice(flag, text, ISA_NAMES, ISA_COUNT);
        break;
    case OPTION_BLOCK:
        options->block = parse_launch_shape(flag, text);
        break;
    case OPTION_GRID:
        options->grid = parse_launch_shape(flag, text);
        break;
    case OPTION_CHECK:
        options->check_only = true;
        break;
    case OPTION_HELP:
    case OPTION_COUNT:
        break;
    }
}

static void read_flags(struct kernel_options *options, int argc, char **argv,
                       const struct kernel_program *program) {
    struct option flags[OPTION_COUNT + 1] = {0};
    for (int id = 0; id < OPTION_COUNT; id++)
        flags[id] = (struct option){SPECS[id].flag + 2,
                                    SPECS[id].value ? required_argument : no_argument, NULL, id};

    for (int id; (id = getopt_long(argc, argv, ":h", flags, NULL)) != -1;) {
        if (id == 'h' || id == OPTION_HELP) {
            print_help(program);
            exit(0);
        }
        if (id >= OPTION_COUNT)
            parse_reject_option(id, argv);
        if (applies(&SPECS[id], program))
            set_option(options, (enum option_id)id, optarg);
        else
            kernel_note("ignoring %s, which this variant does not use", SPECS[id].flag);
    }
}

static void read_positionals(struct kernel_options *options, int count, char **words,
                             const struct kernel_program *program) {
    int allowed = program->uses & USES_IMAGE ? 3 : 0;
    if (count > allowed)
        kernel_fail(KERNEL_EXIT_USAGE, "unexpected argument '%s'; see --help", words[allowed]);
    if (count > 0)
        options->resolution.x = options->resolution.y =
            (int)parse_count("WIDTH", words[0], INT_MAX);
    if (count > 1)
        options->resolution.y = (int)parse_count("HEIGHT", words[1], INT_MAX);
    if (count > 2)
        options->iterations = (int)parse_count("ITERATIONS", words[2], INT_MAX);
}

struct kernel_options options_parse(int argc, char **argv, const struct kernel_program *program) {
    struct kernel_options options = {.isa = isa_widest()};
    for (int id = 0; id < OPTION_COUNT; id++)
        if (SPECS[id].fallback)
            set_option(&options, (enum option_id)id, SPECS[id].fallback);

    read_flags(&options, argc, argv, program);
    read_positionals(&options, argc - optind, argv + optind, program);
    if (options.isa > isa_widest())
        kernel_fail(KERNEL_EXIT_CANNOT_RUN, "--isa: this CPU has no %s", ISA_NAMES[options.isa]);
    return options;
}
