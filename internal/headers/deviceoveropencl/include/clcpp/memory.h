// Copies, placement new and cache operators.
#ifndef KERNPORT_CLCPP_MEMORY_H
#define KERNPORT_CLCPP_MEMORY_H

#include "atomic_steps.h"

KERNPORT_INLINE void *memcpy(void *to, const void *from, size_t size) { return __builtin_memcpy(to, from, size), to; }
KERNPORT_INLINE void *memcpy(void *to, __constant const void *from, size_t size) {
  for (size_t i = 0; i < size; i++) ((char *)to)[i] = ((__constant const char *)from)[i];
  return to;
}
KERNPORT_INLINE void *memset(void *to, int value, size_t size) {
  for (size_t i = 0; i < size; i++) ((char *)to)[i] = char(value);
  return to;
}

namespace std {
using ::memcpy, ::memset;
}

KERNPORT_INLINE void *operator new(size_t, void *place) noexcept { return place; }

namespace kernport::cl {

// Programs rely on some cache operators to see what other blocks wrote, so those are volatile.
template <class T> KERNPORT_INLINE void copy_uncached(volatile void *to, const volatile void *from) {
  typedef typename sized<(alignof(T) < 8 ? alignof(T) : 8)>::bits Word;
  for (size_t i = 0; i < sizeof(T) / sizeof(Word); i++) ((volatile Word *)to)[i] = ((const volatile Word *)from)[i];
}

}  // namespace kernport::cl

#define KERNPORT_LOAD(name, ...)                                                                  \
  template <class T> KERNPORT_INLINE kernport::cl::plain<T> name(const T *from) KERNPORT_PREFERRED { __VA_ARGS__; }
#define KERNPORT_STORE(name, ...)                                                                 \
  template <class T> KERNPORT_INLINE void name(T *to, kernport::cl::plain<T> value) KERNPORT_PREFERRED { __VA_ARGS__; }
KERNPORT_LOAD(__ldg, return *from)
KERNPORT_LOAD(__ldca, return *from)
KERNPORT_LOAD(__ldcs, return *from)
KERNPORT_LOAD(__ldlu, return *from)
KERNPORT_LOAD(__ldcv, kernport::cl::plain<T> value; kernport::cl::copy_uncached<T>(&value, from); return value)
KERNPORT_LOAD(__ldcg, return __ldcv(from))
KERNPORT_STORE(__stwb, *to = value)
KERNPORT_STORE(__stcs, *to = value)
KERNPORT_STORE(__stwt, kernport::cl::copy_uncached<T>(to, &value))
KERNPORT_STORE(__stcg, __stwt(to, value))
#undef KERNPORT_STORE
#undef KERNPORT_LOAD

#endif
