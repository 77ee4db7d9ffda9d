/* All that some processes did to files, and which of those files are their inputs. */
#pragma once

#include "cases/inputs.h"
#include "measure/launcher/touch.h"

typedef struct {
    size_t files, made_folders;
} TouchCounts;

typedef struct {
    const char *path;  /* as it was asked for */
    const char *entry; /* with the links among its folders resolved */
    const char *real;  /* with all links resolved */
    unsigned kinds;    /* a set of TouchKind */
    Found found;       /* at the first touch that could have read it, as is the stamp */
    FileStamp stamp;
    size_t position;                   /* in Footprint.files */
    size_t first_log;                  /* the number of the log that first shows it */
    size_t last_log, last_reading_log; /* the numbers of those that show a touch, and a reading */
    bool was_read_first;               /* before it was written */
    bool was_sought_first;             /* read or looked for, whether or not it was there */
    bool was_made_later;               /* as a folder, after it was missed */
    unsigned listings;                 /* a set of ListingKind */
    size_t touched_before_listing;     /* the number of files, when it was listed by name */
    TouchCounts before_lister;         /* when the command that listed it began */
} TouchedFile;

enum { READING_TOUCHES = 1 << TOUCH_READ | 1 << TOUCH_RUN | 1 << TOUCH_UPDATE };
enum { MAKING_TOUCHES = 1 << TOUCH_WRITE | 1 << TOUCH_NAME };

/* Zeroed, it is empty. */
typedef struct {
    Arena arena;
    HashIndex by_path, real_folders;
    LIST(TouchedFile *) files; /* in the order of their first touch */
    Strings made_folders;
    size_t logs; /* one for each command, numbered from 1 */
    TouchCounts before_last_log;
    bool has_remade;     /* see TraceSummary */
    const char *unknown; /* why the processes may have read more, or NULL */
} Footprint;

/* NULL if the path was not touched. */
TouchedFile *footprint_file(const Footprint *footprint, const char *path);
/* Whether it was read or run, and is still a file. */
bool touched_file_was_used(const TouchedFile *file);
/* Call this as soon as the process has ended, while the links in its folder are still there. */
void footprint_add_log(Footprint *footprint, const Text *log);
/* Adds a file as it is now, which was found without a trace. */
void footprint_add_file(Footprint *footprint, const char *path, TouchKind kind);
/* Adds a folder that the processes start in. */
void footprint_add_folder(Footprint *footprint, const char *path);
void footprint_add_gap(Footprint *footprint, const char *why);
/* The files that were written and also read, moved or removed, whether or not they are still
 * there. Links among their folders are resolved. */
Strings footprint_working_files(Footprint *footprint);
/* Whether the processes listed the folder, which began empty, by a relative name while it had no
 * input: nothing from an earlier command, and no file that they went on to use. `folder` has no
 * links. */
bool footprint_lists_empty_folder(const Footprint *footprint, const char *folder);
void footprint_release(Footprint *footprint);

typedef struct {
    PresentFiles *files; /* it gains what was written */
    Strings own;         /* sweepbench's files and folders, which are no inputs */
    const Strings *env;  /* the variables that the processes got on top of the inherited ones */
    const Strings *ignore;
    bool of_build;
    Strings built_links;   /* to folders; the case's build made them */
    const char *build_dir; /* of the case, without links, or NULL */
    double built_s;        /* when that build ended */
} FootprintSetting;

typedef struct {
    InputList list;
    Strings programs;     /* the paths of those that ran, or that ccache stood in for */
    const char *edited;   /* an input that someone else changed while it was in use, or NULL */
    bool reuses_products; /* it found files of an earlier build up to date, as make does */
} FootprintInputs;

/* The result is in the footprint's arena. */
FootprintInputs footprint_inputs(Footprint *footprint, const FootprintSetting *setting);
