/* Reads the files of a results folder into a Record. record.h tells the order of the steps. */
#ifndef RECORD_READER_H
#define RECORD_READER_H

#include "record/record.h"

/* Reads all but the samples. A folder that does not exist is an empty record. Release the record
 * whether or not this succeeds. */
bool record_open(Record *record, const char *folder, Error *error);
/* Likewise, but with a `machine` it takes only the runs of that class. Each run has the number that
 * it has in the whole folder, plus `runs_before`. */
bool record_open_part(Record *record, const char *folder, const Machine *machine, int runs_before,
                      Error *error);

#endif
