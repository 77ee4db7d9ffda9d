#include "config/template.h"

#include <string.h>

typedef enum { PART_WHOLE, PART_X, PART_Y, PART_CONFIG_DIR, PART_BUILD_DIR } Part;

typedef struct {
    const char *text; /* literal text, or a placeholder's name */
    size_t length;
    enum { PIECE_TEXT, PIECE_PLACEHOLDER, PIECE_STRAY_BRACE } kind;
} Piece;

static Piece next_piece(const char **cursor) {
    const char *at = *cursor;
    size_t plain = strcspn(at, "{}");
    if (plain) {
        *cursor += plain;
        return (Piece){at, plain, PIECE_TEXT};
    }
    if (at[1] == at[0]) {
        *cursor += 2;
        return (Piece){at, 1, PIECE_TEXT};
    }
    size_t name = strcspn(at + 1, "{}\n");
    if (at[0] == '}' || at[1 + name] != '}') {
        *cursor += 1;
        return (Piece){at, 1, PIECE_STRAY_BRACE};
    }
    *cursor += name + 2;
    return (Piece){at + 1, name, PIECE_PLACEHOLDER};
}

static bool is_named(Piece piece, const char *name) {
    return strncmp(piece.text, name, piece.length) == 0 && !name[piece.length];
}

/* `axis` is -1 for the folders. */
static bool look_up(const Sweep *sweep, Piece piece, int *axis, Part *part) {
    *part = PART_WHOLE;
    for (*axis = 0; *axis < (int)sweep->axes.count; ++*axis)
        if (is_named(piece, sweep->axes.items[*axis].name))
            return true;
    for (*axis = 0; *axis < (int)sweep->axes.count; ++*axis)
        for (int side = 0; side < 2; side++) {
            const char *name = sweep->axes.items[*axis].sides[side];
            *part = side ? PART_Y : PART_X;
            if (name && is_named(piece, name))
                return true;
        }
    *axis = -1;
    *part = is_named(piece, "config_dir") ? PART_CONFIG_DIR : PART_BUILD_DIR;
    return *part == PART_CONFIG_DIR || is_named(piece, "build_dir");
}

static void describe_unknown(const Sweep *sweep, Piece piece, Error *error) {
    Arena arena = {0};
    Strings names = {0};
    Text help = {0};
    LIST_EACH (axis, sweep->axes)
        list_push(&arena, &names, axis->name);
    LIST_EACH (axis, sweep->axes)
        for (int side = 0; side < 2 && axis->sides[side]; side++)
            list_push(&arena, &names, axis->sides[side]);
    list_push(&arena, &names, "config_dir");
    list_push(&arena, &names, "build_dir");
    const char *name = arena_copy(&arena, piece.text, piece.length);
    text_add_suggestion(&help, name, &names);
    error_format(error, ERROR_USAGE,
                 "unknown placeholder {%.80s}%s (write {{ and }} for literal braces)", name,
                 text_finish(&help, &arena));
    arena_release(&arena);
}

bool template_check(const Sweep *sweep, const char *template, Mentions *mentions, Error *error) {
    while (*template) {
        Piece piece = next_piece(&template);
        int axis;
        Part part;
        if (piece.kind == PIECE_STRAY_BRACE)
            return error_usage(error,
                               "unmatched %c at \"%.20s\" (write {{ and }} for literal braces)",
                               *piece.text, piece.text);
        if (piece.kind == PIECE_TEXT)
            continue;
        if (!look_up(sweep, piece, &axis, &part)) {
            describe_unknown(sweep, piece, error);
            return false;
        }
        mentions->axes |= axis >= 0 ? 1u << axis : 0;
        mentions->build_dir = mentions->build_dir || part == PART_BUILD_DIR;
    }
    return true;
}

void template_expand(Text *text, const char *template, const Scope *scope) {
    while (*template) {
        Piece piece = next_piece(&template);
        int axis;
        Part part;
        if (piece.kind != PIECE_PLACEHOLDER || !look_up(scope->sweep, piece, &axis, &part))
            text_add_bytes(text, piece.text, piece.length);
        else if (axis < 0)
            text_add(text, part == PART_CONFIG_DIR ? scope->config_dir : scope->build_dir);
        else if (part == PART_WHOLE)
            text_add(text, scope->sweep_case->values[axis]->text);
        else
            text_printf(text, "%d",
                        part == PART_X ? scope->sweep_case->values[axis]->x
                                       : scope->sweep_case->values[axis]->y);
    }
}

const char *template_string(Arena *arena, const char *template, const Scope *scope) {
    Text text = {0};
    template_expand(&text, template, scope);
    return text_finish(&text, arena);
}
