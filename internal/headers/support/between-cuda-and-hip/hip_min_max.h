// HIP's min and max of a signed and an unsigned integer, which keep a negative one negative: the
// result is a double on the device, and an int on the host. CUDA's convert both to unsigned.
#ifndef KERNPORT_HIP_MIN_MAX_H
#define KERNPORT_HIP_MIN_MAX_H

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#include <type_traits>

namespace kernport {
namespace mixed_types {

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
typedef double of_integers;
#else
typedef int of_integers;
#endif

template <class A, class B, bool = std::is_arithmetic<A>::value && std::is_arithmetic<B>::value> struct in : std::false_type {};
template <class A, class B> struct in<A, B, true> : std::integral_constant<bool, !std::is_same<decltype(+A()), decltype(+B())>::value> {};

template <class A, class B> using result = typename std::conditional<std::is_integral<A>::value && std::is_integral<B>::value, of_integers, double>::type;

// Integers of 32 bits are compared as integers, since most GPUs are slow at doubles.
template <class T> using is_short = std::integral_constant<bool, std::is_integral<T>::value && (sizeof(T) < 8)>;
template <class A, class B>
using compared = typename std::conditional<is_short<A>::value && is_short<B>::value && !std::is_same<of_integers, int>::value, long long, result<A, B>>::type;

}  // namespace mixed_types

// A NaN is passed over. Arguments of one type go to the toolkit's own function, so that templates and macros can use these too.
#define KERNPORT_EXTREME(name, op)                                                                          \
  template <class A, class B, typename std::enable_if<mixed_types::in<A, B>::value, int>::type = 0>         \
  __host__ __device__ inline mixed_types::result<A, B> hip_##name(A a, B b) {                               \
    const mixed_types::compared<A, B> x = a, y = b;                                                         \
    return x op y || y != y ? x : y;                                                                        \
  }                                                                                                         \
  template <class A, class B, typename std::enable_if<!mixed_types::in<A, B>::value, int>::type = 0>        \
  __host__ __device__ inline auto hip_##name(A a, B b) -> typename std::decay<decltype(name(a, b))>::type { \
    return name(a, b);                                                                                      \
  }
KERNPORT_EXTREME(min, <)
KERNPORT_EXTREME(max, >)
#undef KERNPORT_EXTREME

}  // namespace kernport
#endif

#endif
