/* Reads the keys that turn observers on. Each field is a set of observers. */
#ifndef CONFIG_OBSERVE_H
#define CONFIG_OBSERVE_H

#include "config/json/settings.h"

ReadSetting read_observers;   /* unsigned, from a list or one name */
ReadSetting read_kernel_from; /* unsigned, with one member */

#endif
