// HIP's votes and shuffles, which span the whole wavefront.
#ifndef __KP_AMDGCN_WAVEFRONT_H
#define __KP_AMDGCN_WAVEFRONT_H

static constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE;

__KP_DEVICE unsigned __lane_id() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }
__KP_DEVICE uint64_t __lanemask_eq() { return uint64_t(1) << __lane_id(); }
__KP_DEVICE uint64_t __lanemask_lt() { return __lanemask_eq() - 1; }
__KP_DEVICE uint64_t __lanemask_gt() { return ~uint64_t(0) >> (64 - warpSize) & ~(__lanemask_lt() | __lanemask_eq()); }

__KP_DEVICE unsigned long long __ballot(int vote) {
#if __AMDGCN_WAVEFRONT_SIZE == 64
  return __builtin_amdgcn_ballot_w64(vote != 0);
#else
  return __builtin_amdgcn_ballot_w32(vote != 0);
#endif
}
__KP_DEVICE unsigned long long __ballot64(int vote) { return __ballot(vote); }
__KP_DEVICE int __any(int vote) { return __ballot(vote) != 0; }
__KP_DEVICE int __all(int vote) { return __ballot(!vote) == 0; }

// Only the source lane need have set a shuffled value.
#define __KP_UNSET __attribute__((maybe_undef))

namespace __kp {

template <class Value> __KP_DEVICE Value from_lane(const Value& value, int lane) {
  int words[(sizeof(Value) + 3) / 4] = {};
  __builtin_memcpy(words, (const void*)&value, sizeof value);
  for (int& word : words) word = __builtin_amdgcn_ds_bpermute(lane * 4, word);
  Value result = value;
  __builtin_memcpy((void*)&result, words, sizeof value);
  return result;
}

// Each gives the source lane in a wavefront cut into parts of `width` lanes.
__KP_DEVICE int part_start(int width) { return __lane_id() & ~(width - 1); }
__KP_DEVICE int lane_at(int lane, int width) { return part_start(width) + (lane & (width - 1)); }
__KP_DEVICE int lane_up(unsigned delta, int width) { return __lane_id() - (delta <= (__lane_id() & (width - 1)) ? delta : 0); }
__KP_DEVICE int lane_down(unsigned delta, int width) {
  return __lane_id() + (delta < width - (__lane_id() & (width - 1)) ? delta : 0);
}
__KP_DEVICE int lane_across(int bits, int width) {
  const int lane = __lane_id() ^ bits;
  return lane < part_start(width) + width ? lane : __lane_id();
}

}  // namespace __kp

#define __KP_SHUFFLE(Value, name, Operand, source)                                          \
  __KP_DEVICE Value name(__KP_UNSET Value value, Operand operand, int width = warpSize) {   \
    return __kp::from_lane(value, __kp::source(operand, width));                            \
  }
#define __KP_SHUFFLES(Value)                             \
  __KP_SHUFFLE(Value, __shfl, int, lane_at)              \
  __KP_SHUFFLE(Value, __shfl_up, unsigned, lane_up)      \
  __KP_SHUFFLE(Value, __shfl_down, unsigned, lane_down)  \
  __KP_SHUFFLE(Value, __shfl_xor, int, lane_across)
__KP_SHUFFLES(int)
__KP_SHUFFLES(unsigned)
__KP_SHUFFLES(long)
__KP_SHUFFLES(unsigned long)
__KP_SHUFFLES(long long)
__KP_SHUFFLES(unsigned long long)
__KP_SHUFFLES(float)
__KP_SHUFFLES(double)

// The forms with a mask, from HIP 6.2. As templates, they lose to a program's own.
#define __KP_MASKED(name, Operand)                                                                     \
  template <class Mask, class Value>                                                                   \
  __KP_DEVICE auto name##_sync(Mask, __KP_UNSET Value value, Operand operand, int width = warpSize)    \
      -> decltype(name(value, operand, width)) {                                                       \
    static_assert(sizeof(Mask) == 8, "a mask of lanes has 64 bits in HIP");                            \
    return name(value, operand, width);                                                                \
  }
__KP_MASKED(__shfl, int)
__KP_MASKED(__shfl_up, unsigned)
__KP_MASKED(__shfl_down, unsigned)
__KP_MASKED(__shfl_xor, int)

template <class Mask> __KP_DEVICE unsigned long long __ballot_sync(Mask mask, int vote) {
  static_assert(sizeof(Mask) == 8, "a mask of lanes has 64 bits in HIP");
  return __ballot(vote) & mask;
}
template <class Mask> __KP_DEVICE int __any_sync(Mask mask, int vote) { return __ballot_sync(mask, vote) != 0; }
template <class Mask> __KP_DEVICE int __all_sync(Mask mask, int vote) { return __ballot_sync(mask, !vote) == 0; }
template <class = void> __KP_DEVICE unsigned long long __activemask() { return __ballot(1); }

// The lanes are already together; the fences keep memory accesses on their side.
template <class Mask = unsigned long long> __KP_DEVICE void __syncwarp(Mask = 0) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#endif
