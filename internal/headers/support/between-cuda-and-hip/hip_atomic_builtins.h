// Clang's __hip_atomic built-ins, for CUDA: a relaxed operation between the
// fences that its order asks for. Scopes below the device widen to it.
#ifndef KERNPORT_HIP_ATOMIC_BUILTINS_H
#define KERNPORT_HIP_ATOMIC_BUILTINS_H

#include "hip_atomics.h"

#ifndef __HIP_MEMORY_SCOPE_SYSTEM
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5
#endif

#if defined(__CUDACC__) && !defined(__HIP__)

// Microsoft's compiler doesn't predefine the orders.
#ifndef __ATOMIC_RELAXED
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#endif

namespace kernport {
namespace hip_atomics {

template <class Value>
using plain = typename std::remove_cv<Value>::type;

// The types that CUDA's functions take for sums, and for comparisons.
template <class Value>
using summed = typename std::conditional<std::is_floating_point<Value>::value, plain<Value>, word<Value>>::type;
template <class Value>
using ordered = typename std::conditional<std::is_integral<Value>::value && std::is_signed<Value>::value,
                                          typename std::make_signed<word<Value>>::type, summed<Value>>::type;

template <class To, class Value>
__device__ inline To* pointer_to(Value* address) {
  return reinterpret_cast<To*>(const_cast<plain<Value>*>(address));
}

// Fences before the operation in its lifetime, and after it.
class ordering {
 public:
  __device__ ordering(int order, int scope) : order_(order), scope_(scope) {
    if (order_ >= __ATOMIC_RELEASE) fence();
  }
  __device__ ~ordering() {
    if (order_ != __ATOMIC_RELAXED && order_ != __ATOMIC_RELEASE) fence();
  }

 private:
  __device__ void fence() const {
    if (scope_ == __HIP_MEMORY_SCOPE_SYSTEM) __threadfence_system();
    else __threadfence();
  }
  int order_, scope_;
};

}  // namespace hip_atomics
}  // namespace kernport

// Before sm_60 there is no system scope, and stopping beats narrowing it.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
#define KERNPORT_SCOPED(name, ...) (scope == __HIP_MEMORY_SCOPE_SYSTEM ? __trap() : void(), name(__VA_ARGS__))
#else
#define KERNPORT_SCOPED(name, ...) (scope == __HIP_MEMORY_SCOPE_SYSTEM ? name##_system(__VA_ARGS__) : name(__VA_ARGS__))
#endif

// PTX treats a volatile access as relaxed, at system scope.
template <class Value>
__device__ inline kernport::hip_atomics::plain<Value> __hip_atomic_load(Value* address, int order, int scope) {
  kernport::hip_atomics::ordering fences(order, scope);
  return *static_cast<const volatile Value*>(address);
}

template <class Value>
__device__ inline void __hip_atomic_store(Value* address, kernport::hip_atomics::plain<Value> value, int order, int scope) {
  kernport::hip_atomics::ordering fences(order, scope);
  *static_cast<volatile Value*>(address) = value;
}

template <class Value>
__device__ inline bool __hip_atomic_compare_exchange_strong(Value* address, kernport::hip_atomics::plain<Value>* expected,
                                                            kernport::hip_atomics::plain<Value> value, int success,
                                                            int failure, int scope) {
  using namespace kernport::hip_atomics;
  ordering fences(success == __ATOMIC_RELAXED ? failure : failure == __ATOMIC_RELAXED ? success : __ATOMIC_SEQ_CST, scope);
  word<Value> wanted = bits_as<word<Value>>(*expected);
  word<Value> seen = KERNPORT_SCOPED(atomicCAS, pointer_to<word<Value>>(address), wanted, bits_as<word<Value>>(value));
  if (seen != wanted) *expected = bits_as<plain<Value>>(seen);
  return seen == wanted;
}

template <class Value>
__device__ inline bool __hip_atomic_compare_exchange_weak(Value* address, kernport::hip_atomics::plain<Value>* expected,
                                                          kernport::hip_atomics::plain<Value> value, int success, int failure,
                                                          int scope) {
  return __hip_atomic_compare_exchange_strong(address, expected, value, success, failure, scope);
}

#define KERNPORT_FETCH(name, function, As)                                                         \
  template <class Value>                                                                           \
  __device__ inline kernport::hip_atomics::plain<Value> name(                                      \
      Value* address, kernport::hip_atomics::plain<Value> value, int order, int scope) {           \
    using namespace kernport::hip_atomics;                                                         \
    ordering fences(order, scope);                                                                 \
    return bits_as<plain<Value>>(KERNPORT_SCOPED(function, pointer_to<As<Value>>(address), bits_as<As<Value>>(value))); \
  }
KERNPORT_FETCH(__hip_atomic_exchange, atomicExch, word)
KERNPORT_FETCH(__hip_atomic_fetch_add, atomicAdd, summed)
KERNPORT_FETCH(__hip_atomic_fetch_sub, atomicSub, summed)
KERNPORT_FETCH(__hip_atomic_fetch_and, atomicAnd, word)
KERNPORT_FETCH(__hip_atomic_fetch_or, atomicOr, word)
KERNPORT_FETCH(__hip_atomic_fetch_xor, atomicXor, word)
KERNPORT_FETCH(__hip_atomic_fetch_min, atomicMin, ordered)
KERNPORT_FETCH(__hip_atomic_fetch_max, atomicMax, ordered)
#undef KERNPORT_FETCH
#undef KERNPORT_SCOPED

#endif

#endif  // KERNPORT_HIP_ATOMIC_BUILTINS_H
