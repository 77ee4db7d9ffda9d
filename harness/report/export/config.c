/* The config as the record keeps it, which can be run again. */
#include "report/export/export.h"

/* "limits" adds its variants again when the config is read. */
void export_config(Export *export, const Analysis *analysis) {
    cJSON *config = cJSON_Parse(analysis->dataset->stored_config);
    cJSON *variants = json_member(config, "variants");
    for (cJSON *variant = variants ? variants->child : NULL, *next; variant; variant = next) {
        next = variant->next;
        if (json_flag(config, "limits") && json_member(variant, "limit"))
            cJSON_Delete(cJSON_DetachItemViaPointer(variants, variant));
    }
    json_make_numbers_exact(config);
    json_print(&export->pending, config, true);
    cJSON_Delete(config);
}
