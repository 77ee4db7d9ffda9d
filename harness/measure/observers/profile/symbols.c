#include "measure/observers/profile/symbols.h"

#include "base/elf_file.h"
#include "base/files.h"
#include "measure/ending.h"

#include <string.h>

enum { MOST_ADDRESSES_A_CALL = 4000, LONGEST_NAME = 200, ADDR2LINE_TIMEOUT_S = 120 };

/* The first time that GNU's addr2line meets a static C++ function that was inlined, it gives the
 * name of the function that holds it. */
enum { TIMES_ASKED = 2 };

/* An address that is being named. */
typedef struct {
    Code *code;
    /* A signal finds a thread at the instruction after the one that held it up, and a call returns
     * to the one after it. So this is the byte before, unless that is in another function. */
    uint32_t address;
    const char *symbol; /* of the function that holds it, or NULL */
} Query;

const Code *symbols_code(Symbols *symbols, const char *module, uint32_t address) {
    Hash key = hash_word(hash_string(0, module), address);
    Code *code = hash_index_get(&symbols->index, key);
    if (!code) {
        code = arena_new(symbols->arena, Code);
        *code = (Code){module, .address = address};
        hash_index_set(&symbols->index, key, code);
        list_push(symbols->arena, &symbols->codes, code);
    }
    return code;
}

/* Gives "ns::f" for "void ns::f<int>(int) const [clone .cold]", and "main" for "main._omp_fn.0". */
static const char *plain_name(Arena *arena, const char *name) {
    Text plain SCOPED(text_release) = {0};
    int depth = 0;
    for (const char *at = name; *at && !string_starts_with(at, " [clone"); at++) {
        bool is_operator = !depth && string_ends_with(text_string(&plain), "operator");
        size_t signs = string_starts_with(at, "()") ? 2 : strspn(at, "<>=-");
        if (is_operator && signs) {
            text_add_bytes(&plain, at, signs);
            at += signs - 1;
        } else if (*at == '(' || (*at == '<' && at > name)) {
            depth++;
        } else if (*at == ')' || *at == '>') {
            depth -= depth > 0;
        } else if (!depth && *at == '.' && at > name) {
            break;
        } else if (!depth && *at == ' ' && *name != '<' && !is_operator &&
                   !string_starts_with(at, " const")) {
            text_truncate(&plain, 0);
        } else if (!depth && *at != '<') {
            text_add_char(&plain, *at);
        }
    }
    if (string_ends_with(text_string(&plain), " const"))
        text_truncate(&plain, plain.length - strlen(" const"));
    const char *start = text_string(&plain);
    return arena_one_line(arena, start + strspn(start, ":"), LONGEST_NAME);
}

static size_t first_at_or_after(const Query *queries, size_t count, uint64_t address) {
    SEARCH_SORTED(at, count, queries[at].code->address < address);
    return at;
}

static void read_symbol_table(Arena *arena, const ElfFile *file, const Elf64_Shdr *table,
                              const Elf64_Shdr *names, Query *queries, size_t count) {
    Text entries SCOPED(text_release) = {0}, strings SCOPED(text_release) = {0};
    elf_read_section(file, table, &entries);
    elf_read_section(file, names, &strings);
    for (size_t i = 0; i < entries.length / sizeof(Elf64_Sym); i++) {
        const Elf64_Sym *symbol = (const Elf64_Sym *)entries.bytes + i;
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_name >= strings.length)
            continue;
        for (Query *query = queries + first_at_or_after(queries, count, symbol->st_value);
             query < queries + count && query->code->address - symbol->st_value < symbol->st_size;
             query++) {
            query->symbol = arena_string(arena, strings.bytes + symbol->st_name);
            query->address = query->code->address - (query->code->address > symbol->st_value);
        }
    }
}

/* addr2line names the nearest symbol even if it has ended, which in a stripped library is some
 * other function's. So the symbols are read here, with their sizes. */
