// HIP's cooperative groups.
#ifndef __KP_HIP_HIP_COOPERATIVE_GROUPS_H
#define __KP_HIP_HIP_COOPERATIVE_GROUPS_H

#include "hip_runtime.h"

#ifdef __HIP__

extern "C" __device__ void __ockl_grid_sync(void);
extern "C" __device__ int __ockl_grid_is_valid(void);

namespace __kp {

namespace lanes {
typedef unsigned long long mask;
__KP_DEVICE mask run(unsigned first, unsigned size) { return ~0ull >> (64 - size) << first; }
__KP_DEVICE mask active() { return __ballot(1); }
__KP_DEVICE void sync(mask) { __syncwarp(); }
__KP_DEVICE int read(mask, int word, int lane) { return __shfl(word, lane); }
__KP_DEVICE mask vote(mask, int yes) { return __ballot(yes); }
}  // namespace lanes

__KP_DEVICE bool grid_is_cooperative() { return __ockl_grid_is_valid(); }
__KP_DEVICE void sync_grid() { __ockl_grid_sync(); }

}  // namespace __kp

#include "../prelude/groups.h"

#endif

#endif
