#include "measure/code_hash.h"

#include "base/elf_file.h"

static const char *name_of(const Elf64_Shdr *section, const Text *names) {
    return section->sh_name < names->length ? names->bytes + section->sh_name : "";
}

/* Once a file is linked, only debuggers read its symbols. */
static bool is_debug(const ElfFile *file, const char *name) {
    return string_matches(name, ".debug_*|.rela.debug_*") ||
           (!file->is_object && string_matches(name, ".symtab|.strtab"));
}

bool hash_code(const char *path, Hash *hash, Error *error) {
    ElfFile file SCOPED(elf_close) = elf_open(path);
    Text names SCOPED(text_release) = {0};
    if (file.names_section < file.sections.count)
        elf_read_section(&file, &file.sections.items[file.names_section], &names);
    bool has_debug = false;
    LIST_EACH (section, file.sections)
        has_debug |= is_debug(&file, name_of(section, &names));
    if (!has_debug)
        return hash_file(path, hash, error);
    *hash = 0;
    LIST_EACH (section, file.sections) {
        /* The build ID is a hash of the debug information too. */
        const char *name = name_of(section, &names);
        if (is_debug(&file, name) || string_equal(name, ".note.gnu.build-id"))
            continue;
        Text bytes SCOPED(text_release) = {0};
        elf_read_section(&file, section, &bytes);
        *hash = hash_bytes(hash_word(*hash, section->sh_size), text_string(&bytes), bytes.length);
    }
    return true;
}
