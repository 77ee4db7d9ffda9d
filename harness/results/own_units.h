/* Side by side, every source is read by the first one's patterns. But only a source's own config
 * knows the unit of a number that its programs printed. */
#pragma once

#include "results/source.h"

/* Sets the site's Record.read_as. `first` has the joint sweep, and is the first source as a whole.
 * The notices are in the arena of that sweep. */
void site_keep_own_units(Site *site, Site *first, Strings *notices);
