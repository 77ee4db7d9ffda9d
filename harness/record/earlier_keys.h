/* Gives the keys that earlier releases stored the form that they have today. Nothing else in the
 * harness knows how those releases made their keys. */
#ifndef RECORD_EARLIER_KEYS_H
#define RECORD_EARLIER_KEYS_H

#include "record/inventory.h"

/* Changes the keys of the inventory's case lines, and notes each change in the record. */
void keys_bring_forward(Inventory *inventory, Record *record);
/* Today's form of a key that a line of this run has. */
Hash key_brought_forward(const Record *record, const Run *run, Hash stored);

#endif
