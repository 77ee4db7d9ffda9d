/* Reads the files of a results folder into a Record. record.h tells the order of the steps. */
#ifndef READER_H
#define READER_H

#include "record/record.h"

/* Reads all but the samples. A folder that does not exist is an empty record. Release the record
 * whether or not this succeeds. */
bool record_open(Record *record, const char *folder, Error *error);
/* Reads the samples of every key that the sweep's cases have had, and of those versions whose
 * `sweep_case` the caller has set. */
bool record_load_samples(Record *record, const Sweep *sweep, Error *error);

#endif
