// Part of hip_runtime_api.h.
#include "hip_runtime_api.h"
