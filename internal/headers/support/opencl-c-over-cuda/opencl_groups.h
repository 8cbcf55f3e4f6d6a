// OpenCL C's work-group and sub-group functions. A sub-group is a warp, or a wavefront.
#ifndef KERNPORT_OPENCL_GROUPS_H
#define KERNPORT_OPENCL_GROUPS_H

#include "opencl_integer.h"
#include "opencl_work_items.h"

namespace kernport {
inline namespace opencl {
namespace groups {

typedef unsigned long long word;

__device__ inline unsigned rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
__device__ inline unsigned threads() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ inline unsigned at_most_a_warp(unsigned count) { return count < unsigned(warpSize) ? count : unsigned(warpSize); }

}  // namespace groups

__device__ inline unsigned get_sub_group_id() { return groups::rank() / warpSize; }
__device__ inline unsigned get_sub_group_local_id() { return groups::rank() % warpSize; }
__device__ inline unsigned get_sub_group_size() { return groups::at_most_a_warp(groups::threads() - get_sub_group_id() * warpSize); }
__device__ inline unsigned get_max_sub_group_size() { return groups::at_most_a_warp(groups::threads()); }
__device__ inline unsigned get_num_sub_groups() { return (groups::threads() + warpSize - 1) / warpSize; }
__device__ inline unsigned get_enqueued_num_sub_groups() { return get_num_sub_groups(); }

#if defined(__HIP__)
#define KERNPORT_SHUFFLE(bits, from) __shfl(bits, int(from))
#define KERNPORT_SYNC_WARP() (__threadfence_block(), __builtin_amdgcn_wave_barrier(), __threadfence_block())
#else
#define KERNPORT_MEMBERS (0xffffffffu >> (32 - get_sub_group_size()))
#define KERNPORT_SHUFFLE(bits, from) __shfl_sync(KERNPORT_MEMBERS, bits, int(from))
#define KERNPORT_SYNC_WARP() __syncwarp(KERNPORT_MEMBERS)
#endif

__device__ inline void sub_group_barrier(unsigned /* flags */ = 0) { KERNPORT_SYNC_WARP(); }

template <class T> __device__ inline T sub_group_shuffle(T x, unsigned from) {
  const pick<sizeof(T) == 8, groups::word, unsigned> bits = as<unsigned_of<T>>(x);
  const groups::word found = KERNPORT_SHUFFLE(bits, from);
  return as<T>(unsigned_of<T>(found));
}

#undef KERNPORT_MEMBERS
#undef KERNPORT_SHUFFLE
#undef KERNPORT_SYNC_WARP

template <class T> __device__ inline T sub_group_broadcast(T x, unsigned from) { return sub_group_shuffle(x, from); }
template <class T> __device__ inline T sub_group_shuffle_xor(T x, unsigned mask) { return sub_group_shuffle(x, get_sub_group_local_id() ^ mask); }
template <class T> __device__ inline T sub_group_shuffle_up(T x, unsigned by) { return sub_group_shuffle(x, get_sub_group_local_id() - by); }
template <class T> __device__ inline T sub_group_shuffle_down(T x, unsigned by) { return sub_group_shuffle(x, get_sub_group_local_id() + by); }

namespace groups {

enum operation { add, min, max };

template <operation op, class T> __device__ inline T combined(T a, T b) {
  return op == add ? T(wrapping<T>(a) + wrapping<T>(b)) : op == min ? opencl::min(a, b) : opencl::max(a, b);
}

template <class T> __device__ inline T extreme(bool high, std::true_type) { return high ? highest<T>() : lowest<T>(); }
template <class T> __device__ inline T extreme(bool high, std::false_type) { return T(high ? INFINITY : -INFINITY); }
template <operation op, class T> __device__ inline T identity() {
  return op == add ? T(0) : extreme<T>(op == min, typename std::is_integral<T>::type());
}

template <operation op, class T> __device__ inline T warp_inclusive(T x) {
  const unsigned own = get_sub_group_local_id();
  for (unsigned by = 1; by < unsigned(warpSize); by *= 2) {
    const T earlier = sub_group_shuffle(x, own >= by ? own - by : own);
    if (own >= by) x = combined<op>(earlier, x);
  }
  return x;
}

// The value of the lane before.
template <operation op, class T> __device__ inline T shifted(T x) {
  const unsigned own = get_sub_group_local_id();
  const T earlier = sub_group_shuffle(x, own > 0 ? own - 1 : own);
  return own > 0 ? earlier : identity<op, T>();
}

// One for each warp of the largest block.
__device__ inline word *slots() {
  __shared__ word all[32];
  return all;
}

// Combines the last inclusive values of the block's first warps.
template <operation op, class T> __device__ inline T first_warps(T inclusive, unsigned count) {
  if (get_sub_group_local_id() + 1 == get_sub_group_size()) slots()[get_sub_group_id()] = integers::bits(inclusive);
  __syncthreads();
  T total = identity<op, T>();
  for (unsigned i = 0; i < count; i++) total = combined<op>(total, as<T>(unsigned_of<T>(slots()[i])));
  __syncthreads();
  return total;
}

}  // namespace groups

#define KERNPORT_COLLECTIVE(name, op, ...)                   \
  template <class T> __device__ inline T name(T x) {         \
    const T inclusive = groups::warp_inclusive<groups::op>(x); \
    __VA_ARGS__;                                             \
  }
#define KERNPORT_COLLECTIVES(op)                                                                                            \
  KERNPORT_COLLECTIVE(sub_group_scan_inclusive_##op, op, return inclusive)                                                  \
  KERNPORT_COLLECTIVE(sub_group_scan_exclusive_##op, op, return groups::shifted<groups::op>(inclusive))                     \
  KERNPORT_COLLECTIVE(sub_group_reduce_##op, op, return sub_group_shuffle(inclusive, get_sub_group_size() - 1))             \
  KERNPORT_COLLECTIVE(work_group_reduce_##op, op, return groups::first_warps<groups::op>(inclusive, get_num_sub_groups()))  \
  KERNPORT_COLLECTIVE(work_group_scan_inclusive_##op, op, const T before = groups::first_warps<groups::op>(inclusive, get_sub_group_id()); \
                      return groups::combined<groups::op>(before, inclusive))                                               \
  KERNPORT_COLLECTIVE(work_group_scan_exclusive_##op, op, const T before = groups::first_warps<groups::op>(inclusive, get_sub_group_id()); \
                      return groups::combined<groups::op>(before, groups::shifted<groups::op>(inclusive)))
KERNPORT_COLLECTIVES(add)
KERNPORT_COLLECTIVES(min)
KERNPORT_COLLECTIVES(max)
#undef KERNPORT_COLLECTIVES
#undef KERNPORT_COLLECTIVE

__device__ inline int sub_group_all(int test) { return sub_group_reduce_min(int(test != 0)); }
__device__ inline int sub_group_any(int test) { return sub_group_reduce_max(int(test != 0)); }
__device__ inline int work_group_all(int test) { return __syncthreads_and(test != 0) != 0; }
__device__ inline int work_group_any(int test) { return __syncthreads_or(test != 0) != 0; }

template <class T> __device__ inline T work_group_broadcast(T value, size_t x, size_t y = 0, size_t z = 0) {
  if (groups::rank() == x + get_local_size(0) * (y + get_local_size(1) * z)) *groups::slots() = integers::bits(value);
  __syncthreads();
  value = as<T>(unsigned_of<T>(*groups::slots()));
  __syncthreads();
  return value;
}

}  // namespace opencl
}  // namespace kernport

#endif
