/* Reads a variant's "files" and "build_files". */
#ifndef CONFIG_INPUT_FILES_H
#define CONFIG_INPUT_FILES_H

#include "config/json/settings.h"

ReadSetting read_input_files; /* InputFiles */

#endif
