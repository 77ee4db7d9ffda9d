#include "output/unit_word.h"

#include <strings.h>

bool site_converts(const NumberSite *site, const char *name) {
    return unit_factor(name, site->unit, &(Factor){0});
}

/* Beside a time, "MS" and "uS" are no megasamples or microsiemens. */
static void lower_symbol_of_time(Word *word) {
    char *name = word->name;
    size_t length = strcspn(name, " /");
    if (!length || length > 2 || tolower((unsigned char)name[length - 1]) != 's' ||
        !is_among(*name, length == 1 ? "S" : "mMuUnN"))
        return;
    word->in_capitals = isupper((unsigned char)*name) && name[length - 1] == 'S';
    for (size_t i = 0; i < length; i++)
        name[i] = (char)tolower((unsigned char)name[i]);
}

/* Away from its number, "NS" may be short for a name, unless the word before is in capitals too. */
Bond bond_if_in_capitals(const Word *word, const char *line, const char *at) {
    while (at > line && is_among(at[-1], " _/"))
        at--;
    bool follows_capitals = at > line && isupper((unsigned char)at[-1]);
    return word->in_capitals && !follows_capitals ? MIN(word->bond, BOND_DOUBTFUL) : word->bond;
}

Word word_at(const NumberSite *site, const char *at) {
    Word word = {0};
    const char *name = at;
    if (is_among(*at, "(["))
        name += string_starts_with(at + 1, "in ") ? strlen("(in ") : 1;
    size_t length = unit_name_length(name);
    memcpy(word.name, name, MIN(length, sizeof word.name - 1));
    if (site->is_time)
        lower_symbol_of_time(&word);
    word.bracketed = name != at && is_among(name[length], ")]");
    word.end = name + length + word.bracketed;
    return word;
}

/* "min" marks the least of several values more often than it means minutes, and a letter is more
 * often a name. */
bool unit_is_also_label(const char *name) {
    return (strncasecmp(name, "min", 3) == 0 && tolower((unsigned char)name[3]) != 'u') ||
           (!name[1] && !is_among(*name, "s%"));
}

bool word_is_unit(const NumberSite *site, const Word *word) {
    return *word->name && !isdigit((unsigned char)*word->end) &&
           (unit_is_known(word->name) || site_converts(site, word->name));
}
