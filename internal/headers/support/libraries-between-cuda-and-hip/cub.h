// The parts of CUB whose counterparts in hipCUB depend on the wavefront's width.
#ifndef KERNPORT_CUB_H
#define KERNPORT_CUB_H

#include "warp.h"

namespace kernport {

// hipCUB transposes within warps only in a block of whole wavefronts. Across the block, each thread gets the same items.
template <class Algorithm>
constexpr Algorithm cub_load_algorithm(Algorithm chosen) {
  return chosen == Algorithm::BLOCK_LOAD_WARP_TRANSPOSE || chosen == Algorithm::BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
             ? Algorithm::BLOCK_LOAD_TRANSPOSE : chosen;
}
template <class Algorithm>
constexpr Algorithm cub_store_algorithm(Algorithm chosen) {
  return chosen == Algorithm::BLOCK_STORE_WARP_TRANSPOSE || chosen == Algorithm::BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
             ? Algorithm::BLOCK_STORE_TRANSPOSE : chosen;
}

#if defined(__HIP__) || defined(__CUDACC__)

template <int Lanes, int = 0>
__host__ __device__ inline unsigned cub_warp_mask(unsigned index) {
  return ~0u >> (32 - Lanes) << (Lanes < 32 && (Lanes & (Lanes - 1)) == 0 ? index * Lanes : 0);
}
__device__ inline int cub_any(int vote, unsigned mask) { return any_sync(mask, vote); }
__device__ inline int cub_all(int vote, unsigned mask) { return all_sync(mask, vote); }
__device__ inline int cub_ballot(int vote, unsigned mask) { return static_cast<int>(ballot_sync(mask, vote)); }

#endif

}  // namespace kernport

#endif  // KERNPORT_CUB_H
