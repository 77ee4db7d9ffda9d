#include "gpu/kernel_totals.h"

#include <dlfcn.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Kernel {
    const char *symbol;
    int64_t launches, ns;
    struct Kernel *next;
} Kernel;

static void *kernels_by_symbol; /* a tree of tsearch's */
static Kernel *all_kernels;

static int by_symbol(const void *a, const void *b) {
    return strcmp(((const Kernel *)a)->symbol, ((const Kernel *)b)->symbol);
}

static Kernel *add_kernel(const char *symbol) {
    size_t size = strlen(symbol) + 1;
    Kernel *kernel = malloc(sizeof *kernel + size);
    if (!kernel)
        return NULL;
    *kernel = (Kernel){.symbol = memcpy(kernel + 1, symbol, size), .next = all_kernels};
    all_kernels = kernel;
    return tsearch(kernel, &kernels_by_symbol, by_symbol) ? kernel : NULL;
}

bool kernel_totals_add(const char *symbol, int64_t ns) {
    Kernel **known = tfind(&(Kernel){.symbol = symbol}, &kernels_by_symbol, by_symbol);
    Kernel *kernel = known ? *known : add_kernel(symbol);
    if (!kernel)
        return false;
    kernel->launches++;
    kernel->ns += ns;
    return true;
}

void kernel_totals_clear(void) {
    tdestroy(kernels_by_symbol, free);
    kernels_by_symbol = all_kernels = NULL;
}

/* Turns "void scale<float>(float*, int)" into "scale<float>". */
static const char *without_types(char *declaration) {
    size_t end = strlen(declaration);
    for (int open = 0; end > 0 && (open > 0 || declaration[end - 1] == ')');) {
        char last = declaration[--end];
        open += (last == ')') - (last == '(');
    }
    declaration[end] = '\0';
    return strncmp(declaration, "void ", 5) == 0 ? declaration + 5 : declaration;
}

typedef char *Demangler(const char *symbol, char *buffer, size_t *size, int *status);

static void write_name(char name[GPU_NAME_SIZE], const char *symbol, Demangler *demangle) {
    /* The demangler would read a C kernel called "f" as the type float. */
    char *declaration =
        demangle && strncmp(symbol, "_Z", 2) == 0 ? demangle(symbol, NULL, NULL, NULL) : NULL;
    snprintf(name, GPU_NAME_SIZE, "%s", declaration ? without_types(declaration) : symbol);
    free(declaration);
}

/* Takes the kernel off the list. */
static const Kernel *take_longest(void) {
    Kernel **longest = &all_kernels;
    for (Kernel **link = &all_kernels; *link; link = &(*link)->next)
        if ((*link)->ns > (*longest)->ns)
            longest = link;
    Kernel *kernel = *longest;
    *longest = kernel->next;
    return kernel;
}

void kernel_totals_list_top(GpuKernelTotal top[GPU_TOP_KERNELS]) {
    void *library = all_kernels ? dlopen("libstdc++.so.6", RTLD_LAZY) : NULL;
    Demangler *demangle = library ? (Demangler *)dlsym(library, "__cxa_demangle") : NULL;
    for (int i = 0; i < GPU_TOP_KERNELS && all_kernels; i++) {
        const Kernel *kernel = take_longest();
        top[i].launches = kernel->launches;
        top[i].ns = kernel->ns;
        write_name(top[i].name, kernel->symbol, demangle);
    }
}
