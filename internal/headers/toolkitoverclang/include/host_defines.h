// CUDA's qualifiers.
#include "prelude/qualifiers.h"
