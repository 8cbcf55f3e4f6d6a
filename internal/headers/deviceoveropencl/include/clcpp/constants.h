// CUDA's mathematical constants.
#ifndef KERNPORT_CLCPP_CONSTANTS_H
#define KERNPORT_CLCPP_CONSTANTS_H

#include "core.h"
#include "shared/begin.h"
#include "prelude/math_constants.h"
#include "shared/end.h"

#endif
