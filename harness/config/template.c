#include "config/template.h"

#include "model/revision.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *text; /* literal text, or a placeholder's name */
    size_t length;
    enum { PIECE_TEXT, PIECE_PLACEHOLDER, PIECE_STRAY_BRACE } kind;
} Piece;

static const char *const folders[] = {[PART_CONFIG_DIR] = "config_dir",
                                      [PART_BUILD_DIR] = "build_dir",
                                      [PART_SOURCE_DIR] = "source_dir"};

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

/* All the values of an axis have the same members, so it is enough to look at the first. */
static LinkedValues members_of(const Axis *axis) {
    const LinkedValues *linked = axis->given.count ? axis->given.items[0].value.linked : NULL;
    return linked ? *linked : (LinkedValues){0};
}

static bool find_in_axis(const Axis *axis, Piece piece, Placeholder *found) {
    found->part = PART_WHOLE;
    if (is_named(piece, axis->name))
        return true;
    for (int side = 0; side < 2 && axis->sides[side]; side++) {
        found->part = side ? PART_Y : PART_X;
        if (is_named(piece, axis->sides[side]))
            return true;
    }
    size_t stem = strlen(axis->name);
    if (piece.length <= stem || piece.text[stem] != '.' ||
        !string_starts_with(piece.text, axis->name))
        return false;
    LinkedValues members = members_of(axis);
    found->part = PART_LINKED;
    LIST_EACH (member, members) {
        found->member = member->name;
        if (is_named((Piece){.text = piece.text + stem + 1, .length = piece.length - stem - 1},
                     member->name))
            return true;
    }
    return false;
}

bool placeholder_find(const Sweep *sweep, const char *name, size_t length, Placeholder *found) {
    Piece piece = {.text = name, .length = length};
    for (found->axis = 0; found->axis < (int)sweep->axes.count; found->axis++)
        if (find_in_axis(&sweep->axes.items[found->axis], piece, found))
            return true;
    for (Part part = PART_CONFIG_DIR; part < COUNT_OF(folders); part++) {
        *found = (Placeholder){.axis = -1, .part = part};
        if (is_named(piece, folders[part]))
            return true;
    }
    return false;
}

Strings placeholder_names(Arena *arena, const Sweep *sweep) {
    Strings names = {0};
    LIST_EACH (axis, sweep->axes) {
        list_push(arena, &names, axis->name);
        for (int side = 0; side < 2 && axis->sides[side]; side++)
            list_push(arena, &names, axis->sides[side]);
        LinkedValues members = members_of(axis);
        LIST_EACH (member, members)
            list_push(arena, &names, arena_printf(arena, "%s.%s", axis->name, member->name));
    }
    return names;
}

Scalar placeholder_value(const Placeholder *placeholder, const Case *sweep_case) {
    const AxisValue *value = sweep_case->values[placeholder->axis];
    if (placeholder->part == PART_WHOLE)
        return (Scalar){value->text, value->number};
    if (placeholder->part != PART_LINKED)
        return (Scalar){NULL, placeholder->part == PART_X ? value->x : value->y};
    if (value->linked)
        LIST_EACH (member, *value->linked)
            if (string_equal(member->name, placeholder->member))
                return member->value;
    /* A stored case can have a value that the config no longer lists. */
    return (Scalar){"", NAN};
}

static bool fail_unknown(const Sweep *sweep, Piece piece, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Strings names = placeholder_names(&arena, sweep);
    for (Part part = PART_CONFIG_DIR; part < COUNT_OF(folders); part++)
        list_push(&arena, &names, folders[part]);
    const char *name = arena_copy(&arena, piece.text, piece.length);
    return error_usage(error, "unknown placeholder {%.80s}%s (write {{ and }} for literal braces)",
                       name, suggestion_for(&arena, name, &names));
}

bool template_check(const Sweep *sweep, const char *template, Mentions *mentions, Error *error) {
    while (*template) {
        Piece piece = next_piece(&template);
        Placeholder found;
        if (piece.kind == PIECE_STRAY_BRACE)
            return error_usage(error,
                               "unmatched %c at \"%.20s\" (write {{ and }} for literal braces)",
                               *piece.text, piece.text);
        if (piece.kind == PIECE_TEXT)
            continue;
        if (!placeholder_find(sweep, piece.text, piece.length, &found))
            return fail_unknown(sweep, piece, error);
        if (found.part == PART_SOURCE_DIR) {
            mentions->source_dir = true;
            found.axis = sweep_revision_axis(sweep);
            if (found.axis < 0)
                return error_usage(
                    error,
                    "{source_dir} needs \"revisions\" or --revisions; to see an earlier run, give "
                    "the same --revisions, or its folder under results/ in place of the config");
        }
        mentions->axes |= found.axis >= 0 ? 1u << found.axis : 0;
        mentions->beyond_x |= found.axis >= 0 && found.part != PART_X ? 1u << found.axis : 0;
        mentions->build_dir = mentions->build_dir || found.part == PART_BUILD_DIR;
    }
    return true;
}

bool template_names_build(const char *template) {
    return strstr(template, "{build_dir}") || strstr(template, "{source_dir}");
}

static void add_scalar(Text *text, Scalar scalar) {
    text_add(text, scalar.text ? scalar.text : number_text(scalar.number).string);
}

void template_expand(Text *text, const char *template, const Scope *scope) {
    while (*template) {
        Piece piece = next_piece(&template);
        Placeholder found;
        if (piece.kind != PIECE_PLACEHOLDER ||
            !placeholder_find(scope->sweep, piece.text, piece.length, &found))
            text_add_bytes(text, piece.text, piece.length);
        else if (found.part == PART_SOURCE_DIR)
            text_printf(text, "%s/" SOURCE_FOLDER, scope->build_dir);
        else if (found.axis < 0)
            text_add(text, found.part == PART_CONFIG_DIR ? scope->config_dir : scope->build_dir);
        else
            add_scalar(text, placeholder_value(&found, scope->sweep_case));
    }
}

const char *template_string(Arena *arena, const char *template, const Scope *scope) {
    Text text = {0};
    template_expand(&text, template, scope);
    return text_finish(&text, arena);
}
