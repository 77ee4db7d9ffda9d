/* What stands beside a number is one of three things: a unit, which must convert; a label of the
 * next value, as in "0.5 GFLOPS=12"; or an ordinary word. */
#pragma once

#include "output/printed_number.h"

#include <string.h>

typedef enum {
    BOND_NONE,
    BOND_DOUBTFUL, /* it may belong to something else */
    BOND_LIKELY,   /* it is the number's unit if it converts */
    BOND_SURE      /* it is the number's unit, and the sample fails unless it converts */
} Bond;

typedef struct {
    char name[64];
    const char *end; /* after its closing bracket */
    bool bracketed;
    Bond bond;
    bool in_capitals; /* it is a time's symbol, printed as "MS" */
} Word;

static inline bool is_among(char character, const char *characters) {
    return character && strchr(characters, character);
}

/* A word, or all of "(word)", "[word]" or "(in word)". */
Word word_at(const NumberSite *site, const char *at);
bool word_is_unit(const NumberSite *site, const Word *word);
bool site_converts(const NumberSite *site, const char *name);
bool unit_is_also_label(const char *name);
Bond bond_if_in_capitals(const Word *word, const char *line, const char *at);

Word unit_find_heading(const NumberSite *site, const char *number);
/* The word after `end`, which is that of the numeral or of its prefix. */
Word unit_find_after(const NumberSite *site, const Numeral *numeral, const char *end);
Word unit_find_further_off(const NumberSite *site, const Numeral *numeral);
