// OpenCL's atomic functions and fences under their own names, for CUDA and HIP.
// They serve where a type, order or scope is not settled until the code is compiled or run.
#ifndef KERNPORT_OPENCL_ATOMICS_H
#define KERNPORT_OPENCL_ATOMICS_H

#include "hip_atomic_builtins.h"

#if defined(__HIP__) || defined(__CUDACC__)

#include <type_traits>
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

// The numbers are those of clang's OpenCL.
enum memory_order {
  memory_order_relaxed = __ATOMIC_RELAXED,
  memory_order_acquire = __ATOMIC_ACQUIRE,
  memory_order_release = __ATOMIC_RELEASE,
  memory_order_acq_rel = __ATOMIC_ACQ_REL,
  memory_order_seq_cst = __ATOMIC_SEQ_CST
};
enum memory_scope {
  memory_scope_work_item,
  memory_scope_work_group,
  memory_scope_device,
  memory_scope_all_svm_devices,
  memory_scope_all_devices = memory_scope_all_svm_devices,
  memory_scope_sub_group
};

namespace kernport {
namespace opencl_atomics {

template <class T>
using plain = typename std::remove_cv<T>::type;

__device__ inline int hip_scope(int scope) {
  return scope == memory_scope_device            ? __HIP_MEMORY_SCOPE_AGENT
         : scope == memory_scope_all_svm_devices ? __HIP_MEMORY_SCOPE_SYSTEM
                                                 : __HIP_MEMORY_SCOPE_WORKGROUP;
}

// Older compilers have no built-in to subtract; the least integer must wrap.
template <class T>
__device__ inline T negated(T value) {
  return static_cast<T>(-static_cast<typename std::conditional<std::is_integral<T>::value, unsigned long long, T>::type>(value));
}

}  // namespace opencl_atomics
}  // namespace kernport

#define KERNPORT_PLAIN kernport::opencl_atomics::plain<T>
#define KERNPORT_SCOPE kernport::opencl_atomics::hip_scope(scope)

#define KERNPORT_UPDATE(Result, name, builtin, operand)                                            \
  template <class T>                                                                               \
  __device__ inline Result name##_explicit(T* at, KERNPORT_PLAIN value, int order, int scope = memory_scope_device) { \
    return builtin(at, operand, order, KERNPORT_SCOPE);                                            \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ inline Result name(T* at, KERNPORT_PLAIN value) {                                     \
    return name##_explicit(at, value, memory_order_seq_cst);                                       \
  }
KERNPORT_UPDATE(void, atomic_store, __hip_atomic_store, value)
KERNPORT_UPDATE(KERNPORT_PLAIN, atomic_exchange, __hip_atomic_exchange, value)
KERNPORT_UPDATE(KERNPORT_PLAIN, atomic_fetch_add, __hip_atomic_fetch_add, value)
KERNPORT_UPDATE(KERNPORT_PLAIN, atomic_fetch_sub, __hip_atomic_fetch_add, kernport::opencl_atomics::negated(value))
KERNPORT_UPDATE(KERNPORT_PLAIN, atomic_fetch_and, __hip_atomic_fetch_and, value)
KERNPORT_UPDATE(KERNPORT_PLAIN, atomic_fetch_or, __hip_atomic_fetch_or, value)
KERNPORT_UPDATE(KERNPORT_PLAIN, atomic_fetch_xor, __hip_atomic_fetch_xor, value)
KERNPORT_UPDATE(KERNPORT_PLAIN, atomic_fetch_min, __hip_atomic_fetch_min, value)
KERNPORT_UPDATE(KERNPORT_PLAIN, atomic_fetch_max, __hip_atomic_fetch_max, value)
#undef KERNPORT_UPDATE

template <class T>
__device__ inline KERNPORT_PLAIN atomic_load_explicit(T* at, int order, int scope = memory_scope_device) {
  return __hip_atomic_load(at, order, KERNPORT_SCOPE);
}
template <class T>
__device__ inline KERNPORT_PLAIN atomic_load(T* at) { return atomic_load_explicit(at, memory_order_seq_cst); }
template <class T>
__device__ inline void atomic_init(T* at, KERNPORT_PLAIN value) { *at = value; }

