#include "measure/code_hash.h"

#include "base/files.h"

#include <elf.h>
#include <string.h>

static bool holds(const Text *file, uint64_t offset, uint64_t size) {
    return offset <= file->length && size <= file->length - offset;
}

static bool read_section(const Text *file, const Elf64_Ehdr *header, size_t index,
                         Elf64_Shdr *section) {
    if (index >= header->e_shnum ||
        !holds(file, header->e_shoff, header->e_shnum * sizeof *section))
        return false;
    memcpy(section, file->bytes + header->e_shoff + index * sizeof *section, sizeof *section);
    if (section->sh_type == SHT_NOBITS)
        section->sh_offset = 0;
    return section->sh_type == SHT_NOBITS || holds(file, section->sh_offset, section->sh_size);
}

/* False if the file is malformed or has no debug information. The build ID is a hash of that too.
 */
static bool hash_sections(const Text *file, Hash *hash) {
    Elf64_Ehdr header;
    Elf64_Shdr names, section;
    if (!holds(file, 0, sizeof header))
        return false;
    memcpy(&header, file->bytes, sizeof header);
    if (!read_section(file, &header, header.e_shstrndx, &names))
        return false;
    bool has_debug = false;
    *hash = 0;
    for (size_t i = 0; i < header.e_shnum; i++) {
        if (!read_section(file, &header, i, &section) ||
            !holds(file, names.sh_offset + section.sh_name, 1))
            return false;
        const char *name = text_string(file) + names.sh_offset + section.sh_name;
        if (string_matches(name, ".debug_*|.rela.debug_*"))
            has_debug = true;
        else if (section.sh_type == SHT_NOBITS)
            *hash = hash_word(*hash, section.sh_size);
        else if (!string_equal(name, ".note.gnu.build-id"))
            *hash = hash_bytes(*hash, file->bytes + section.sh_offset, section.sh_size);
    }
    return has_debug;
}

bool hash_code(const char *path, Hash *hash, Error *error) {
    Text file SCOPED(text_release) = {0};
    /* The byte after the magic number says that the file has 64 bits. */
    return (file_begins_like(path, ELFMAG "\2*") && file_read(path, INT32_MAX, &file, error) &&
            hash_sections(&file, hash)) ||
           hash_file(path, hash, error);
}
