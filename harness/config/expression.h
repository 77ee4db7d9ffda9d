/* Expressions over the values of a case, such as "ranks * threads <= 8". Lua evaluates them, after
 * config/translation.h has made sure that they can do nothing but arithmetic.
 *
 * The names are the placeholders of the sweep's axes, and `variant`. Errors have the cause alone,
 * because the caller knows the place. */
#pragma once

#include "model/sweep.h"

typedef struct Expression Expression;

/* Returns NULL on failure. The sweep's axes must not be rearranged while the expression lives. */
Expression *expression_compile(const Sweep *sweep, const char *text, Error *error);
void expression_free(Expression *expression);

/* The set of axes that it names. */
uint32_t expression_axes(const Expression *expression);
/* Those that it names other than by a pair's x. */
uint32_t expression_axes_beyond_x(const Expression *expression);
bool expression_names_variant(const Expression *expression);

/* Both of these read only the case's variant and values. */

/* The result must be true or false. It holds for a case that lacks one of its axes. */
bool expression_holds(Expression *expression, const Case *sweep_case, bool *holds, Error *error);
/* The case must have all its axes. A number that was worked out is given without its text, which is
 * slow to write. Any other text lasts until the next call. */
bool expression_value(Expression *expression, const Case *sweep_case, AxisValue *value,
                      Error *error);

/* A metric's formula can also name the sweep's metrics. The sweep's arena owns it, and its axes may
 * be rearranged. */
Expression *formula_compile(Sweep *sweep, const char *text, Error *error);
MetricIds formula_metrics(const Expression *formula);
/* Whether it names a time, and has no number that is large or small enough to change its unit. */
bool formula_keeps_seconds(const Expression *formula, const Sweep *sweep);
/* The values of a case that it names, as a template. */
const char *formula_placeholders(const Expression *formula);
/* `values` go by MetricId. The result is NAN if one that it names is, or if it divides by zero. */
bool formula_value(Expression *formula, const Sweep *sweep, const Case *sweep_case,
                   const double *values, double *result, Error *error);
