/* Points the calls that a program and its libraries make of MPI at the stand-ins of calls.h.
 *
 * A preloaded library that defined MPI's names would change programs that ask whether a name
 * exists: one without MPI would find MPI_Init, and mpi4py would find functions that its MPI lacks.
 * So this one defines none. It rewrites the table in which each loaded object keeps the addresses
 * of the functions that it imports. That reaches Fortran too, whose bindings are a library that
 * imports the C functions. */
#include "mpi/calls.h"

#include "tracer_file.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* The relocations that put a function's address in that table. */
#if defined(__x86_64__)
#define FILLS_SLOT(type) ((type) == R_X86_64_JUMP_SLOT || (type) == R_X86_64_GLOB_DAT)
#elif defined(__aarch64__)
#define FILLS_SLOT(type) ((type) == R_AARCH64_JUMP_SLOT || (type) == R_AARCH64_GLOB_DAT)
#else
#define FILLS_SLOT(type) false
#endif

/* NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as integers. */

typedef struct dl_phdr_info Object;

static const ElfW(Phdr) * segment_at(const Object *object, uintptr_t address, ElfW(Word) type) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == type &&
            address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return segment;
    }
    return NULL;
}

/* A value of the object's dynamic section, or 0. */
static uintptr_t dynamic_value(const Object *object, ElfW(Sxword) tag) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type != PT_DYNAMIC)
            continue;
        const ElfW(Dyn) *entry = (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
        for (; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == tag)
                return entry->d_un.d_val;
    }
    return 0;
}

/* The loader has made these addresses absolute, unless the section is read-only. */
static const void *dynamic_table(const Object *object, ElfW(Sxword) tag) {
    uintptr_t address = dynamic_value(object, tag);
    return (void *)(address && address < object->dlpi_addr ? object->dlpi_addr + address : address);
}

/* Finds what the loader would bind at the first call. A program that takes a function's address
 * may export its own stub under that name, and then the search must start behind the program. */
static void *look_up(const Object *object, const ElfW(Sym) * symbol, const char *name) {
    void *real = dlsym(symbol->st_value ? RTLD_NEXT : RTLD_DEFAULT, name);
    void *handle = real ? NULL : dlopen(object->dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
    if (handle) {
        real = dlsym(handle, name);
        dlclose(handle);
    }
    dlerror();
    return real;
}

/* The loader has made the whole pages of the RELRO segment read-only. */
static void write_slot(const Object *object, void **slot, void *value) {
    uintptr_t size = (uintptr_t)getpagesize(), page = (uintptr_t)slot / size * size;
    bool is_read_only = segment_at(object, page + size - 1, PT_GNU_RELRO);
    if (is_read_only && mprotect((void *)page, size, PROT_READ | PROT_WRITE) != 0)
        return;
    *slot = value;
    if (is_read_only)
        mprotect((void *)page, size, PROT_READ);
}

static void redirect(const Object *object, ElfW(Sxword) table_tag, ElfW(Sxword) size_tag) {
    const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    const ElfW(Rela) *relocations = dynamic_table(object, table_tag);
    size_t count = relocations ? dynamic_value(object, size_tag) / sizeof *relocations : 0;
    for (size_t i = 0; i < count; i++) {
        if (!FILLS_SLOT(ELF64_R_TYPE(relocations[i].r_info)))
            continue;
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        const char *name = names + symbol->st_name;
        if (symbol->st_shndx != SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT ||
            !call_is_timed(name))
            continue;
        void **slot = (void **)(object->dlpi_addr + relocations[i].r_offset);
        bool is_unbound = table_tag == DT_JMPREL && segment_at(object, (uintptr_t)*slot, PT_LOAD);
        void *real = is_unbound ? look_up(object, symbol, name) : *slot;
        void *stand_in = real ? call_stand_in(name, real) : NULL;
        if (stand_in)
            write_slot(object, slot, stand_in);
    }
}

/* NOLINTEND(performance-no-int-to-ptr) */

typedef struct {
    Object *items;
    size_t count, capacity;
} Objects;

static unsigned long long loads_seen;

/* The objects are only listed here, since the loader must not be called during its own walk. */
static int list_object(Object *object, size_t size, void *state) {
    (void)size;
    Objects *objects = state;
    if (object->dlpi_adds == loads_seen)
        return 1;
    if (objects->count == objects->capacity) {
        objects->capacity = 2 * objects->capacity + 64;
        Object *items = realloc(objects->items, objects->capacity * sizeof *items);
        if (!items) {
            objects->count = 0;
            return 1;
        }
        objects->items = items;
    }
    objects->items[objects->count++] = *object;
    return 0;
}

/* Those that were loaded since the last call are at the end of the list. */
static void redirect_new_objects(void) {
    int programs_errno = errno;
    Objects objects = {0};
    dl_iterate_phdr(list_object, &objects);
    if (objects.count) {
        size_t new = objects.items->dlpi_adds - loads_seen;
        loads_seen = objects.items->dlpi_adds;
        for (size_t i = new < objects.count ? objects.count - new : 0; i < objects.count; i++) {
            redirect(&objects.items[i], DT_JMPREL, DT_PLTRELSZ);
            redirect(&objects.items[i], DT_RELA, DT_RELASZ);
        }
    }
    free(objects.items);
    errno = programs_errno;
}

__attribute__((constructor)) static void start(void) {
    redirect_new_objects();
}

/* The start-up code of every library calls this, gprof's hook, if it exists. That is how libraries
 * are met that come later, as Python's extensions do: all that came with them are relocated by
 * then, none has run, and the loader's lock is held. */
EXPORTED void __gmon_start__(void); /* NOLINT(bugprone-reserved-identifier) */
void __gmon_start__(void) {         /* NOLINT(bugprone-reserved-identifier) */
    if (loads_seen)
        redirect_new_objects();
}
