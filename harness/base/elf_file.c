#include "base/elf_file.h"

#include "base/files.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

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
