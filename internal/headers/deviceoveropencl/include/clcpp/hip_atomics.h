// clang's __hip_atomic built-ins, which take an order and a scope, and GCC's __atomic ones.
#ifndef KERNPORT_CLCPP_HIP_ATOMICS_H
#define KERNPORT_CLCPP_HIP_ATOMICS_H

#include "atomic_steps.h"

#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5

namespace kernport::cl::hip {

template <class T, memory_scope Scope, class Step> KERNPORT_INLINE T in_order(const volatile void *at, int order, Step step) {
  const ordered<Scope> fences(order);
  return step(relaxed<T, Scope>(at));
}

// Scopes narrower than a block widen to it.
template <class T, class Step> KERNPORT_INLINE T in_scope(const volatile void *at, int order, int scope, Step step) {
  if (scope <= __HIP_MEMORY_SCOPE_WORKGROUP) return in_order<T, block_scope>(at, order, step);
  if (scope == __HIP_MEMORY_SCOPE_AGENT) return in_order<T, device_scope>(at, order, step);
  return in_order<T, system_scope>(at, order, step);
}

template <class T> KERNPORT_INLINE plain<T> load(T *at, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) {
  return in_scope<plain<T>>(at, order, scope, [](auto atom) { return atom.load(); });
}

#define KERNPORT_CHANGE(name)                                                                          \
  template <class T> KERNPORT_INLINE plain<T> name(T *at, plain<T> value, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) { \
    return in_scope<plain<T>>(at, order, scope, [value](auto atom) { return atom.name(value); });      \
  }
KERNPORT_CHANGE(exchange)
KERNPORT_CHANGE(fetch_add)
KERNPORT_CHANGE(fetch_sub)
KERNPORT_CHANGE(fetch_and)
KERNPORT_CHANGE(fetch_or)
KERNPORT_CHANGE(fetch_xor)
KERNPORT_CHANGE(fetch_min)
KERNPORT_CHANGE(fetch_max)
#undef KERNPORT_CHANGE

template <class T> KERNPORT_INLINE void store(T *at, plain<T> value, int order, int scope = __HIP_MEMORY_SCOPE_SYSTEM) {
  hip::exchange(at, value, order, scope);
}

template <class T>
KERNPORT_INLINE bool compare_exchange(T *at, __generic plain<T> *expected, plain<T> value, int success, int failure, int scope) {
  typedef typename sized<sizeof(T)>::bits Bits;
  const Bits wanted = bits_as<Bits>(*expected), given = bits_as<Bits>(value);
  const Bits seen = in_scope<Bits>(at, success | failure, scope, [=](auto atom) { return atom.compare_and_swap(wanted, given); });
  if (seen != wanted) *expected = bits_as<plain<T>>(seen);
  return seen == wanted;
}

template <class T>
KERNPORT_INLINE bool compare_exchange_n(T *at, __generic plain<T> *expected, plain<T> value, bool /* weak */, int success, int failure) {
  return hip::compare_exchange(at, expected, value, success, failure, __HIP_MEMORY_SCOPE_SYSTEM);
}

KERNPORT_INLINE void thread_fence(int order) {
  if (order != __ATOMIC_RELAXED) fence<system_scope>();
}

}  // namespace kernport::cl::hip

#define __hip_atomic_load ::kernport::cl::hip::load
#define __hip_atomic_store ::kernport::cl::hip::store
#define __hip_atomic_exchange ::kernport::cl::hip::exchange
#define __hip_atomic_compare_exchange_strong ::kernport::cl::hip::compare_exchange
#define __hip_atomic_compare_exchange_weak ::kernport::cl::hip::compare_exchange
#define __hip_atomic_fetch_add ::kernport::cl::hip::fetch_add
#define __hip_atomic_fetch_sub ::kernport::cl::hip::fetch_sub
#define __hip_atomic_fetch_and ::kernport::cl::hip::fetch_and
#define __hip_atomic_fetch_or ::kernport::cl::hip::fetch_or
#define __hip_atomic_fetch_xor ::kernport::cl::hip::fetch_xor
#define __hip_atomic_fetch_min ::kernport::cl::hip::fetch_min
#define __hip_atomic_fetch_max ::kernport::cl::hip::fetch_max

#define __atomic_load_n ::kernport::cl::hip::load
#define __atomic_store_n ::kernport::cl::hip::store
#define __atomic_exchange_n ::kernport::cl::hip::exchange
#define __atomic_compare_exchange_n ::kernport::cl::hip::compare_exchange_n
#define __atomic_thread_fence ::kernport::cl::hip::thread_fence
#define __atomic_fetch_add ::kernport::cl::hip::fetch_add
#define __atomic_fetch_sub ::kernport::cl::hip::fetch_sub
#define __atomic_fetch_and ::kernport::cl::hip::fetch_and
#define __atomic_fetch_or ::kernport::cl::hip::fetch_or
#define __atomic_fetch_xor ::kernport::cl::hip::fetch_xor
#define __atomic_fetch_min ::kernport::cl::hip::fetch_min
#define __atomic_fetch_max ::kernport::cl::hip::fetch_max

#endif
