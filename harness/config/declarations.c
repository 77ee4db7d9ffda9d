/* Declared axes: those with a type, a role and a key at the top level of the config.
 *
 * Declarations come from three places, and a later one replaces an earlier one of the same name:
 * the standard ones, the "declared_axes" of the workload's catalogues, and those of the config.
 * The config is left with all of them, so that its stored form needs no catalogue. */
#include "config/parts.h"

#include <limits.h>
#include <string.h>

/* Any program of the user's can mention these, whatever the workload. Records from before configs
 * carried their declarations are read with them too, so none of them may change its meaning. */
static const char standard_axes[] =
    "{\"resolution\": {\"key\": \"resolutions\", \"type\": \"pair\", \"role\": \"size\","
    "   \"sides\": [\"width\", \"height\"], \"square\": true,"
    "   \"label\": \"Resolution (pixels)\", \"quantity\": \"pixels\"},"
    " \"iterations\": {\"type\": \"count\", \"label\": \"Iterations\"},"
    " \"region\": {\"key\": \"regions\", \"type\": \"box\", \"label\": \"Region\","
    "   \"quiet\": true},"
    " \"size\": {\"key\": \"sizes\", \"type\": \"count\", \"role\": \"size\","
    "   \"most\": 9007199254740992, \"label\": \"Size (elements)\"},"
    " \"threads\": {\"tuning\": true, \"type\": \"count\", \"role\": \"threads\","
    "   \"most\": 65536, \"label\": \"Threads\"},"
    " \"schedule\": {\"key\": \"schedules\", \"tuning\": true, \"type\": \"choice\","
    "   \"choices\": [\"static\", \"dynamic\", \"guided\"], \"chunked\": true,"
    "   \"label\": \"Schedule\"},"
    " \"block_size\": {\"key\": \"block_sizes\", \"tuning\": true, \"type\": \"pair\","
    "   \"sides\": [\"block_x\", \"block_y\"], \"label\": \"Block size (threads)\"},"
    " \"grid_size\": {\"key\": \"grid_sizes\", \"tuning\": true, \"type\": \"pair\","
    "   \"sides\": [\"grid_x\", \"grid_y\"], \"label\": \"Grid size (blocks)\"}}";

static bool read_type(Reader *reader, cJSON *item, void *field) {
    static const char *const types[] = {[AXIS_ANY] = "any",
                                        [AXIS_COUNT] = "count",
                                        [AXIS_NUMBER] = "number",
                                        [AXIS_PAIR] = "pair",
                                        [AXIS_CHOICE] = "choice",
                                        [AXIS_BOX] = "box",
                                        NULL};
    return read_choice(reader, item, types, field);
}

static bool read_role(Reader *reader, cJSON *item, void *field) {
    static const char *const roles[] = {[AXIS_PLAIN] = "none",
                                        [AXIS_IS_SIZE] = "size",
                                        [AXIS_IS_WORKERS] = "workers",
                                        [AXIS_IS_THREADS] = "threads",
                                        NULL};
    return read_choice(reader, item, roles, field);
}

static bool read_most(Reader *reader, cJSON *item, void *field) {
    double *most = field;
    return (scalar_number(item, most) && *most >= 1 && *most <= 0x1p53) ||
           reader_expected(reader, item, "a number from 1 to 2^53");
}

static bool read_sides(Reader *reader, cJSON *item, void *field) {
    const char **sides = field;
    if (!cJSON_IsArray(item) || cJSON_GetArraySize(item) != 2)
        return reader_expected(reader, item, "two names such as [\"rows\", \"columns\"]");
    return read_text(reader, item->child, &sides[0]) &&
           read_text(reader, item->child->next, &sides[1]);
}

