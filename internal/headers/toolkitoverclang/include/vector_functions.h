// Part of vector_types.h.
#include "vector_types.h"
