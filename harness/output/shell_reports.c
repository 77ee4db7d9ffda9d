#include "output/shell_reports.h"

#include "output/search.h"

/* bash begins with "FILE: line 2: ", and dash with "FILE: 2: ". */
#define PLACE "^[^:]+: (line )?\\d+: "
#define NOT_STARTED                                                                                \
    PLACE "(.*: (command )?not found|.*: No such file( or directory)?|"                            \
          "(?!/proc/|/sys/|cannot create ).*: Permission denied|.*: cannot execute.*)$"
#define NOT_LOADED "^[^:]+: (error while loading shared libraries|symbol lookup error): "
/* "Killed" and "Terminated" are left out, since scripts end their own helpers in that way. */
#define CRASH "(Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception)"
#define CRASHED PLACE " *\\d+ " CRASH "|^" CRASH "( \\(core dumped\\))?$"

/* Each pattern is compiled once and kept, since that takes far longer than a search. */
static bool check_for(Reading *reading, Pattern *reports, const char *regex) {
    static Arena kept;
    const char *errors = reading->output->err;
    if (!errors || !*errors)
        return true;
    if (!reports->code && !pattern_compile(reports, &kept, regex, &reading->error))
        return false;
    TextSearch search;
    search_begin(&search, reports, errors);
    const char *line =
        search_next(&search, false) ? arena_string(reading->arena, search.line.bytes) : NULL;
    return search_end(&search, &reading->error) &&
           (!line || error_usage(&reading->error,
                                 "it went on after \"%.200s\"; if that does no harm, silence it, "
                                 "or have \"expect\" name a line that shows the work was done",
                                 line));
}

bool shell_reports_check_starts(Reading *reading) {
    static Pattern reports;
    return check_for(reading, &reports, NOT_STARTED "|" NOT_LOADED);
}

bool shell_reports_check_crashes(Reading *reading) {
    static Pattern reports;
    return check_for(reading, &reports, CRASHED);
}
