#include "config/observe.h"

#include "model/observed.h"

bool read_observers(Reader *reader, cJSON *item, void *field) {
    unsigned observers = 0;
    EACH_OF_ONE_OR_MANY (name, item) {
        int kind = 0;
        if (!read_choice(reader, name, observer_names, &kind))
            return false;
        observers |= 1u << kind;
    }
    *(unsigned *)field = observers;
    return true;
}

bool read_kernel_from(Reader *reader, cJSON *item, void *field) {
    const char *const choices[] = {[OBSERVER_OPENMP] = observer_names[OBSERVER_OPENMP],
                                   [OBSERVER_GPU] = observer_names[OBSERVER_GPU],
                                   NULL};
    int kind = 0;
    bool ok = read_choice(reader, item, choices, &kind);
    *(unsigned *)field = 1u << kind;
    return ok;
}
