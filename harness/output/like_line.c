#include "output/like_line.h"

#include "base/text.h"
#include "model/unit.h"
#include "output/numeral.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *end;
    char unit[64]; /* without its scale; or "" */
} Quantity;

/* Forms such as 4,200.5 may be two columns, and are then left as two numbers. */
static bool scan_numeral(const char *at, Numeral *numeral) {
    if (!scan_plain(at, numeral))
        return false;
    Numeral form;
    for (ScanNumeral *const *scan = longer_forms; *scan; scan++)
        if ((*scan)(at, &form) && !form.joint) {
            *numeral = form;
            break;
        }
    return true;
}

/* Leaves what stays the same as a number grows: "s/op" of "ms/op", and "B/s" of "MiB/s". */
static void set_unit_without_scale(Quantity *quantity, const char *name) {
    char head[sizeof quantity->unit];
    size_t length = strcspn(name, " /");
    snprintf(head, sizeof head, "%.*s", (int)length, name);
    bool is_time = unit_is_time(head);
    size_t scale = is_time ? length : strchr("kKMGTP", *name) ? 1 + (name[1] == 'i') : 0;
    snprintf(quantity->unit, sizeof quantity->unit, "%s%s", is_time ? "s" : "", name + scale);
}

/* Fortran prints stars for a number that is too wide. */
static bool scan_quantity(const char *at, Quantity *quantity) {
    Numeral numeral = {.end = at + strspn(at, "*")};
    if (numeral.end - at < 3 && !scan_numeral(at + (*at == '-' || *at == '+'), &numeral))
        return false;
    *quantity = (Quantity){numeral.end, ""};
    const char *after = skip_spaces(numeral.end);
    char name[sizeof quantity->unit];
    snprintf(name, sizeof name, "%.*s", (int)unit_name_length(after), after);
    if (numeral.in_seconds) {
        set_unit_without_scale(quantity, "s");
    } else if (*name && unit_is_known(name)) {
        set_unit_without_scale(quantity, name);
        quantity->end = after + strlen(name);
    }
    return true;
}

/* Units are slow to look up, and need not be where the same text follows both numbers. */
static bool scan_both(const char *a, const char *b, Quantity *ours, Quantity *theirs) {
    static const char stops[] = "0123456789\r\n";
    Numeral first, second;
    if (scan_plain(a, &first) && scan_plain(b, &second)) {
        size_t length = strcspn(first.end, stops);
        if (length == strcspn(second.end, stops) && memcmp(first.end, second.end, length) == 0) {
            *ours = (Quantity){first.end, ""};
            *theirs = (Quantity){second.end, ""};
            return true;
        }
    }
    return scan_quantity(a, ours) && scan_quantity(b, theirs);
}

static bool ends_line(char character) {
    return !character || character == '\n' || character == '\r';
}

/* A name may have digits, as "conv1" does. */
static const char *skip_words(const char *at) {
    while (isalpha((unsigned char)*at)) {
        while (isalnum((unsigned char)*at) || *at == '_')
            at++;
        at = skip_spaces(at);
    }
    return at;
}

static bool has_unit(const char *number) {
    Quantity quantity;
    return scan_quantity(number, &quantity) && *quantity.unit;
}

/* Compares the lines from `a` in the model and `b` in the other. The spans are where the model's
 * number and its counterpart stand, each with its sign and any unit that differs. */
static bool are_alike(const ModelLine *model, const char *a, const char *line, const char *b,
                      Span *in_model, Span *in_line) {
    const char *text = model->line;
    Span caught = model->match.group;
    bool found = false, has_words = false, has_other_words = false;
    size_t numbers = 0;
    a = skip_spaces(a);
    b = skip_spaces(b);
    for (; !ends_line(*a) && !ends_line(*b); a = skip_spaces(a), b = skip_spaces(b)) {
        Quantity ours, theirs;
        if (!scan_both(a, b, &ours, &theirs)) {
            has_words = has_words || isalpha((unsigned char)*a);
            if (*a == *b) {
                a++;
                b++;
                continue;
            }
            if (!model->any_words || (!isalpha((unsigned char)*a) && !isalpha((unsigned char)*b)))
                return false;
            has_other_words = true;
            a = skip_words(a);
            b = skip_words(b);
            continue;
        }
        if (!string_equal(ours.unit, theirs.unit))
            return false;
        if (!found && ours.end > text + caught.start && a < text + caught.end) {
            *in_model = (Span){(size_t)(a - text), (size_t)(ours.end - text)};
            *in_line = (Span){(size_t)(b - line), (size_t)(theirs.end - line)};
            found = true;
        }
        numbers++;
        a = ours.end;
        b = theirs.end;
    }
    return found && ends_line(*a) && ends_line(*b) &&
           ((has_words && (!has_other_words || numbers > 1)) || has_unit(text + in_model->start));
}

static bool find_counterpart(const ModelLine *model, const char *line, size_t length, Span *ours,
                             Span *theirs) {
    if (are_alike(model, model->line, line, line, ours, theirs))
        return true;
    size_t start = model->match.whole.start, number = model->match.group.start;
    if (!model->any_words || start >= number)
        return false;
    const char *label = model->line + start;
    const char *at = memmem(line, length, label, MIN(number - start, strcspn(label, " \t") + 1));
    return at && are_alike(model, label, line, at, ours, theirs);
}

/* The line's other numbers stay, since a pattern may choose a rank or a size by them. */
bool like_line_find(Matcher *matcher, size_t groups, const ModelLine *model, const char *line,
                    size_t length, Span *number) {
    Span ours;
    if (!model->line || !find_counterpart(model, line, length, &ours, number))
        return false;
    Text changed SCOPED(text_release) = {0};
    text_add_bytes(&changed, line, number->start);
    text_add_bytes(&changed, model->line + ours.start, ours.end - ours.start);
    Span place = {number->start, changed.length};
    text_add_bytes(&changed, line + number->end, length - number->end);
    return matcher_would_catch(matcher, groups, &changed, place);
}
