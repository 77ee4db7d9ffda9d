/* The config as the record keeps it, which can be run again. */
#include "config/config.h"
#include "report/export/export.h"

void export_config(Export *export, const Analysis *analysis) {
    config_write(&export->pending, analysis->dataset->stored_config, true);
}
