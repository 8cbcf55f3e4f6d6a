// nvcc's __nv_atomic built-ins, for HIP. Orders and scopes are kept or widened:
// a cluster becomes the device.
#ifndef KERNPORT_NV_ATOMIC_H
#define KERNPORT_NV_ATOMIC_H

#if defined(__HIP__)

#include <hip/hip_runtime.h>
#include <cstdint>
#include <type_traits>

enum {
  __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

namespace kernport {
namespace nv_atomic {

template <class Value>
using plain = typename std::remove_cv<Value>::type;

// The integer in which a Value is loaded, stored and compared.
template <class Value>
using word = typename std::enable_if<
    sizeof(Value) <= 8 && (sizeof(Value) & (sizeof(Value) - 1)) == 0,
    typename std::conditional<
        sizeof(Value) <= 2, typename std::conditional<sizeof(Value) == 1, unsigned char, unsigned short>::type,
        typename std::conditional<sizeof(Value) == 4, unsigned, std::uint64_t>::type>::type>::type;

template <class Value>
__device__ inline word<Value>* word_at(const volatile Value* address) {
  return reinterpret_cast<word<Value>*>(const_cast<Value*>(address));
}

template <class To, class From>
__device__ inline To bits_as(From from) {
  To to;
  __builtin_memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof to);
  return to;
}

// CUDA treats a thread's scope as its block's.
__device__ inline int hip_scope(int scope) {
  return scope <= __NV_THREAD_SCOPE_BLOCK    ? __HIP_MEMORY_SCOPE_WORKGROUP
         : scope <= __NV_THREAD_SCOPE_DEVICE ? __HIP_MEMORY_SCOPE_AGENT
                                             : __HIP_MEMORY_SCOPE_SYSTEM;
}

// Clang's weaker orders cover one address space, where CUDA's cover shared and
// global memory together.
__device__ inline int hip_order(int order) { return order == __NV_ATOMIC_RELAXED ? __ATOMIC_RELAXED : __ATOMIC_SEQ_CST; }

// Older compilers have no built-in to subtract; the least integer must wrap.
template <class Value>
__device__ inline Value negated(Value value) {
  return static_cast<Value>(-static_cast<typename std::conditional<std::is_integral<Value>::value, word<Value>, Value>::type>(value));
}

}  // namespace nv_atomic
}  // namespace kernport

template <class Value>
__device__ inline kernport::nv_atomic::plain<Value> __nv_atomic_load_n(Value* address, int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  using namespace kernport::nv_atomic;
  return bits_as<plain<Value>>(__hip_atomic_load(word_at(address), hip_order(order), hip_scope(scope)));
}

template <class Value>
__device__ inline void __nv_atomic_store_n(Value* address, kernport::nv_atomic::plain<Value> value, int order,
                                           int scope = __NV_THREAD_SCOPE_SYSTEM) {
  using namespace kernport::nv_atomic;
  __hip_atomic_store(word_at(address), bits_as<word<Value>>(value), hip_order(order), hip_scope(scope));
}

template <class Value>
__device__ inline kernport::nv_atomic::plain<Value> __nv_atomic_exchange_n(Value* address, kernport::nv_atomic::plain<Value> value,
                                                                          int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  using namespace kernport::nv_atomic;
  return bits_as<plain<Value>>(__hip_atomic_exchange(word_at(address), bits_as<word<Value>>(value), hip_order(order), hip_scope(scope)));
}

// CUDA ignores `weak`, and gives both outcomes the stronger of the two orders.
template <class Value>
__device__ inline bool __nv_atomic_compare_exchange_n(Value* address, kernport::nv_atomic::plain<Value>* expected,
                                                      kernport::nv_atomic::plain<Value> value, bool /* weak */, int success,
                                                      int failure, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  using namespace kernport::nv_atomic;
  int order = hip_order(success != __NV_ATOMIC_RELAXED ? success : failure);
  word<Value> seen = bits_as<word<Value>>(*expected);
  bool stored = __hip_atomic_compare_exchange_strong(word_at(address), &seen, bits_as<word<Value>>(value), order, order,
                                                     hip_scope(scope));
  if (!stored) *expected = bits_as<plain<Value>>(seen);
  return stored;
}

template <class Value, class Copy>
__device__ inline void __nv_atomic_load(Value* address, Copy* result, int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  *result = __nv_atomic_load_n(address, order, scope);
}
template <class Value, class Copy>
__device__ inline void __nv_atomic_store(Value* address, Copy* value, int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  __nv_atomic_store_n(address, *value, order, scope);
}
template <class Value, class Copy, class Old>
__device__ inline void __nv_atomic_exchange(Value* address, Copy* value, Old* result, int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  *result = __nv_atomic_exchange_n(address, *value, order, scope);
}
template <class Value, class Copy>
__device__ inline bool __nv_atomic_compare_exchange(Value* address, kernport::nv_atomic::plain<Value>* expected, Copy* value,
                                                    bool weak, int success, int failure, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  return __nv_atomic_compare_exchange_n(address, expected, *value, weak, success, failure, scope);
}

#define KERNPORT_FETCH(fetch, name, builtin, operand)                                              \
  template <class Value>                                                                           \
  __device__ inline kernport::nv_atomic::plain<Value> fetch(                                       \
      Value* address, kernport::nv_atomic::plain<Value> value, int order, int scope = __NV_THREAD_SCOPE_SYSTEM) { \
    return builtin(address, operand, kernport::nv_atomic::hip_order(order), kernport::nv_atomic::hip_scope(scope)); \
  }                                                                                                \
  template <class Value>                                                                           \
  __device__ inline void name(Value* address, kernport::nv_atomic::plain<Value> value, int order,  \
                              int scope = __NV_THREAD_SCOPE_SYSTEM) {                              \
    fetch(address, value, order, scope);                                                           \
  }
KERNPORT_FETCH(__nv_atomic_fetch_add, __nv_atomic_add, __hip_atomic_fetch_add, value)
KERNPORT_FETCH(__nv_atomic_fetch_sub, __nv_atomic_sub, __hip_atomic_fetch_add, kernport::nv_atomic::negated(value))
KERNPORT_FETCH(__nv_atomic_fetch_and, __nv_atomic_and, __hip_atomic_fetch_and, value)
KERNPORT_FETCH(__nv_atomic_fetch_or, __nv_atomic_or, __hip_atomic_fetch_or, value)
KERNPORT_FETCH(__nv_atomic_fetch_xor, __nv_atomic_xor, __hip_atomic_fetch_xor, value)
KERNPORT_FETCH(__nv_atomic_fetch_min, __nv_atomic_min, __hip_atomic_fetch_min, value)
KERNPORT_FETCH(__nv_atomic_fetch_max, __nv_atomic_max, __hip_atomic_fetch_max, value)
#undef KERNPORT_FETCH

template <int = 0>
__device__ inline void __nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
  if (order == __NV_ATOMIC_RELAXED) return;
  if (scope <= __NV_THREAD_SCOPE_BLOCK) __threadfence_block();
  else if (scope <= __NV_THREAD_SCOPE_DEVICE) __threadfence();
  else __threadfence_system();
}

#endif

#endif  // KERNPORT_NV_ATOMIC_H
