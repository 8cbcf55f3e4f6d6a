// The warp functions by the vendors' names. All work-items of a group must make each call together.
#ifndef KERNPORT_CLCPP_WARPS_H
#define KERNPORT_CLCPP_WARPS_H

#include "cl_warps.h"
#include "core.h"

namespace kernport::cl {

KERNPORT_INLINE __local kernport_warps *warps() { return (__local kernport_warps *)&local_variable<kernport_warps, 1>(0); }

// What `value` is in `lane`, for any type that is copied by its bytes.
template <class T> KERNPORT_INLINE T read_lane(T value, int lane) {
  ulong words[(sizeof(T) + 7) / 8] = {};
  __builtin_memcpy((void *)words, (const void *)&value, sizeof(T));
  for (size_t i = 0; i < sizeof words / 8; i++) words[i] = kernport_read_lane(warps(), words[i], lane);
  __builtin_memcpy((void *)&value, (const void *)words, sizeof(T));
  return value;
}

// The type that the vendors' overloads pick: small integers and enumerations promote.
template <class T, bool = __is_arithmetic(T) || __is_enum(T)> struct exchanged { typedef T type; };
template <class T> struct exchanged<T, true> { typedef decltype(+T()) type; };

}  // namespace kernport::cl

KERNPORT_INLINE void kernport_set_active(bool active) { kernport_set_active(kernport::cl::warps(), active); }
KERNPORT_INLINE bool kernport_is_active() { return kernport_is_active(kernport::cl::warps()); }
KERNPORT_INLINE bool kernport_any_active(bool active) { return kernport_any_active(kernport::cl::warps(), active); }

KERNPORT_INLINE void __syncthreads() { kernport_meet(); }
KERNPORT_INLINE void __syncwarp(kernport_mask = ~kernport_mask(0)) { kernport_meet(); }
KERNPORT_INLINE kernport_mask __activemask() { return kernport_activemask(kernport::cl::warps()); }
KERNPORT_INLINE uint __lane_id() { return kernport_lane(); }

#define KERNPORT_VOTE(Result, name) \
  KERNPORT_INLINE Result __##name(int vote) { return kernport_##name(kernport::cl::warps(), vote); }
KERNPORT_VOTE(int, syncthreads_count)
KERNPORT_VOTE(int, syncthreads_and)
KERNPORT_VOTE(int, syncthreads_or)
KERNPORT_VOTE(int, any)
KERNPORT_VOTE(int, all)
KERNPORT_VOTE(kernport_mask, ballot)

#define KERNPORT_MASKED(Result, name, T) \
  KERNPORT_INLINE Result __##name(kernport_mask mask, T value) { return kernport_##name(kernport::cl::warps(), mask, value); }
KERNPORT_MASKED(int, any_sync, int)
KERNPORT_MASKED(int, all_sync, int)
KERNPORT_MASKED(int, uni_sync, int)
KERNPORT_MASKED(kernport_mask, ballot_sync, int)
KERNPORT_MASKED(int, reduce_add_sync, int)
KERNPORT_MASKED(int, reduce_min_sync, int)
KERNPORT_MASKED(int, reduce_max_sync, int)
KERNPORT_MASKED(uint, reduce_add_sync, uint)
KERNPORT_MASKED(uint, reduce_min_sync, uint)
KERNPORT_MASKED(uint, reduce_max_sync, uint)
KERNPORT_MASKED(uint, reduce_and_sync, uint)
KERNPORT_MASKED(uint, reduce_or_sync, uint)
KERNPORT_MASKED(uint, reduce_xor_sync, uint)

template <class T> KERNPORT_INLINE kernport_mask __match_any_sync(kernport_mask mask, T value) {
  return kernport_match_any_sync(kernport::cl::warps(), mask, value);
}
template <class T> KERNPORT_INLINE kernport_mask __match_all_sync(kernport_mask mask, T value, int *same) {
  return kernport_match_all_sync(kernport::cl::warps(), mask, value, same);
}
template <class T> KERNPORT_INLINE kernport_mask __match_any(T value) { return __match_any_sync(~kernport_mask(0), value); }
template <class T> KERNPORT_INLINE kernport_mask __match_all(T value, int *same) { return __match_all_sync(~kernport_mask(0), value, same); }

#define KERNPORT_SHUFFLE(name, Operand)                                                                              \
  template <class T, class Result = typename kernport::cl::exchanged<T>::type>                                       \
  KERNPORT_INLINE Result __##name(T value, Operand operand, int width = warpSize) {                                  \
    return kernport::cl::read_lane<Result>(value, kernport_source_##name(operand, width));                           \
  }                                                                                                                  \
  template <class T, class Result = typename kernport::cl::exchanged<T>::type>                                       \
  KERNPORT_INLINE Result __##name##_sync(kernport_mask, T value, Operand operand, int width = warpSize) {            \
    return kernport::cl::read_lane<Result>(value, kernport_source_##name(operand, width));                           \
  }
KERNPORT_SHUFFLE(shfl, int)
KERNPORT_SHUFFLE(shfl_up, uint)
KERNPORT_SHUFFLE(shfl_down, uint)
KERNPORT_SHUFFLE(shfl_xor, int)

#undef KERNPORT_SHUFFLE
#undef KERNPORT_MASKED
#undef KERNPORT_VOTE

#endif
