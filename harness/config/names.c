#include "config/names.h"

#include <ctype.h>
#include <string.h>

bool name_is_reserved(const char *name) {
    static const char *const reserved[] = {
        "config_dir",  "build_dir",  "variant",   "variants", "repeats",        "run",
        "round",       "status",     "exit_code", "wall_s",   "e2e_s",          "kernel_s",
        "setup_s",     "h2d_s",      "d2h_s",     "write_s",  "user_s",         "sys_s",
        "max_rss_kib", "checksum",   "flags",     "samples",  "kernel_speedup", "e2e_speedup",
        "efficiency",  "karp_flatt", "verified",  "reason"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        const char *rest = string_starts_with(name, reserved[i]) ? name + strlen(reserved[i]) : "?";
        if (!*rest ||
            (strchr(reserved[i], '_') && (string_equal(rest, "_lo") || string_equal(rest, "_hi"))))
            return true;
    }
    return false;
}

bool name_is_identifier(const char *name) {
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    return length && length <= 64 && !name[length] && !isdigit((unsigned char)name[0]);
}

bool check_identifier(Reader *reader, const cJSON *item, const char *name) {
    return name_is_identifier(name) ||
           reader_fail_at_key(reader, item, "expected a name of at most 64 letters, digits and _");
}

bool check_new_name(Reader *reader, const cJSON *item, const char *name) {
    if (name_is_reserved(name))
        return reader_fail_at_key(reader, item,
                                  "a placeholder or CSV column has this name; choose another");
    return check_identifier(reader, item, name);
}

const char *name_claim(Arena *arena, Strings *claimed, const char *name, const char *prefix) {
    while (strings_contain(claimed, name))
        name = arena_printf(arena, "%s%s", prefix, name);
    list_push(arena, claimed, name);
    return name;
}
