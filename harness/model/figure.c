#include "model/figure.h"

const char *const key_place_names[] = {[KEY_BELOW] = "below",
                                       [KEY_ABOVE] = "above",
                                       [KEY_TOP_LEFT] = "top left",
                                       [KEY_TOP_RIGHT] = "top right",
                                       [KEY_BOTTOM_LEFT] = "bottom left",
                                       [KEY_BOTTOM_RIGHT] = "bottom right",
                                       [KEY_NONE] = "none",
                                       NULL};
