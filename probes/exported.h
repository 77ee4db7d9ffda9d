/* A probe is built with its names hidden, so that none can collide with one of the program's. */
#ifndef PROBES_EXPORTED_H
#define PROBES_EXPORTED_H

#define EXPORTED __attribute__((visibility("default")))

#endif
