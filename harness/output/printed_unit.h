/* Finds the unit that a number is printed in: after it, or else in a heading before it on its line.
 */
#ifndef OUTPUT_PRINTED_UNIT_H
#define OUTPUT_PRINTED_UNIT_H

#include "output/numeral.h"
#include "output/printed_number.h"

/* Multiplies the number's factor, and may mark it as ambiguous. `*end` is where the numeral and its
 * unit end. It fails for a unit that does not convert to the site's. */
bool printed_unit_read(const NumberSite *site, const Numeral *numeral, PrintedNumber *number,
                       const char **end, Error *error);

#endif
