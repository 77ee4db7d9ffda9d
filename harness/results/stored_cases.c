#include "results/stored_cases.h"

void space_add_stored_cases(Space *space, const Record *record, bool only_asked) {
    LIST_EACH (stored, record->cases)
        if ((*stored)->variant)
            space_case_from_texts(space, (*stored)->variant, &(*stored)->values, only_asked);
}
