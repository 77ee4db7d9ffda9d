/* A library that takes long to load, as MPICH's do. Its constructor runs before a tracer's. */
#include <time.h>

__attribute__((constructor)) static void load(void) {
    while (clock() < CLOCKS_PER_SEC / 2)
        continue;
}
