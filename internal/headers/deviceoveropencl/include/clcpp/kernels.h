// What the translator writes around device code, and what `kernport compile` makes kernels with.
#ifndef KERNPORT_CLCPP_KERNELS_H
#define KERNPORT_CLCPP_KERNELS_H

#include "core.h"

// A kernel may be a template, so it is a function here, and gets a __kernel for each way that the host launches it.
#define KERNPORT_KERNEL

// An `extern __shared__` array of a type, as a pointer: auto *tile = KERNPORT_DYNAMIC_LOCAL(float[]);
#define KERNPORT_DYNAMIC_LOCAL(...) ((__generic __remove_extent(::kernport::cl::spaceless<__VA_ARGS__>) *)::kernport::dynamic_local())

// A literal is in constant memory, which no generic pointer reaches. This is a copy in global memory.
#define KERNPORT_STRING(...) \
  ([]() -> const char(&)[sizeof(__VA_ARGS__)] { static const char text[] = __VA_ARGS__; return text; }())

// A value for the threads that are active, and a zero of its type for the others, which do not evaluate it.
#define KERNPORT_WHEN(active, ...) \
  ((active) ? ::kernport::cl::copy_of(__VA_ARGS__) : ::kernport::cl::zero<decltype(::kernport::cl::copy_of(__VA_ARGS__))>())

namespace kernport {
namespace cl {

template <class T> KERNPORT_INLINE constexpr T copy_of(T value) { return value; }
template <class T> KERNPORT_INLINE T zero() { return {}; }

template <size_t Size, size_t Alignment> struct bytes {
  alignas(Alignment) unsigned char all[Size];
};

// How an argument of a type comes from the host.
template <class T> struct argument {
  typedef bytes<sizeof(T), alignof(T)> passed;
  static KERNPORT_INLINE __generic T &of(passed &value) { return *(__generic T *)(void *)&value; }
};
template <class T> struct argument<__generic T *> {
  typedef __global void *passed;
  static KERNPORT_INLINE __generic T *of(passed value) { return (__generic T *)(void *)value; }
};

}  // namespace cl

// The same object, with a type from which no address space can be deduced.
template <class T> KERNPORT_INLINE constexpr __generic cl::spaceless<T> &in_any_space(T &value) { return value; }
template <class T, cl::when<!__is_reference(T)> = 0> KERNPORT_INLINE constexpr __generic cl::spaceless<T> &&in_any_space(T &&value) {
  return static_cast<__generic cl::spaceless<T> &&>(value);
}
template <class T> KERNPORT_INLINE constexpr __generic cl::spaceless<T> *to_any_space(T *pointer) { return pointer; }

}  // namespace kernport

#endif
