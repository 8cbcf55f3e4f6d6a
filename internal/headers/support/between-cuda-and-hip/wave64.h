// HIP's shuffles and votes over 64 lanes, on a GPU whose warps have 32. Values pass through
// shared memory between two barriers, so all of a block's threads must make each call together.
#ifndef KERNPORT_WAVE64_H
#define KERNPORT_WAVE64_H

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <string.h>

namespace kernport {
namespace wave64 {

constexpr int size = 64;

#if defined(__HIP__) || defined(__CUDACC__)

__device__ inline unsigned rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__device__ inline unsigned lane_id() { return rank_in_block() % size; }
__device__ inline void syncwarp(unsigned long long = 0) { __syncthreads(); }

// Shares a word from each thread, and returns those of the caller's wavefront. They last until the next call.
__device__ inline const unsigned* share(unsigned word) {
  __shared__ unsigned words[1024];
  __syncthreads();
  words[rank_in_block()] = word;
  __syncthreads();
  return words + (rank_in_block() - lane_id());
}

// What `value` is in `lane`.
template <class Value>
__device__ inline Value read(Value value, unsigned lane) {
  unsigned words[(sizeof(Value) + 3) / 4] = {};
  memcpy(words, &value, sizeof(Value));
  for (unsigned i = 0; i < (sizeof(Value) + 3) / 4; ++i) words[i] = share(words[i])[lane];
  memcpy(&value, words, sizeof(Value));
  return value;
}

template <class Value>
__device__ inline Value shfl(Value value, int lane, int width = size) {
  return wave64::read(value, (lane_id() & -width) + (lane & (width - 1)));
}
template <class Value>
__device__ inline Value shfl_up(Value value, unsigned delta, int width = size) {
  return wave64::read(value, lane_id() % width < delta ? lane_id() : lane_id() - delta);
}
template <class Value>
__device__ inline Value shfl_down(Value value, unsigned delta, int width = size) {
  return wave64::read(value, delta >= width - lane_id() % width ? lane_id() : lane_id() + delta);
}
template <class Value>
__device__ inline Value shfl_xor(Value value, int bits, int width = size) {
  unsigned lane = lane_id() ^ bits;
  return wave64::read(value, lane >= (lane_id() & -width) + width ? lane_id() : lane);
}

__device__ inline unsigned long long ballot(int vote) {
  const unsigned* votes = share(vote != 0);
  // A block's last wavefront may be short.
  unsigned lanes = blockDim.x * blockDim.y * blockDim.z - (rank_in_block() - lane_id());
  unsigned long long bits = 0;
  for (unsigned lane = 0; lane < size && lane < lanes; ++lane) bits |= static_cast<unsigned long long>(votes[lane]) << lane;
  return bits;
}
__device__ inline int any(int vote) { return ballot(vote) != 0; }
__device__ inline int all(int vote) { return ballot(!vote) == 0; }

__device__ inline unsigned long long ballot_sync(unsigned long long mask, int vote) { return ballot(vote) & mask; }
__device__ inline int any_sync(unsigned long long mask, int vote) { return ballot_sync(mask, vote) != 0; }
__device__ inline int all_sync(unsigned long long mask, int vote) { return ballot_sync(mask, !vote) == 0; }

#define KERNPORT_MASKED(name)                                                                       \
  template <class Value>                                                                            \
  __device__ inline Value name##_sync(unsigned long long, Value value, int lane, int width = size) { \
    return wave64::name(value, lane, width);                                                        \
  }
KERNPORT_MASKED(shfl)
KERNPORT_MASKED(shfl_up)
KERNPORT_MASKED(shfl_down)
KERNPORT_MASKED(shfl_xor)
#undef KERNPORT_MASKED

#endif

}  // namespace wave64
}  // namespace kernport

#endif  // KERNPORT_WAVE64_H
