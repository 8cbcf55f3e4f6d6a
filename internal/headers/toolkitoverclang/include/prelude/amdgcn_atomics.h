// HIP's atomic functions, which are relaxed, at device and system scope.
#ifndef __KP_AMDGCN_ATOMICS_H
#define __KP_AMDGCN_ATOMICS_H

namespace __kp {

template <int Scope, class Value> __KP_DEVICE Value swap_if(Value* address, Value expected, Value value) {
  __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, Scope);
  return expected;
}

// Stores value for as long as it beats what is there. Nothing beats a NaN, and a NaN beats nothing.
template <int Scope, bool Greater, class Value> __KP_DEVICE Value improve(Value* address, Value value) {
  Value old = __hip_atomic_load(address, __ATOMIC_RELAXED, Scope);
  while ((Greater ? old < value : value < old) &&
         !__hip_atomic_compare_exchange_strong(address, &old, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED, Scope)) {
  }
  return old;
}

}  // namespace __kp

#define __KP_SCOPES(define, ...) \
  define(, __HIP_MEMORY_SCOPE_AGENT, __VA_ARGS__) define(_system, __HIP_MEMORY_SCOPE_SYSTEM, __VA_ARGS__)
#define __KP_ATOMIC(suffix, scope, Value, name, builtin, operand)           \
  __KP_DEVICE Value name##suffix(Value* address, Value value) {             \
    return __hip_atomic_##builtin(address, operand, __ATOMIC_RELAXED, scope); \
  }
#define __KP_NUMBER(suffix, scope, Value, negated)                                       \
  __KP_ATOMIC(suffix, scope, Value, atomicAdd, fetch_add, value)                         \
  __KP_ATOMIC(suffix, scope, Value, atomicSub, fetch_add, negated)                       \
  __KP_ATOMIC(suffix, scope, Value, atomicExch, exchange, value)                         \
  __KP_DEVICE Value atomicCAS##suffix(Value* address, Value expected, Value value) {     \
    return __kp::swap_if<scope>(address, expected, value);                               \
  }
#define __KP_INTEGER(suffix, scope, Value)                          \
  __KP_NUMBER(suffix, scope, Value, 0u - value)                     \
  __KP_ATOMIC(suffix, scope, Value, atomicMin, fetch_min, value)    \
  __KP_ATOMIC(suffix, scope, Value, atomicMax, fetch_max, value)    \
  __KP_ATOMIC(suffix, scope, Value, atomicAnd, fetch_and, value)    \
  __KP_ATOMIC(suffix, scope, Value, atomicOr, fetch_or, value)      \
  __KP_ATOMIC(suffix, scope, Value, atomicXor, fetch_xor, value)
#define __KP_REAL(suffix, scope, Value)                                                                                \
  __KP_NUMBER(suffix, scope, Value, -value)                                                                            \
  __KP_DEVICE Value atomicMin##suffix(Value* address, Value value) { return __kp::improve<scope, false>(address, value); } \
  __KP_DEVICE Value atomicMax##suffix(Value* address, Value value) { return __kp::improve<scope, true>(address, value); }

__KP_SCOPES(__KP_INTEGER, int)
__KP_SCOPES(__KP_INTEGER, unsigned)
__KP_SCOPES(__KP_INTEGER, unsigned long)
__KP_SCOPES(__KP_INTEGER, unsigned long long)
__KP_SCOPES(__KP_REAL, float)
__KP_SCOPES(__KP_REAL, double)

__KP_DEVICE unsigned atomicInc(unsigned* address, unsigned limit) {
  return __builtin_amdgcn_atomic_inc32(address, limit, __ATOMIC_RELAXED, "agent");
}
__KP_DEVICE unsigned atomicDec(unsigned* address, unsigned limit) {
  return __builtin_amdgcn_atomic_dec32(address, limit, __ATOMIC_RELAXED, "agent");
}

// The unsafe forms may use an instruction that fails on fine-grained memory; they need not.
#define __KP_SUMS(Value)                                                                                  \
  __KP_DEVICE Value safeAtomicAdd(Value* address, Value value) { return atomicAdd(address, value); }      \
  __KP_DEVICE Value unsafeAtomicAdd(Value* address, Value value) { return atomicAdd(address, value); }
__KP_SUMS(float)
__KP_SUMS(double)
__KP_DEVICE void atomicAddNoRet(float* address, float value) { atomicAdd(address, value); }

#endif
