// CUDA's cooperative groups.
#ifndef __KP_COOPERATIVE_GROUPS_H
#define __KP_COOPERATIVE_GROUPS_H

#include "cuda_runtime.h"

#ifdef __CUDA__

namespace __kp {

namespace lanes {
typedef unsigned mask;
__KP_DEVICE mask run(unsigned first, unsigned size) { return ~0u >> (32 - size) << first; }
__KP_DEVICE mask active() { return __activemask(); }
__KP_DEVICE void sync(mask group) { __syncwarp(group); }
__KP_DEVICE int read(mask group, int word, int lane) { return __shfl_sync(group, word, lane); }
__KP_DEVICE mask vote(mask group, int yes) { return __ballot_sync(group, yes); }
}  // namespace lanes

// The driver gives a cooperative launch some memory, whose second word is for its barrier.
__KP_DEVICE unsigned* grid_memory() {
  unsigned* memory;
  asm("{ .reg .b32 low, high; mov.b32 high, %%envreg1; mov.b32 low, %%envreg2; mov.b64 %0, {low, high}; }" : "=l"(memory));
  return memory;
}
__KP_DEVICE bool grid_is_cooperative() { return grid_memory() != nullptr; }

// The blocks' shares add up to the top bit, so it flips when the last one arrives.
__KP_DEVICE void sync_grid() {
  if (!grid_is_cooperative()) __trap();
  __syncthreads();
  if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) {
    const unsigned top = 1u << 31, others = gridDim.x * gridDim.y * gridDim.z - 1;
    unsigned* arrivals = grid_memory() + 1;
    __threadfence();
    const unsigned before = atomicAdd(arrivals, (blockIdx.x | blockIdx.y | blockIdx.z) == 0 ? top - others : 1);
    while (((*(volatile unsigned*)arrivals ^ before) & top) == 0) {
    }
    __threadfence();
  }
  __syncthreads();
}

}  // namespace __kp

#include "prelude/groups.h"

#endif

#endif