static void find_symbols(Arena *arena, Query *queries, size_t count) {
    const char *path = queries->code->module;
    if (*path != '/')
        return;
    ElfFile file SCOPED(elf_close) = elf_open(path);
    LIST_EACH (section, file.sections)
        if ((section->sh_type == SHT_SYMTAB || section->sh_type == SHT_DYNSYM) &&
            section->sh_link < file.sections.count)
            read_symbol_table(arena, &file, section, &file.sections.items[section->sh_link],
                              queries, count);
}

/* `where` is "FILE:LINE", and may go on with " (discriminator 2)". */
static void add_place(Arena *arena, const Query *query, const char *function, const char *where) {
    const char *colon = strrchr(where, ':');
    SourcePlace place = {.line = colon && *where != '?' ? strtol(colon + 1, NULL, 10) : 0};
    if (place.line > 0)
        place.file = arena_one_line(arena, where, (size_t)(colon - where));
    place.function =
        *function != '?' && (place.file || query->symbol) ? plain_name(arena, function) : "";
    list_push(arena, &query->code->places, place);
}

/* Nor does asking again help with a function that is inlined at the very start of its holder, as
 * the lambda of a std::thread is. That must not pass for the standard library's. */
static void disown_lambdas(const Code *code) {
    const char *holder = code->places.items[code->places.count - 1].function;
    LIST_EACH (place, code->places)
        if (string_starts_with(holder, "_M_") && string_ends_with(place->function, holder))
            place->function = holder;
}

/* Each address is echoed, and followed by two lines for each function that is inlined there. */
static void read_lines(Arena *arena, const char *output, const Query *queries, size_t count) {
    char *rest = arena_string(arena, output);
    size_t seen = 0;
    for (const char *line; (line = strsep(&rest, "\n")) && rest;) {
        if (string_starts_with(line, "0x"))
            seen++;
        else if (seen && seen % TIMES_ASKED == 0 && seen <= TIMES_ASKED * count)
            add_place(arena, &queries[seen / TIMES_ASKED - 1], line, strsep(&rest, "\n"));
    }
}

static void find_lines(Arena *arena, Launcher *launcher, const Query *queries, size_t count) {
    const char *program = path_search(arena, "addr2line", NULL);
    for (size_t most = MOST_ADDRESSES_A_CALL; program && count && most;) {
        size_t asked = MIN(count, most);
        Step step = {.argv = STRINGS(program, "-afiC", "-e", queries->code->module)};
        for (size_t i = 0; i < TIMES_ASKED * asked; i++)
            list_push(arena, &step.argv,
                      arena_printf(arena, "0x%x", queries[i / TIMES_ASKED].address));
        Launch launch = {.step = &step, .folder = "/", .timeout_s = ADDR2LINE_TIMEOUT_S};
        HelperResult result;
        Error ignored; /* An interrupt or a lost launcher stops the next process too. */
        if (!helper_run(launcher, &launch, arena, &result, &ignored) || !result.ok)
            return;
        if (result.output.cut) {
            most = asked / 4;
            continue;
        }
        read_lines(arena, result.output.out, queries, asked);
        queries += asked;
        count -= asked;
    }
}

static int by_module_and_address(const void *a, const void *b) {
    const Code *left = ((const Query *)a)->code, *right = ((const Query *)b)->code;
    int order = strcmp(left->module, right->module);
    return order ? order : (left->address > right->address) - (left->address < right->address);
}

void symbols_find_names(Symbols *symbols, Launcher *launcher, bool (*wants_lines)(const char *)) {
    Arena *arena = symbols->arena;
    size_t count = symbols->codes.count;
    Query *queries = arena_array(arena, count, sizeof *queries);
    for (size_t i = 0; i < count; i++)
        queries[i] =
            (Query){symbols->codes.items[i], .address = symbols->codes.items[i]->address - 1};
    qsort(queries, count, sizeof *queries, by_module_and_address);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const char *module = queries[first].code->module;
        while (end < count && string_equal(queries[end].code->module, module))
            end++;
        find_symbols(arena, queries + first, end - first);
        if (*module == '/' && wants_lines(module))
            find_lines(arena, launcher, queries + first, end - first);
    }
    for (const Query *query = queries; query < queries + count; query++) {
        if (!query->code->places.count)
            add_place(arena, query, query->symbol ? query->symbol : "?", "?");
        disown_lambdas(query->code);
    }
}
