// CUDA's mathematical constants.
#ifndef KERNPORT_CLCPP_CONSTANTS_H
#define KERNPORT_CLCPP_CONSTANTS_H

#include "core.h"
#include "prelude/math_constants.h"

#endif
