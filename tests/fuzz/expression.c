/* Any bytes as an expression. One that compiles must end, with a result or an error, for each case.
 */
#include "config/expression.h"
#include "fuzz.h"

#include <math.h>

static const char config[] =
    "{\"name\": \"fuzz\", \"resolutions\": \"8x4\", \"schedules\": \"dynamic,4\","
    " \"axes\": {\"n\": [0, -2.5, 4e15, true, \"it's\"], \"job\": {\"name\": \"cg\", \"steps\": "
    "15}},"
    " \"derive\": {\"twice\": \"width * 2\"},"
    " \"variants\": [{\"name\": \"a\", \"command\": [\"{n}{job}{twice}{schedule}\"]}]}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Sweep *sweep = the_sweep(config);
    Error error;
    char *text = strndup((const char *)data, size);
    Expression *expression = expression_compile(sweep, text, &error);
    for (size_t i = 0; expression && i < sweep->cases.count; i++) {
        bool holds;
        AxisValue value;
        bool decided = expression_holds(expression, sweep->cases.items[i], &holds, &error);
        bool valued = expression_value(expression, sweep->cases.items[i], &value, &error);
        if ((valued && !value.text && !isfinite(value.number)) ||
            (decided && !(valued && string_equal(value.text, holds ? "true" : "false"))))
            abort();
    }
    expression_free(expression);
    free(text);
    return 0;
}
