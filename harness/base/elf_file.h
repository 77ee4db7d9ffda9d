/* The sections of a 64-bit program, library or object. */
#pragma once

#include "base/text.h"

#include <elf.h>

typedef struct {
    int fd;
    LIST(Elf64_Shdr) sections; /* none if it is another kind of file, or cannot be read */
    size_t names_section;      /* the position of the one that has their names; it is not checked */
} ElfFile;

ElfFile elf_open(const char *path);
/* Appends as much of the section as the file holds. */
void elf_read_section(const ElfFile *file, const Elf64_Shdr *section, Text *bytes);
void elf_close(ElfFile *file);
