// The bfloat16 numbers of HIP 5.7 and later.
#ifndef __KP_HIP_HIP_BF16_H
#define __KP_HIP_HIP_BF16_H

#include "hip_runtime.h"
// This needs the runtime.
#include "../prelude/bfloat16.h"

#endif
