// CUDA's 32-lane warps on any GPU. Each half of a 64-lane wavefront acts as one
// warp, with its own lane numbers and 32-bit masks.
//
// AMD's lanes run in lockstep, so the lanes that a mask names must reach the
// same call: calls in the two branches of an `if` do not meet.
#ifndef KERNPORT_WARP_H
#define KERNPORT_WARP_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__) || defined(__HIP_PLATFORM_HCC__) || \
    defined(__HIP_PLATFORM_NVIDIA__)
#include <hip/hip_runtime.h>
#endif
#include <stdint.h>
#include <type_traits>

namespace kernport {

constexpr int warp_size = 32;

// The width that kernels see on a device that reports `reported` lanes.
constexpr int host_warp_size(int reported) { return reported > warp_size ? warp_size : reported; }

#if defined(HIP_VERSION_MAJOR) && defined(hipStreamDefault)
inline hipError_t device_attribute(int* value, hipDeviceAttribute_t attribute, int device) {
  hipError_t status = hipDeviceGetAttribute(value, attribute, device);
  if (status == hipSuccess && attribute == hipDeviceAttributeWarpSize) *value = host_warp_size(*value);
  return status;
}
#endif
#if defined(cudaStreamDefault) && !defined(__HIP__)
inline cudaError_t device_attribute(int* value, cudaDeviceAttr attribute, int device) {
  return cudaDeviceGetAttribute(value, attribute, device);
}
#endif

#if defined(__HIP__)

// Lane numbers and masks in this namespace span the whole wavefront.
namespace wave {

typedef uint64_t mask;

// The type that CUDA's overloads pick: small integers promote, and a proxy
// gives its value. Half, bfloat16 and what doesn't convert stay as they are.
__device__ int overload(int);
__device__ unsigned overload(unsigned);
__device__ long overload(long);
__device__ unsigned long overload(unsigned long);
__device__ long long overload(long long);
__device__ unsigned long long overload(unsigned long long);
__device__ float overload(float);
__device__ double overload(double);
template <class Value, class = typename std::enable_if<sizeof(Value) != 2 || !std::is_class<Value>::value>::type>
__device__ auto pick(const Value* value, int) -> decltype(wave::overload(*value));
template <class Value>
__device__ typename std::remove_cv<Value>::type pick(const Value*, long);
template <class Value>
using operand = decltype(wave::pick(static_cast<const Value*>(nullptr), 0));

// What `value` is in `lane`. Values travel by reference because only the source
// lane need have set one, and clang assumes that a by-value argument is set.
template <class Result, class Value>
__device__ inline Result read(const Value& value, int lane) {
  Result result = static_cast<Result>(value);
  int words[(sizeof(Result) + 3) / 4] = {};
  __builtin_memcpy(words, static_cast<const void*>(&result), sizeof(Result));
  for (int& word : words) word = __builtin_amdgcn_ds_bpermute(lane * 4, word);
  __builtin_memcpy(static_cast<void*>(&result), words, sizeof(Result));
  return result;
}

// The caller's `width` lanes within a warp of `lanes`. It finds a shuffle's source
// as NVIDIA's hardware does, also where the width or the operand is out of range.
class segment {
 public:
  __device__ segment(int width, int lanes)
      : self_(static_cast<int>(__lane_id())), wrap_(lanes - 1), inner_(~(lanes - width) & wrap_) {}
  __device__ int at(int lane) const { return first() | (lane & inner_); }
  __device__ int up(int delta) const { return or_self(self_ - (delta & wrap_), first()); }
  __device__ int down(int delta) const { return or_self(self_ + (delta & wrap_), 0); }
  __device__ int across(int bits) const { return or_self(self_ ^ (bits & wrap_), 0); }

