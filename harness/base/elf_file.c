#include "base/elf_file.h"

#include "base/files.h"

#include <ar.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool file_is_compiled(const char *path) {
    /* The last is what clang's objects begin with under -flto. */
    return file_begins_like(path, ELFMAG "*|" ARMAG "|!<thin>\n|BC\xc0\xde*");
}

ElfFile elf_open(const char *path) {
    ElfFile file = {.fd = path_is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1};
    Elf64_Ehdr header;
    if (file.fd < 0 || !fd_read_all(file.fd, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64)
        return file;
    Text table SCOPED(text_release) = {0};
    fd_read_part(file.fd, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr), &table);
    for (size_t i = 0; i < table.length / sizeof(Elf64_Shdr); i++)
        list_push(NULL, &file.sections, ((const Elf64_Shdr *)table.bytes)[i]);
    file.is_object = header.e_type == ET_REL;
    file.names_section = header.e_shstrndx;
    return file;
}

void elf_read_section(const ElfFile *file, const Elf64_Shdr *section, Text *bytes) {
    if (section->sh_type != SHT_NOBITS)
        fd_read_part(file->fd, section->sh_offset, section->sh_size, bytes);
}

void elf_close(ElfFile *file) {
    if (file->fd >= 0)
        close(file->fd);
    free(file->sections.items);
}
