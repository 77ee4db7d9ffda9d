#include "cli/source.h"

#include "cli/console.h"
#include "schedule/present.h"

bool operand_open(Source *source, const Options *options, size_t position, Error *error) {
    SourceRequest request = {
        .location = {options_operand(options, position), options->dir, options->set},
        .probe = probe_present_programs};
    bool ok = source_open(source, &request, error);
    console_notices(&source->notices);
    return ok;
}
