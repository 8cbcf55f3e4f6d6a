// Initializers for a type that may or may not be a vector, such as a template's parameter.
#ifndef KERNPORT_ANY_VECTOR_H
#define KERNPORT_ANY_VECTOR_H

#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif

#include <type_traits>

// The values were constants in the braces, and are arguments here. CUDA 13 deprecates double4 and its like.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnarrowing"
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1444, 2361, 20012
#endif

namespace kernport {
namespace any_vector {

template <int N> using count = std::integral_constant<int, N>;

// A scalar has one lane, and a class has none.
template <class T> struct lanes : count<std::is_arithmetic<T>::value> { typedef T lane; };

#define KERNPORT_VECTOR(name, type, n) \
  template <> struct lanes<name##n> : count<n> { typedef type lane; };
#define KERNPORT_VECTORS(name, type) \
  KERNPORT_VECTOR(name, type, 1) KERNPORT_VECTOR(name, type, 2) KERNPORT_VECTOR(name, type, 3) KERNPORT_VECTOR(name, type, 4)
KERNPORT_VECTORS(char, signed char)
KERNPORT_VECTORS(uchar, unsigned char)
KERNPORT_VECTORS(short, short)
KERNPORT_VECTORS(ushort, unsigned short)
KERNPORT_VECTORS(int, int)
KERNPORT_VECTORS(uint, unsigned)
KERNPORT_VECTORS(long, long)
KERNPORT_VECTORS(ulong, unsigned long)
KERNPORT_VECTORS(longlong, long long)
KERNPORT_VECTORS(ulonglong, unsigned long long)
KERNPORT_VECTORS(float, float)
KERNPORT_VECTORS(double, double)
#undef KERNPORT_VECTORS
#undef KERNPORT_VECTOR

template <class T> using plain = typename std::remove_cv<typename std::remove_reference<T>::type>::type;
template <class T> using lane = typename lanes<plain<T>>::lane;

// Values are lanes if the type has some, and the first value is not already a whole vector.
template <class T, class First>
using lanes_from = count<std::is_convertible<First, lane<T>>::value && !std::is_same<plain<First>, plain<T>>::value ? lanes<plain<T>>::value : 0>;

template <class T, class L> __host__ __device__ constexpr T first(count<1>, L x, L, L, L) { return T{x}; }
template <class T, class L> __host__ __device__ constexpr T first(count<2>, L x, L y, L, L) { return T{x, y}; }
template <class T, class L> __host__ __device__ constexpr T first(count<3>, L x, L y, L z, L) { return T{x, y, z}; }
template <class T, class L> __host__ __device__ constexpr T first(count<4>, L x, L y, L z, L w) { return T{x, y, z, w}; }

template <class T> __host__ __device__ constexpr T padded(lane<T> x, lane<T> y = 0, lane<T> z = 0, lane<T> w = 0) {
  return first<T>(count<lanes<T>::value>(), x, y, z, w);
}

enum form { cuda_braces, hip_braces, hip_parentheses };

template <class T, form F, int Lanes> struct maker {
  template <class X> __host__ __device__ static constexpr T make(const X &x) {
    return F == cuda_braces ? padded<T>(x) : padded<T>(x, x, x, x);
  }
  template <class X, class Y, class... Rest> __host__ __device__ static constexpr T make(const X &x, const Y &y, const Rest &...rest) {
    return padded<T>(x, y, rest...);
  }
};

template <class T, form F> struct maker<T, F, 0> {
  template <class... Values> __host__ __device__ static constexpr T make(Values &&...values) { return T{static_cast<Values &&>(values)...}; }
};

template <class T> struct maker<T, hip_parentheses, 0> {
  template <class... Values> __host__ __device__ static constexpr T make(Values &&...values) { return T(static_cast<Values &&>(values)...); }
};

template <class T, form F, class First> using maker_of = maker<plain<T>, F, lanes_from<T, First>::value>;

}  // namespace any_vector

// CUDA's T{values}: a vector's other lanes are zero.
template <class T, class First, class... Rest> __host__ __device__ constexpr any_vector::plain<T> braced(First &&first, Rest &&...rest) {
  return any_vector::maker_of<T, any_vector::cuda_braces, First>::make(static_cast<First &&>(first), static_cast<Rest &&>(rest)...);
}

// HIP's T{value}: it fills every lane of a vector.
template <class T, class First, class... Rest> __host__ __device__ constexpr any_vector::plain<T> filled(First &&first, Rest &&...rest) {
  return any_vector::maker_of<T, any_vector::hip_braces, First>::make(static_cast<First &&>(first), static_cast<Rest &&>(rest)...);
}

// HIP's T(values): a vector takes one value for all lanes, or one for each.
template <class T, class First, class... Rest> __host__ __device__ constexpr any_vector::plain<T> constructed(First &&first, Rest &&...rest) {
  return any_vector::maker_of<T, any_vector::hip_parentheses, First>::make(static_cast<First &&>(first), static_cast<Rest &&>(rest)...);
}

}  // namespace kernport

#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diagnostic pop
#endif
#pragma GCC diagnostic pop

#endif
