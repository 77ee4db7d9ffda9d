/* Compiled files, and the sections of a 64-bit program, library or object. */
#pragma once

#include "base/text.h"

#include <elf.h>

/* A program, an object file, a library or a compiled header or module, or a link to one. */
bool file_is_compiled(const char *path);

typedef struct {
    int fd;
    bool is_object;            /* it has yet to be linked */
    LIST(Elf64_Shdr) sections; /* none if it is another kind of file, or cannot be read */
    size_t names_section;      /* the position of the one that has their names; it is not checked */
} ElfFile;

ElfFile elf_open(const char *path);
/* Appends as much of the section as the file holds. */
void elf_read_section(const ElfFile *file, const Elf64_Shdr *section, Text *bytes);
void elf_close(ElfFile *file);
