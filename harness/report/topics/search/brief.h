#include "report/topics/tuning/brief.h"
