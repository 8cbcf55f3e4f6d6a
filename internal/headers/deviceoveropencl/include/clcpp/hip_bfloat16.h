// HIP's first bfloat16 type.
#ifndef KERNPORT_CLCPP_HIP_BFLOAT16_H
#define KERNPORT_CLCPP_HIP_BFLOAT16_H

#include "half.h"
// This needs the other.
#include "shared/begin.h"
#include "prelude/hip/hip_bfloat16.h"
#include "shared/end.h"

#endif