#define KERNPORT_COMPARE(name)                                                                     \
  template <class T>                                                                               \
  __device__ inline bool name##_explicit(T* at, KERNPORT_PLAIN* expected, KERNPORT_PLAIN value, int success, int failure, \
                                         int scope = memory_scope_device) {                        \
    return __hip_atomic_compare_exchange_strong(at, expected, value, success, failure, KERNPORT_SCOPE); \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ inline bool name(T* at, KERNPORT_PLAIN* expected, KERNPORT_PLAIN value) {             \
    return name##_explicit(at, expected, value, memory_order_seq_cst, memory_order_seq_cst);       \
  }
KERNPORT_COMPARE(atomic_compare_exchange_strong)
KERNPORT_COMPARE(atomic_compare_exchange_weak)
#undef KERNPORT_COMPARE

__device__ inline bool atomic_flag_test_and_set_explicit(volatile int* flag, int order, int scope = memory_scope_device) {
  return atomic_exchange_explicit(flag, 1, order, scope) != 0;
}
__device__ inline void atomic_flag_clear_explicit(volatile int* flag, int order, int scope = memory_scope_device) {
  atomic_store_explicit(flag, 0, order, scope);
}
__device__ inline bool atomic_flag_test_and_set(volatile int* flag) { return atomic_exchange(flag, 1) != 0; }
__device__ inline void atomic_flag_clear(volatile int* flag) { atomic_store(flag, 0); }

// OpenCL 1.2's functions are relaxed, at device scope.
#define KERNPORT_RELAXED(name, ordered)                                                            \
  template <class T>                                                                               \
  __device__ inline KERNPORT_PLAIN name(T* at, KERNPORT_PLAIN value) {                             \
    return ordered(at, value, memory_order_relaxed);                                               \
  }
#define KERNPORT_OLD(prefix)                                                                       \
  KERNPORT_RELAXED(prefix##xchg, atomic_exchange_explicit)                                         \
  KERNPORT_RELAXED(prefix##add, atomic_fetch_add_explicit)                                         \
  KERNPORT_RELAXED(prefix##sub, atomic_fetch_sub_explicit)                                         \
  KERNPORT_RELAXED(prefix##and, atomic_fetch_and_explicit)                                         \
  KERNPORT_RELAXED(prefix##or, atomic_fetch_or_explicit)                                           \
  KERNPORT_RELAXED(prefix##xor, atomic_fetch_xor_explicit)                                         \
  KERNPORT_RELAXED(prefix##min, atomic_fetch_min_explicit)                                         \
  KERNPORT_RELAXED(prefix##max, atomic_fetch_max_explicit)                                         \
  template <class T>                                                                               \
  __device__ inline KERNPORT_PLAIN prefix##inc(T* at) { return prefix##add(at, 1); }               \
  template <class T>                                                                               \
  __device__ inline KERNPORT_PLAIN prefix##dec(T* at) { return prefix##sub(at, 1); }               \
  template <class T>                                                                               \
  __device__ inline KERNPORT_PLAIN prefix##cmpxchg(T* at, KERNPORT_PLAIN expected, KERNPORT_PLAIN value) { \
    atomic_compare_exchange_strong_explicit(at, &expected, value, memory_order_relaxed, memory_order_relaxed); \
    return expected;                                                                               \
  }
KERNPORT_OLD(atomic_)
KERNPORT_OLD(atom_)
#undef KERNPORT_OLD
#undef KERNPORT_RELAXED
#undef KERNPORT_SCOPE
#undef KERNPORT_PLAIN

// These fences order every address space, whatever the flags.
__device__ inline void atomic_work_item_fence(unsigned /* flags */, int order, int scope) {
  if (order == memory_order_relaxed) return;
  if (scope == memory_scope_all_svm_devices) __threadfence_system();
  else if (scope == memory_scope_device) __threadfence();
  else __threadfence_block();
}
__device__ inline void mem_fence(unsigned /* flags */) { __threadfence(); }
__device__ inline void read_mem_fence(unsigned /* flags */) { __threadfence(); }
__device__ inline void write_mem_fence(unsigned /* flags */) { __threadfence(); }

#endif

#endif  // KERNPORT_OPENCL_ATOMICS_H
