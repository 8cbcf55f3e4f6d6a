// The overloads of CUDA's atomic functions that HIP lacks. Each is a template,
// so it yields to a newer HIP's own function, or to yours.
#ifndef KERNPORT_ATOMICS_H
#define KERNPORT_ATOMICS_H

#if defined(__HIP__)

#include <hip/hip_runtime.h>
#include <type_traits>

struct __half;
struct __half2;
struct __hip_bfloat16;
struct __hip_bfloat162;

namespace kernport {
namespace atomics {

// Replaces *address by next(*address), and gives the old value.
template <int Scope, class Word, class Next>
__device__ inline typename std::remove_cv<Word>::type update(Word* address, Next next) {
  typename std::remove_cv<Word>::type old = __hip_atomic_load(address, __ATOMIC_RELAXED, Scope);
  while (!__hip_atomic_compare_exchange_strong(address, &old, next(old), __ATOMIC_RELAXED, __ATOMIC_RELAXED, Scope)) {
  }
  return old;
}

template <class To, class From>
__device__ inline To bits_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "the sizes differ");
  To to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
  return to;
}

// The sums work on bits, so this header needs neither type's definition.
struct half_sum {
  __device__ static unsigned short of(unsigned short a, unsigned short b) {
    return bits_as<unsigned short, _Float16>(bits_as<_Float16>(a) + bits_as<_Float16>(b));
  }
};
struct bfloat16_sum {
  __device__ static unsigned short of(unsigned short a, unsigned short b) {
    unsigned sum = bits_as<unsigned>(bits_as<float>(a * 0x10000u) + bits_as<float>(b * 0x10000u));
    if ((sum & 0x7fffffff) > 0x7f800000) return 0x7fff;
    return static_cast<unsigned short>((sum + 0x7fff + (sum >> 16 & 1)) >> 16);  // to nearest, ties to even
  }
};

// Adds one 16-bit float, or a pair of them.
template <class Sum, class Value>
__device__ inline Value add16(Value* address, const Value& value) {
  typedef typename std::conditional<sizeof(Value) == 2, unsigned short, unsigned>::type Word;
  unsigned addend = bits_as<Word>(value);
  return bits_as<Value>(update<__HIP_MEMORY_SCOPE_AGENT>(reinterpret_cast<Word*>(address), [addend](unsigned old) {
    unsigned high = sizeof(Word) == 2 ? 0 : Sum::of(old >> 16, addend >> 16);
    return static_cast<Word>(high << 16 | Sum::of(old & 0xffff, addend & 0xffff));
  }));
}

}  // namespace atomics
}  // namespace kernport

template <int = 0>
__device__ inline unsigned short atomicCAS(unsigned short* address, unsigned short expected, unsigned short value) {
  __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
  return expected;
}

#define KERNPORT_ADD16(Type, sum)                                                                  \
  template <class Value = Type>                                                                    \
  __device__ inline Value atomicAdd(Type* address, typename std::remove_cv<Value>::type value) {   \
    return kernport::atomics::add16<kernport::atomics::sum, Value>(address, value);                \
  }
KERNPORT_ADD16(__half, half_sum)
KERNPORT_ADD16(__half2, half_sum)
KERNPORT_ADD16(__hip_bfloat16, bfloat16_sum)
KERNPORT_ADD16(__hip_bfloat162, bfloat16_sum)
#undef KERNPORT_ADD16

#define KERNPORT_LONG_LONG(name, builtin)                                                          \
  template <int = 0>                                                                               \
  __device__ inline long long name(long long* address, long long value) {                          \
    return builtin(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);                    \
  }                                                                                                \
  template <int = 0>                                                                               \
  __device__ inline long long name##_system(long long* address, long long value) {                 \
    return builtin(address, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);                   \
  }
KERNPORT_LONG_LONG(atomicMin, __hip_atomic_fetch_min)
KERNPORT_LONG_LONG(atomicMax, __hip_atomic_fetch_max)
KERNPORT_LONG_LONG(atomicAnd, __hip_atomic_fetch_and)
KERNPORT_LONG_LONG(atomicOr, __hip_atomic_fetch_or)
KERNPORT_LONG_LONG(atomicXor, __hip_atomic_fetch_xor)
#undef KERNPORT_LONG_LONG

// As in CUDA, each element is added atomically, not the vector as a whole.
#define KERNPORT_VECTORS(name)                                                                     \
  template <int = 0>                                                                               \
  __device__ inline float2 name(float2* address, float2 value) {                                   \
    float* at = reinterpret_cast<float*>(address);                                                 \
    return make_float2(name(at, value.x), name(at + 1, value.y));                                  \
  }                                                                                                \
  template <int = 0>                                                                               \
  __device__ inline float4 name(float4* address, float4 value) {                                   \
    float* at = reinterpret_cast<float*>(address);                                                 \
    return make_float4(name(at, value.x), name(at + 1, value.y), name(at + 2, value.z), name(at + 3, value.w)); \
  }
KERNPORT_VECTORS(atomicAdd)
KERNPORT_VECTORS(atomicAdd_system)
#undef KERNPORT_VECTORS

template <int = 0>
__device__ inline unsigned atomicInc_system(unsigned* address, unsigned limit) {
  return kernport::atomics::update<__HIP_MEMORY_SCOPE_SYSTEM>(
      address, [limit](unsigned old) { return old >= limit ? 0 : old + 1; });
}
template <int = 0>
__device__ inline unsigned atomicDec_system(unsigned* address, unsigned limit) {
  return kernport::atomics::update<__HIP_MEMORY_SCOPE_SYSTEM>(
      address, [limit](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}

#endif

#endif  // KERNPORT_ATOMICS_H
