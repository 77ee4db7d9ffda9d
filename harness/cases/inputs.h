/* The files that a case was seen to read, and whether they are still what they were. They stand
 * beside its key, as a compiler's dependency file stands beside an object, since a key is needed
 * before the case has run. */
#pragma once

#include "base/contents.h"
#include "model/variant.h"

/* Those before INPUT_FOLDER are files that were only read. */
typedef enum {
    INPUT_FILE,         /* if it was looked for in vain, its content is CONTENT_ABSENT */
    INPUT_PROGRAM,      /* the first of its name on the inherited PATH */
    INPUT_PATH_LIBRARY, /* the first of its name on the inherited LD_LIBRARY_PATH */
    INPUT_LIBRARY,      /* a shared library that had no namesake there */
    INPUT_C_LIBRARY,    /* a change is only noted */
    INPUT_FOLDER,       /* it was listed, and its content is that of folder_names_digest */
    INPUT_VARIABLES,    /* the inherited ones that `about` matches; its content is their digest */
    INPUT_BUILT,        /* a digest of what its build made; it counts only while it is there */
    INPUT_REWRITTEN,    /* it reads and writes the file, which has had the same bytes so far */
    INPUT_WRITTEN,      /* no input: the case or its build left it, outside their own folders */
    INPUT_KINDS
} InputKind;

typedef struct {
    InputKind kind;
    const char *path; /* absolute, as it was asked for */
    Hash content;
    /* A tool's version, a library's full name, the names that matter in a folder, or one of the
     * marks below; or NULL. */
    const char *about;
    bool of_build; /* only the build touched it */
} Input;

/* A file of the user's that a case reads and then writes, such as a database or a checkpoint. */
#define ABOUT_STATE "state"
/* A file that a build leaves outside its folder and its case reads, such as a shared library. */
#define ABOUT_USED "used"

/* A file that make found up to date, and that no build of the sweep has written. Once make has
 * overlooked a change, it is held: cleaning it away is then a change too. */
#define ABOUT_BY_HAND "made by hand"
#define ABOUT_HELD "held"

/* Cases mostly share one, so it is never changed once it is made. */
typedef struct InputList {
    LIST(Input) inputs;
    const char *home;    /* where the config's folder was then */
    const char *unknown; /* why the case may have read more, or NULL */
    bool is_partial;     /* its process ended early or was another case's, so it is seen again */
    bool lists_empty_folder; /* it listed its own working folder, which had no inputs */
    bool bypasses_copy; /* a build compiled something, and used no file of its revision's copy */
} InputList;

Hash input_digest(const Input *input);
/* A product that the build did not make again after an edit is held: it has a content, and counts.
 */
bool input_is_held(const Input *input);
bool input_is_by_hand(const Input *input);   /* held or not */
bool input_is_left_over(const Input *input); /* held, whether a build or the user made it */

/* The files as they are now. Zeroed, it is ready once `home` is set. */
typedef struct {
    const char *home; /* the config's folder */
    Contents contents;
    Strings products; /* the real paths of what the sweep's own processes write */
    HashIndex product_index, built, states, changes;
    double copied_after_s; /* if not 0, a later date may be only that of a copy of the project */
    Arena arena;
} PresentFiles;

void present_add_product(PresentFiles *files, const char *path);
bool present_is_product(const PresentFiles *files, const char *path);
/* Notes an INPUT_WRITTEN whose path is that of today. Nothing tells an edit to a case's state from
 * the case's own changes, as after a kill, so `list`, unless it is NULL, says that it is unwatched.
 */
void present_add_written(PresentFiles *files, const Input *input, InputList *list, Arena *arena);
/* Whether a case reads the input, now at `path`, and a build other than its own writes it. What its
 * own build writes is in its list as written. */
bool input_is_of_other_build(const PresentFiles *files, const Input *input, const char *path,
                             Arena *arena);
/* Whether a case that reads the file first may be reading what the user has put there. */
bool present_may_be_state(const PresentFiles *files, const char *real_path);
void present_files_release(PresentFiles *files);

/* Where a file of the list is now, if the project has been moved or copied. */
const char *input_place(const PresentFiles *files, const InputList *list, const Input *input,
                        Arena *arena) NEVER_NULL;
/* The first file of that name in the folders of an inherited variable such as PATH, or NULL. */
const char *inherited_search(const char *variable, const char *name, Arena *arena);
/* A digest of the inherited variables that match, less those that the variant declares. */
Hash inherited_digest(const char *names, const Variant *variant);
/* A digest of some of a folder's names. `wanted` has endings (see name_ending), "*" for any name,
 * globs, names of Python modules, what name_is_left_out reads, and the two words below, with a
 * slash after each. `newest`, if not NULL, gets the path of the newest. */
#define NO_PRODUCTS "!"    /* what the sweep's own processes write is left out */
#define SUBFOLDERS_TOO "+" /* a folder counts if it holds a wanted name at any depth */
Hash folder_names_digest(const PresentFiles *files, const char *folder, const char *wanted,
                         Arena *arena, const char **newest);

/* Whether an input whose path is that of today has the same content, and is still what is found. */
bool input_is_as_it_was(PresentFiles *files, const Input *input);

typedef struct {
    const char *path; /* of the first file that differs, or NULL if none does */
    const char *name; /* the same, from the config's folder if it is in there */
    const char *why;  /* a clause that names it */
    Hash digest;      /* of all that differ, as they are now */
    size_t count;     /* of those */
    bool has_new_c_library;
    bool is_guess; /* there is no list, so only the files in its commands were looked at */
} InputChange;

/* Compares the list with the files, in the present moment of their Contents. If the list is from
 * another machine, only the files that the two may share are compared. The text is in the arena of
 * `files`. */
InputChange inputs_compare(PresentFiles *files, const InputList *list, const Variant *variant,
                           bool is_from_here);
/* The same, for a list that lasts as long as `files`. It gives the first answer ever after. */
InputChange inputs_compare_once(PresentFiles *files, const InputList *list, const Variant *variant,
                                bool is_from_here);
