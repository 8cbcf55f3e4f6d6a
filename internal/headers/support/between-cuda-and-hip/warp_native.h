// CUDA's warp functions over the whole wavefront, whatever its width. Masks and
// ballots have 64 bits: keep them in `unsigned long long`.
#ifndef KERNPORT_WARP_NATIVE_H
#define KERNPORT_WARP_NATIVE_H

#include "warp.h"

namespace kernport {
namespace native {

#if defined(__HIP__)

// A mask argument. 32 bits, all set, is how CUDA code says "every lane"; the
// same value in 64 bits is the lower half.
struct named_lanes {
  template <class Mask>
  __device__ named_lanes(Mask mask)
      : bits(sizeof(Mask) > 4                    ? static_cast<wave::mask>(mask)
             : static_cast<unsigned>(mask) == ~0u ? ~0ull
                                                  : static_cast<unsigned>(mask)) {}
  __device__ wave::mask running() const { return __ballot(1) & bits; }
  wave::mask bits;
};

__device__ inline unsigned long long activemask() { return __ballot(1); }
__device__ inline void syncwarp(named_lanes = ~0ull) { kernport::syncwarp(); }

template <class Value>
__device__ inline wave::operand<Value> shfl_sync(named_lanes, const Value& value, int lane, int width = warpSize) {
  return wave::read<wave::operand<Value>>(value, wave::segment(width, warpSize).at(lane));
}
template <class Value>
__device__ inline wave::operand<Value> shfl_up_sync(named_lanes, const Value& value, unsigned delta, int width = warpSize) {
  return wave::read<wave::operand<Value>>(value, wave::segment(width, warpSize).up(delta));
}
template <class Value>
__device__ inline wave::operand<Value> shfl_down_sync(named_lanes, const Value& value, unsigned delta, int width = warpSize) {
  return wave::read<wave::operand<Value>>(value, wave::segment(width, warpSize).down(delta));
}
template <class Value>
__device__ inline wave::operand<Value> shfl_xor_sync(named_lanes, const Value& value, int bits, int width = warpSize) {
  return wave::read<wave::operand<Value>>(value, wave::segment(width, warpSize).across(bits));
}

__device__ inline unsigned long long ballot_sync(named_lanes mask, int vote) { return __ballot(vote) & mask.bits; }
__device__ inline int any_sync(named_lanes mask, int vote) { return ballot_sync(mask, vote) != 0; }
__device__ inline int all_sync(named_lanes mask, int vote) { return ballot_sync(mask, !vote) == 0; }
__device__ inline int uni_sync(named_lanes mask, int vote) { return any_sync(mask, vote) == all_sync(mask, vote); }

template <class Value>
__device__ inline unsigned long long match_any_sync(named_lanes mask, const Value& value) {
  return wave::match(mask.running(), value);
}
template <class Value>
__device__ inline unsigned long long match_all_sync(named_lanes mask, const Value& value, int* same) {
  wave::mask members = mask.running();
  *same = wave::match(members, value) == members;
  return *same ? members : 0;
}

#define KERNPORT_REDUCE(name, Value, combined)                                                     \
  __device__ inline Value name(named_lanes mask, Value value) {                                    \
    return wave::reduce(mask.running(), warpSize, value,                                           \
                        [](Value a, Value b) { return static_cast<Value>(combined); });            \
  }
KERNPORT_REDUCE(reduce_add_sync, int, static_cast<unsigned>(a) + b)
KERNPORT_REDUCE(reduce_min_sync, int, a < b ? a : b)
KERNPORT_REDUCE(reduce_max_sync, int, a < b ? b : a)
KERNPORT_REDUCE(reduce_add_sync, unsigned, a + b)
KERNPORT_REDUCE(reduce_min_sync, unsigned, a < b ? a : b)
KERNPORT_REDUCE(reduce_max_sync, unsigned, a < b ? b : a)
KERNPORT_REDUCE(reduce_and_sync, unsigned, a & b)
KERNPORT_REDUCE(reduce_or_sync, unsigned, a | b)
KERNPORT_REDUCE(reduce_xor_sync, unsigned, a ^ b)
#undef KERNPORT_REDUCE

#else

// NVIDIA's own width is 32, so the two families are one.
using namespace ::kernport;

#endif

}  // namespace native
}  // namespace kernport

#endif  // KERNPORT_WARP_NATIVE_H
