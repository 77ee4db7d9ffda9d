/* Reads the keys that hold expressions: "derive" and "where". */
#include "config/parts.h"

#include "config/expression.h"

enum { MAX_CONDITIONS = 100 };

/* Checks the expression, and sets the axes that it names. */
static bool read_formula(Reader *reader, cJSON *item, bool is_derived, Formula *formula,
                         uint32_t *axes) {
    formula->text = scalar_text(reader, item);
    if (!formula->text)
        return reader_expected(reader, item, "an expression in quotes, such as \"n / threads\"");
    formula->place = reader_place_text(reader, item);
    Expression *expression = expression_compile(reader->sweep, formula->text, reader->error);
    if (!expression)
        return reader_fail(reader, item, "%s", reader->error->message);
    *axes = expression_axes(expression);
    bool varies = is_derived && expression_names_variant(expression);
    expression_free(expression);
    return !varies || reader_fail(reader, item, "a derived value is the same for every variant");
}

static bool any_variant_uses(const Sweep *sweep, uint32_t axes) {
    LIST_EACH (variant, sweep->variants)
        if (((*variant)->axes & axes) == axes)
            return true;
    return false;
}

bool conditions_read(Reader *reader, cJSON *item, Formulas *conditions) {
    if (cJSON_GetArraySize(item) > MAX_CONDITIONS)
        return reader_fail(reader, item, "too many conditions: the limit is %d", MAX_CONDITIONS);
    EACH_OF_ONE_OR_MANY (member, item) {
        Formula formula;
        uint32_t named;
        if (!read_formula(reader, member, false, &formula, &named))
            return false;
        if (any_variant_uses(reader->sweep, named))
            list_push(&reader->sweep->arena, conditions, formula);
        else
            reader_warn(reader, member, "no variant uses all of its axes, so it has no effect");
    }
    return true;
}

/* Sets the swept axes that a derived axis depends on, directly or through other derived ones. */
static void trace_sources(Sweep *sweep, size_t position, uint32_t named) {
    Axis *axis = &sweep->axes.items[position];
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *source = &sweep->axes.items[i];
        if (set_has(named, i)) {
            axis->derived_from |= source->formula.text ? source->derived_from : 1u << i;
            axis->tuning = axis->tuning || source->tuning;
        }
    }
    if (!axis->derived_from)
        axis->derived_from = 1u << position;
}

/* Sorts the axes so that each derived one comes after those that it names. */
static bool order_by_dependence(Reader *reader, const cJSON *derive, size_t first,
                                const uint32_t *named) {
    Sweep *sweep = reader->sweep;
    int positions[MAX_AXES];
    uint32_t placed = 0;
    for (size_t count = 0; count < sweep->axes.count; count++) {
        size_t next = 0;
        while (next < sweep->axes.count && (set_has(placed, next) || named[next] & ~placed))
            next++;
        if (next == sweep->axes.count)
            return reader_fail(reader,
                               json_member(derive, sweep->axes.items[__builtin_ctz(~placed)].name),
                               "this rests on derived values that go round in a circle");
        if (next >= first)
            trace_sources(sweep, next, named[next]);
        positions[count] = (int)next;
        placed |= 1u << next;
    }
    sweep_arrange_axes(sweep, positions, sweep->axes.count);
    return true;
}

bool derived_axes_read(Reader *reader, const cJSON *config) {
    Sweep *sweep = reader->sweep;
    const cJSON *derive = json_member(config, "derive");
    if (!derive)
        return true;
    if (!cJSON_IsObject(derive))
        return reader_expected(reader, derive, "an object such as {\"cpus\": \"ranks * threads\"}");
    for (const cJSON *item = derive->child; item; item = item->next)
        if (!axes_add_own(reader, config, item, (Axis){.formula.text = ""}))
            return false;
    size_t first = sweep->axes.count - (size_t)cJSON_GetArraySize(derive), position = first;
    uint32_t axes_named[MAX_AXES] = {0};
    for (cJSON *item = derive->child; item; item = item->next, position++)
        if (!read_formula(reader, item, true, &sweep->axes.items[position].formula,
                          &axes_named[position]))
            return false;
    return order_by_dependence(reader, derive, first, axes_named);
}

uint32_t axes_with_derived(const Sweep *sweep, uint32_t axes) {
    for (size_t i = 0; i < sweep->axes.count; i++)
        if (set_has(axes, i))
            axes |= sweep->axes.items[i].derived_from;
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        if (axis->derived_from && !(axis->derived_from & ~axes & ~(1u << i)))
            axes |= 1u << i;
    }
    return axes;
}

/* A derived axis comes after those that it names, so one pass backwards finds them all. */
uint32_t axes_with_sources_beyond_x(const Sweep *sweep, uint32_t axes) {
    for (size_t i = sweep->axes.count; i-- > 0;) {
        const char *formula = sweep->axes.items[i].formula.text;
        Error ignored;
        Expression *expression =
            set_has(axes, i) && formula ? expression_compile(sweep, formula, &ignored) : NULL;
        axes |= expression ? expression_axes_beyond_x(expression) : 0;
        expression_free(expression);
    }
    return axes;
}
