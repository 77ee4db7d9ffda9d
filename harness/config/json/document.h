/* JSON as people save it, parsed so that every value remembers its place for error messages. */
#ifndef CONFIG_JSON_DOCUMENT_H
#define CONFIG_JSON_DOCUMENT_H

#include "config/json/settings.h"

/* Takes UTF-8, or UTF-16 with a BOM, and allows comments and trailing commas. Refuses duplicate
 * keys, and all that cJSON would misread in silence. Returns NULL on failure. */
cJSON *document_parse(Reader *reader, const char *file, const char *bytes, size_t length);

#endif
