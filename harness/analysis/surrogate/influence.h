#include "analysis/search_story.h"