 private:
  __device__ int first() const { return self_ & ~inner_; }
  __device__ int or_self(int lane, int lowest) const { return lane >= lowest && lane <= (self_ | inner_) ? lane : self_; }
  int self_, wrap_, inner_;
};

// Those of `members` whose value has the same bits as the caller's.
template <class Value>
__device__ inline mask match(mask members, const Value& value) {
  static_assert(sizeof(operand<Value>) <= sizeof(mask), "a matched value has at most 64 bits");
  operand<Value> own = static_cast<operand<Value>>(value);
  mask bits = 0, peers = 0;
  __builtin_memcpy(&bits, &own, sizeof own);
  for (mask left = members; left != 0;) {
    bool same = read<mask>(bits, __builtin_ctzll(left)) == bits;
    mask found = __ballot(same) & members;
    if (same) peers = found;
    left &= (left - 1) & ~found;
  }
  return peers;
}

template <class Value, class Combine>
__device__ inline Value reduce(mask members, int lanes, Value value, Combine combine) {
  if (__builtin_popcountll(members) == lanes) {
    for (int bit = lanes / 2; bit > 0; bit /= 2) value = combine(value, read<Value>(value, __lane_id() ^ bit));
    return value;
  }
  Value total = value;
  for (mask left = members; left != 0; left &= left - 1) {
    Value next = read<Value>(value, __builtin_ctzll(left));
    total = left == members ? next : combine(total, next);
  }
  return total;
}

// The first lane of the caller's warp.
__device__ inline unsigned base() { return __lane_id() & 32; }

// The running lanes that a warp's mask names.
__device__ inline mask members(unsigned named) { return __ballot(1) & (static_cast<mask>(named) << base()); }

__device__ inline unsigned in_warp(mask lanes) { return static_cast<unsigned>(lanes >> base()); }

}  // namespace wave

__device__ inline unsigned lane_id() { return __lane_id() & 31; }
__device__ inline unsigned activemask() { return wave::in_warp(__ballot(1)); }

// The lanes are already together; the fences keep memory accesses on their side.
__device__ inline void syncwarp(unsigned = 0xffffffffu) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

template <class Value>
__device__ inline wave::operand<Value> shfl_sync(unsigned, const Value& value, int lane, int width = warp_size) {
  return wave::read<wave::operand<Value>>(value, wave::segment(width, warp_size).at(lane));
}
template <class Value>
__device__ inline wave::operand<Value> shfl_up_sync(unsigned, const Value& value, unsigned delta, int width = warp_size) {
  return wave::read<wave::operand<Value>>(value, wave::segment(width, warp_size).up(delta));
}
template <class Value>
__device__ inline wave::operand<Value> shfl_down_sync(unsigned, const Value& value, unsigned delta, int width = warp_size) {
  return wave::read<wave::operand<Value>>(value, wave::segment(width, warp_size).down(delta));
}
template <class Value>
__device__ inline wave::operand<Value> shfl_xor_sync(unsigned, const Value& value, int bits, int width = warp_size) {
  return wave::read<wave::operand<Value>>(value, wave::segment(width, warp_size).across(bits));
}

__device__ inline unsigned ballot_sync(unsigned mask, int vote) { return wave::in_warp(__ballot(vote)) & mask; }
__device__ inline int any_sync(unsigned mask, int vote) { return ballot_sync(mask, vote) != 0; }
__device__ inline int all_sync(unsigned mask, int vote) { return ballot_sync(mask, !vote) == 0; }
__device__ inline int uni_sync(unsigned mask, int vote) { return any_sync(mask, vote) == all_sync(mask, vote); }

template <class Value>
__device__ inline unsigned match_any_sync(unsigned mask, const Value& value) {
  return wave::in_warp(wave::match(wave::members(mask), value));
}
template <class Value>
__device__ inline unsigned match_all_sync(unsigned mask, const Value& value, int* same) {
  wave::mask members = wave::members(mask);
  *same = wave::match(members, value) == members;
  return *same ? wave::in_warp(members) : 0;
}

#define KERNPORT_REDUCE(name, Value, combined)                                                     \
  __device__ inline Value name(unsigned mask, Value value) {                                       \
    return wave::reduce(wave::members(mask), warp_size, value,                                     \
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

#elif defined(__CUDACC__)

__device__ inline unsigned lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
__device__ inline unsigned activemask() { return __activemask(); }
__device__ inline void syncwarp(unsigned mask = 0xffffffffu) { __syncwarp(mask); }

// As templates, these cost nothing on an architecture that lacks one.
#define KERNPORT_FORWARD(name)                                                                     \
  template <class... Args>                                                                         \
  __device__ inline auto name(unsigned mask, Args... args) -> decltype(__##name(mask, args...)) {  \
    return __##name(mask, args...);                                                                \
  }
KERNPORT_FORWARD(shfl_sync)
KERNPORT_FORWARD(shfl_up_sync)
KERNPORT_FORWARD(shfl_down_sync)
KERNPORT_FORWARD(shfl_xor_sync)
KERNPORT_FORWARD(ballot_sync)
KERNPORT_FORWARD(any_sync)
KERNPORT_FORWARD(all_sync)
KERNPORT_FORWARD(uni_sync)
KERNPORT_FORWARD(match_any_sync)
KERNPORT_FORWARD(match_all_sync)
KERNPORT_FORWARD(reduce_add_sync)
KERNPORT_FORWARD(reduce_min_sync)
KERNPORT_FORWARD(reduce_max_sync)
KERNPORT_FORWARD(reduce_and_sync)
KERNPORT_FORWARD(reduce_or_sync)
KERNPORT_FORWARD(reduce_xor_sync)
#undef KERNPORT_FORWARD

#endif

#if defined(__HIP__) || defined(__CUDACC__)

__device__ inline unsigned lanemask_eq() { return 1u << lane_id(); }
__device__ inline unsigned lanemask_lt() { return lanemask_eq() - 1; }
__device__ inline unsigned lanemask_le() { return lanemask_lt() | lanemask_eq(); }
__device__ inline unsigned lanemask_gt() { return ~lanemask_le(); }
__device__ inline unsigned lanemask_ge() { return ~lanemask_lt(); }

// The warp's index in its block.
__device__ inline unsigned warp_id() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) / warp_size;
}

// The forms from before CUDA 9 act on the lanes that are running.
__device__ inline unsigned ballot(int vote) { return ballot_sync(activemask(), vote); }
__device__ inline int any(int vote) { return any_sync(activemask(), vote); }
__device__ inline int all(int vote) { return all_sync(activemask(), vote); }

#define KERNPORT_MASKLESS(name, Operand)                                                           \
  template <class Value>                                                                           \
  __device__ inline auto name(const Value& value, Operand operand, int width = warp_size)          \
      -> decltype(kernport::name##_sync(0u, value, operand, width)) {                              \
    return kernport::name##_sync(activemask(), value, operand, width);                             \
  }
KERNPORT_MASKLESS(shfl, int)
KERNPORT_MASKLESS(shfl_up, unsigned)
KERNPORT_MASKLESS(shfl_down, unsigned)
KERNPORT_MASKLESS(shfl_xor, int)
#undef KERNPORT_MASKLESS

#endif

}  // namespace kernport

#endif  // KERNPORT_WARP_H
