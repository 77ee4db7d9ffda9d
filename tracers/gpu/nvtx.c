/* NVTX loads the library that NVTX_INJECTION64_PATH names, and lets it fill in a table of
 * functions. Ours open a mark for each range that the variant names. Not every toolkit has NVTX's
 * headers, so what we use of its stable interface is declared here. */
#include "gpu/marks.h"
#include "tracer_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

typedef void Function(void);

typedef struct {
    size_t size;
    int (*get_functions)(int module, Function ****table, unsigned *count);
} CallbackTable;

typedef struct {
    uint16_t version, size;
    uint32_t category, colour[2], payload_type[2];
    uint64_t payload;
    int32_t message_type;
    const void *message;
} Attributes;

enum { CALLBACK_TABLE = 1, MODULE_CORE = 1, MODULE_DOMAINS = 5 };
enum { MESSAGE_ASCII = 1, MESSAGE_WIDE = 2, MESSAGE_REGISTERED = 3 };
enum { LEVEL_NOT_TRACKED = -2, LONGEST_NAME = 1024 };

/* What we give as the handle of a registered name, and as the id of a range. */
typedef uintptr_t Handle;
enum { WANTED = 1, UNWANTED = 2 };

static Handle judge(const char *name) {
    const char *line = getenv(GPU_RANGE_VARIABLE);
    while (name && line && *line) {
        size_t length = strcspn(line, "\n");
        if (strncmp(line, name, length) == 0 && !name[length])
            return WANTED;
        line += length + (line[length] == '\n');
    }
    return UNWANTED;
}

static Handle judge_wide(const wchar_t *wide) {
    char name[LONGEST_NAME];
    return judge(wide && snprintf(name, sizeof name, "%ls", wide) >= 0 ? name : NULL);
}

static Handle judge_attributes(const Attributes *attributes) {
    switch (attributes ? attributes->message_type : 0) {
    case MESSAGE_ASCII:
        return judge(attributes->message);
    case MESSAGE_WIDE:
        return judge_wide(attributes->message);
    case MESSAGE_REGISTERED:
        return (Handle)attributes->message == WANTED ? WANTED : UNWANTED;
    default:
        return UNWANTED;
    }
}

static uint64_t start(Handle range) {
    if (range == WANTED)
        marks_change(1);
    return range;
}

static void end(uint64_t range) {
    if (range == WANTED)
        marks_change(-1);
}

/* Each domain has its own stack of ranges. We follow the one in which a wanted range is open. */
static _Thread_local struct {
    Handle domain;
    unsigned depth;
} open_range;

static int push(Handle domain, Handle range) {
    if (open_range.depth > 0) {
        open_range.depth += domain == open_range.domain;
    } else if (start(range) == WANTED) {
        open_range.domain = domain;
        open_range.depth = 1;
    }
    return LEVEL_NOT_TRACKED;
}

static int pop_in(Handle domain) {
    if (open_range.depth > 0 && domain == open_range.domain && --open_range.depth == 0)
        end(WANTED);
    return LEVEL_NOT_TRACKED;
}

/* One name must give one domain, and the default domain is 0. */
static Handle domain_named(const void *name, size_t bytes) {
    Handle hash = 1;
    for (size_t i = 0; i < bytes; i++)
        hash = hash * 31 + ((const unsigned char *)name)[i];
    return hash;
}

/* clang-format off */
static uint64_t start_ex(const Attributes *range) { return start(judge_attributes(range)); }
static uint64_t start_a(const char *name) { return start(judge(name)); }
static uint64_t start_w(const wchar_t *name) { return start(judge_wide(name)); }
static int push_ex(const Attributes *range) { return push(0, judge_attributes(range)); }
static int push_a(const char *name) { return push(0, judge(name)); }
static int push_w(const wchar_t *name) { return push(0, judge_wide(name)); }
static int pop(void) { return pop_in(0); }
static uint64_t start_in(Handle domain, const Attributes *range) { return (void)domain, start_ex(range); }
static void end_in(Handle domain, uint64_t range) { (void)domain, end(range); }
static int push_in(Handle domain, const Attributes *range) { return push(domain, judge_attributes(range)); }
static Handle register_a(Handle domain, const char *name) { return (void)domain, judge(name); }
static Handle register_w(Handle domain, const wchar_t *name) { return (void)domain, judge_wide(name); }
static Handle domain_a(const char *name) { return domain_named(name, name ? strlen(name) : 0); }
static Handle domain_w(const wchar_t *name) { return domain_named(name, name ? wcslen(name) * sizeof *name : 0); }
/* clang-format on */

EXPORTED int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t id)) {
    static const struct {
        int module;
        unsigned place;
        Function *function;
    } OURS[] = {
        {MODULE_CORE, 4, (Function *)start_ex},       {MODULE_CORE, 5, (Function *)start_a},
        {MODULE_CORE, 6, (Function *)start_w},        {MODULE_CORE, 7, (Function *)end},
        {MODULE_CORE, 8, (Function *)push_ex},        {MODULE_CORE, 9, (Function *)push_a},
        {MODULE_CORE, 10, (Function *)push_w},        {MODULE_CORE, 11, (Function *)pop},
        {MODULE_DOMAINS, 2, (Function *)start_in},    {MODULE_DOMAINS, 3, (Function *)end_in},
        {MODULE_DOMAINS, 4, (Function *)push_in},     {MODULE_DOMAINS, 5, (Function *)pop_in},
        {MODULE_DOMAINS, 10, (Function *)register_a}, {MODULE_DOMAINS, 11, (Function *)register_w},
        {MODULE_DOMAINS, 12, (Function *)domain_a},   {MODULE_DOMAINS, 13, (Function *)domain_w},
    };
    const CallbackTable *callbacks = get_table(CALLBACK_TABLE);
    for (size_t i = 0; callbacks && i < sizeof OURS / sizeof *OURS; i++) {
        Function ***table = NULL;
        unsigned count = 0;
        if (callbacks->get_functions(OURS[i].module, &table, &count) && OURS[i].place < count)
            *table[OURS[i].place] = OURS[i].function;
    }
    return callbacks != NULL;
}
