#include "profile/modules.h"

#include "tracer_file.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_MODULES = 512, MOST_YIELDS = 2000, GUESSES_PER_SEARCH = 256 };

static const char VDSO[] = "[vdso]";

/* Only modules in which a thread has been seen are here. */
static Module modules[MOST_MODULES];
static atomic_size_t module_count;
static atomic_uint guesses_to_ignore;

/* Whoever sets this flag may add a module, and use the buffers. They are not on the stack, since a
 * handler's can be small. */
static atomic_flag searching = ATOMIC_FLAG_INIT;
static char chunk[4096], line[PATH_MAX + 128], paths[MOST_MODULES * 128];
static size_t path_bytes;

typedef struct {
    uintptr_t start, end, offset;
    const char *path;
} Mapping;

/* A line is "START-END rwxp OFFSET DEVICE INODE PATH". */
static bool line_holds(uintptr_t code, Mapping *mapping) {
    char *rest = line;
    mapping->start = strtoul(rest, &rest, 16);
    mapping->end = *rest ? strtoul(rest + 1, &rest, 16) : 0;
    if (code < mapping->start || code >= mapping->end || strlen(rest) < 6 || rest[3] != 'x')
        return false;
    mapping->offset = strtoul(rest + 5, &rest, 16);
    /* gVisor gives the kernel's own library no name. */
    mapping->path =
        mapping->start == getauxval(AT_SYSINFO_EHDR) ? VDSO : rest + strcspn(rest, "/[");
    return true;
}

static bool find_mapping(uintptr_t code, Mapping *mapping) {
    int fd = open("/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
    if (fd < 0 && (fd = open("/proc/self/maps", O_RDONLY | O_CLOEXEC)) < 0)
        return false;
    bool found = false;
    size_t length = 0;
    for (ssize_t got; !found && (got = read(fd, chunk, sizeof chunk)) > 0;) {
        for (ssize_t i = 0; !found && i < got; i++) {
            if (chunk[i] == '\n') {
                line[length] = '\0';
                length = 0;
                found = line_holds(code, mapping);
            } else if (length + 1 < sizeof line) {
                line[length++] = chunk[i];
            }
        }
    }
    close(fd);
    return found;
}

static Bytes map_image(const Mapping *mapping) {
    if (mapping->path == VDSO) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        return (Bytes){(const uint8_t *)mapping->start, (const uint8_t *)mapping->end};
    struct stat status;
    bool is_file = stat(mapping->path, &status) == 0 && S_ISREG(status.st_mode);
    int fd = is_file ? open(mapping->path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return (Bytes){0};
    const uint8_t *image = tracer_map((size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd);
    close(fd);
    return image ? (Bytes){image, image + status.st_size} : (Bytes){0};
}

/* The image's segment with this number, or NULL after the last. */
static const ElfW(Phdr) * segment_of(Bytes image, size_t number) {
    const ElfW(Ehdr) *header = (const void *)image.at;
    size_t size = (size_t)(image.end - image.at);
    if (size < sizeof *header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        number >= header->e_phnum || header->e_phoff > size ||
        (size - header->e_phoff) / sizeof(ElfW(Phdr)) <= number)
        return NULL;
    return (const ElfW(Phdr) *)(image.at + header->e_phoff) + number;
}

Bytes module_bytes(const Module *module, uintptr_t address) {
    size_t size = (size_t)(module->image.end - module->image.at);
    const ElfW(Phdr) * segment;
    for (size_t i = 0; (segment = segment_of(module->image, i)); i++) {
        if (segment->p_type != PT_LOAD || address - segment->p_vaddr >= segment->p_filesz ||
            segment->p_offset > size || segment->p_filesz > size - segment->p_offset)
            continue;
        const uint8_t *first = module->image.at + segment->p_offset;
        return (Bytes){first + (address - segment->p_vaddr), first + segment->p_filesz};
    }
    return (Bytes){0};
}

/* A module that was forgotten is most often still where it was. */
static Module *module_for(const Mapping *mapping, uintptr_t code) {
    for (Module *old = modules; old < modules + module_count; old++)
        if (old->start == mapping->start && old->end == mapping->end &&
            strcmp(old->path, mapping->path) == 0)
            return old;
    size_t bytes = strlen(mapping->path) + 1;
    if (module_count == MOST_MODULES || bytes > sizeof paths - path_bytes)
        return NULL;
    Module *module = &modules[module_count];
    *module = (Module){.start = mapping->start,
                       .end = mapping->end,
                       .bias = mapping->start,
                       .path = memcpy(paths + path_bytes, mapping->path, bytes),
                       .image = map_image(mapping)};
    path_bytes += bytes;
    uintptr_t offset = code - mapping->start + mapping->offset;
    const ElfW(Phdr) * segment;
    for (size_t i = 0; (segment = segment_of(module->image, i)); i++) {
        if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz)
            module->bias = code - (offset - segment->p_offset + segment->p_vaddr);
        if (segment->p_type == PT_GNU_EH_FRAME)
            module->unwind_index = segment->p_vaddr;
    }
    module_count++;
    return module;
}

static const Module *known_module(uintptr_t code) {
    for (const Module *module = modules, *end = modules + module_count; module < end; module++)
        if (module->is_loaded && code >= module->start && code < module->end)
            return module;
    return NULL;
}

static const Module *search_for(uintptr_t code) {
    Mapping mapping = {.path = ""};
    Module *module = find_mapping(code, &mapping) ? module_for(&mapping, code) : NULL;
    if (module)
        module->is_loaded = true;
    else
        guesses_to_ignore = GUESSES_PER_SEARCH;
    return module;
}

const Module *module_holding(uintptr_t code, bool is_guess) {
    const Module *known = known_module(code);
    if (known)
        return known;
    unsigned ignored = guesses_to_ignore;
    if (is_guess && ignored) {
        guesses_to_ignore = ignored - 1;
        return NULL;
    }
    /* A team's threads come to a new module in the same tick. The wait is bounded, since the thread
     * that searches may have been stopped. */
    for (int yields = 0; atomic_flag_test_and_set(&searching); yields++) {
        if ((known = known_module(code)) || yields == MOST_YIELDS)
            return known;
        sched_yield();
    }
    known = known_module(code);
    known = known ? known : search_for(code);
    atomic_flag_clear(&searching);
    return known;
}

void modules_forget(void) {
    for (size_t i = 0; i < module_count; i++)
        modules[i].is_loaded = false;
}

void modules_after_fork(void) {
    atomic_flag_clear(&searching);
}