static const Setting declaration_table[] = {
    {"key", read_text, offsetof(Axis, key)},
    {"type", read_type, offsetof(Axis, type)},
    {"role", read_role, offsetof(Axis, role)},
    {"tuning", read_flag, offsetof(Axis, tuning)},
    {"label", read_text, offsetof(Axis, label)},
    {"quantity", read_text, offsetof(Axis, quantity)},
    {"quiet", read_flag, offsetof(Axis, quiet)},
    {"most", read_most, offsetof(Axis, most)},
    {"sides", read_sides, offsetof(Axis, sides)},
    {"square", read_flag, offsetof(Axis, square)},
    {"choices", read_texts, offsetof(Axis, choices)},
    {"chunked", read_flag, offsetof(Axis, chunked)},
    {0},
};

/* What is wrong with the way in which the declaration's keys go together, or NULL. */
static const char *contradiction(const Axis *axis) {
    bool counts_workers = axis->role == AXIS_IS_WORKERS || axis->role == AXIS_IS_THREADS;
    if ((axis->type == AXIS_CHOICE) != (axis->choices.count > 0))
        return "the type \"choice\" and \"choices\" go together";
    if (axis->type != AXIS_PAIR && (axis->sides[0] || axis->square))
        return "\"sides\" and \"square\" are for the type \"pair\"";
    if (axis->type == AXIS_PAIR && axis->most > INT_MAX)
        return "the sides of a pair can be at most 2147483647";
    if (axis->role == AXIS_IS_SIZE &&
        (axis->tuning || (axis->type != AXIS_COUNT && axis->type != AXIS_PAIR)))
        return "the role \"size\" is for a problem axis of the type \"count\" or \"pair\"";
    if (counts_workers && (!axis->tuning || axis->type != AXIS_COUNT))
        return "an axis that counts workers needs \"tuning\": true and the type \"count\"";
    if ((axis->role == AXIS_IS_THREADS) != string_equal(axis->name, "threads"))
        return "the axis \"threads\", and no other, has the role \"threads\"";
    return NULL;
}

static bool check_names(Reader *reader, const cJSON *item, const Axis *axis) {
    const char *names[] = {axis->name, axis->key, axis->sides[0], axis->sides[1]};
    for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++) {
        if (!check_new_name(reader, item, names[i]))
            return false;
        LIST_EACH (other, reader->sweep->axes)
            if (axis_has_name(other, names[i]))
                return reader_fail_at_key(reader, item, "the axis \"%s\" has the name \"%s\" too",
                                          other->name, names[i]);
    }
    return true;
}

static bool read_declaration(Reader *reader, cJSON *item) {
    Sweep *sweep = reader->sweep;
    Axis axis = {.name = arena_string(&sweep->arena, item->string), .declared = true};
    axis.key = axis.name;
    if (!settings_read(reader, item, declaration_table, &axis))
        return false;
    if (!axis.most)
        axis.most = axis.type == AXIS_COUNT || axis.type == AXIS_PAIR ? INT_MAX : 0x1p53;
    if (contradiction(&axis))
        return reader_fail_at_key(reader, item, "%s", contradiction(&axis));
    return check_names(reader, item, &axis) && axes_append(reader, item, &axis);
}

/* A replacement stays where it was, so the order of the columns does not depend on its source. */
static bool merge(Reader *reader, cJSON *merged, const cJSON *owner) {
    const cJSON *declarations = json_member(owner, "declared_axes");
    if (declarations && !cJSON_IsObject(declarations))
        return reader_expected(reader, declarations,
                               "an object such as {\"steps\": {\"type\": \"count\"}}");
    for (const cJSON *item = declarations ? declarations->child : NULL; item; item = item->next)
        json_put(merged, item->string, reader_copy(reader, item));
    return true;
}

bool declarations_read(Reader *reader, cJSON *config) {
    cJSON *merged =
        document_parse(reader, "the standard axes", standard_axes, strlen(standard_axes));
    bool ok = true;
    LIST_EACH (catalogue, reader->of_workload)
        ok = ok && merge(reader, merged, *catalogue);
    ok = ok && merge(reader, merged, config);
    json_put(config, "declared_axes", merged);
    for (cJSON *item = merged->child; item && ok; item = item->next)
        ok = read_declaration(reader, item);
    return ok;
}
