/* The readers of a config's parts, which config.c calls in turn. */
#pragma once

#include "config/json/settings.h"
#include "config/names.h"

/* overrides.c */
/* Some keys decide which axes are declared, and the others may name one of those axes. */
typedef enum { BEFORE_DECLARATIONS, AFTER_DECLARATIONS } OverrideStage;

/* Applies the assignments that belong to this stage, in order. */
bool overrides_apply(Reader *reader, cJSON *config, const Strings *assignments,
                     OverrideStage stage);
/* Marks the axes that the assignments name, once the sweep has them all. */
void overrides_mark_axes(Sweep *sweep, const Strings *assignments);

/* catalogue.c */
bool catalogues_load(Reader *reader, const cJSON *config, const char *kernels_dir);

/* Writes every variant out in full, and adds those that "limits" asks for. Each built-in one then
 * has a "use" member, which tells it from the user's own. */
bool catalogues_resolve(Reader *reader, cJSON *config);

/* declarations.c */
/* Appends the declared axes to the sweep, without values. */
bool declarations_read(Reader *reader, cJSON *config);

/* axes.c */
/* Adds the user's own axes to the declared ones, and reads the values that the config gives.
 * Built-in variants must have been resolved. */
bool axes_read(Reader *reader, cJSON *config);
/* Appends the axis, which `item` stands for in errors, if the sweep has room for it. */
bool axes_append(Reader *reader, const cJSON *item, const Axis *axis);
/* Likewise for an axis of the user's, which is named by the item's key. A declared axis that has
 * the name gives way if nothing claims it. */
bool axes_add_own(Reader *reader, const cJSON *config, const cJSON *item, Axis axis);
/* Drops the axes that no variant uses, and warns of those for which the config gives values. */
void axes_drop_unused(Reader *reader, const cJSON *config);

/* Reads {"threads": [1, 2], "n": 300} into lists by axis position. `other_keys` are passed over. */
bool axes_read_by_key(Reader *reader, cJSON *object, Strings other_keys, GivenValues *lists);
/* Finds an axis by its name or key. If it returns -1, `known` has gained the keys of all axes. */
int axes_find(Sweep *sweep, const char *name, Strings *known);
/* Finds the axis that a string item names, by its name or its key. */
bool read_axis_name(Reader *reader, const cJSON *item, int *axis);
/* Whether `name` is the axis's name, its key or the name of one of its sides. */
bool axis_has_name(const Axis *axis, const char *name);

/* revisions.c */
/* Makes the axis of "revisions", which the config must have. It asks git, unless it is stored. */
bool revisions_read(Reader *reader, cJSON *config, Axis *axis);
bool revisions_check_use(Reader *reader, const cJSON *config);

/* formulas.c */
/* Appends an axis for each entry of "derive", after the entries that it depends on. */
bool derived_axes_read(Reader *reader, const cJSON *config);
/* The set with the axes behind its derived ones, and with every derived axis that those allow. */
uint32_t axes_with_derived(const Sweep *sweep, uint32_t axes);
/* The set with the axes that its derived ones rest on other than by a pair's x. */
uint32_t axes_with_sources_beyond_x(const Sweep *sweep, uint32_t axes);

/* Reads one condition or a list of them, for the variants that have been read. A condition that
 * none of them has the axes for is dropped with a warning. */
bool conditions_read(Reader *reader, cJSON *item, Formulas *conditions);

/* variant.c */
/* What a variant takes from the top level of the config unless it says otherwise. */
typedef struct {
    Variant common;
    bool write_output;
} VariantDefaults;

/* Appends the variant to the sweep. `kernels_dir` is its home if it is built in, else NULL. */
bool variant_read(Reader *reader, cJSON *object, const VariantDefaults *defaults,
                  const char *kernels_dir);
bool variant_has_key(const char *key);
bool variant_check_keys(Reader *reader, const cJSON *object);

ReadSetting read_placement; /* Placement */
ReadSetting read_observers; /* unsigned, a set, from a list or one name */

/* input_files.c */
ReadSetting read_input_files; /* InputFiles */

/* metrics.c */
ReadSetting read_regexes; /* Regexes */

/* The placeholders in a regular expression, one after the other, as a template. */
const char *regex_placeholders(Arena *arena, const char *text);
/* The user's own metric that the rule fills, or NULL for a built-in one or the checksum. */
Metric *rule_own_metric(const Sweep *sweep, const MetricRule *rule);
ReadSetting read_metrics; /* takes the whole Variant */

/* reading_rules.c */
/* Once all variants are read, settles their units, and sets the digests by which stored
 * samples show whether they were read under a variant's rules. */
void metrics_finish_rules(Sweep *sweep);

/* config.c */
/* Whether the top level has this key, whatever axes are declared. */
bool config_has_key(const char *key);

/* study.c */
/* The variants and their metrics must have been read, and unused axes dropped. */
bool study_read(Reader *reader, cJSON *config);

/* figures.c */
bool figures_read(Reader *reader, cJSON *config);
