// HIP's half-precision numbers.
#ifndef __KP_HIP_HIP_FP16_H
#define __KP_HIP_HIP_FP16_H
#define HIP_INCLUDE_HIP_HIP_FP16_H

#include "hip_runtime.h"
// This needs the runtime.
#include "../prelude/half.h"

#endif
