// The operators that HIP defines on its vector types, and CUDA does not. They are the least
// specific templates possible, so a program's own operators win.
#ifndef KERNPORT_VECTOR_OPERATORS_H
#define KERNPORT_VECTOR_OPERATORS_H

#if !defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__) && (defined(__CUDACC__) || __has_include(<vector_types.h>))
#include <string.h>
#include <type_traits>
#include <vector_types.h>

namespace kernport {
namespace vectors {

template <class V> struct shape { static constexpr int size = 0; };

#define KERNPORT_SHAPE(V, T, n) \
  template <> struct shape< ::V> { typedef T element; static constexpr int size = n; };
#define KERNPORT_SHAPES(name, T) \
  KERNPORT_SHAPE(name##1, T, 1) KERNPORT_SHAPE(name##2, T, 2) KERNPORT_SHAPE(name##3, T, 3) KERNPORT_SHAPE(name##4, T, 4)

// CUDA 13 deprecates double4 and its like.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#if defined(__NVCC_DIAG_PRAGMA_SUPPORT__)
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1444
#endif
KERNPORT_SHAPES(char, signed char)
KERNPORT_SHAPES(uchar, unsigned char)
KERNPORT_SHAPES(short, short)
KERNPORT_SHAPES(ushort, unsigned short)
KERNPORT_SHAPES(int, int)
KERNPORT_SHAPES(uint, unsigned)
KERNPORT_SHAPES(long, long)
KERNPORT_SHAPES(ulong, unsigned long)
KERNPORT_SHAPES(longlong, long long)
KERNPORT_SHAPES(ulonglong, unsigned long long)
KERNPORT_SHAPES(float, float)
KERNPORT_SHAPES(double, double)
#if defined(__NVCC_DIAG_PRAGMA_SUPPORT__)
#pragma nv_diagnostic pop
#endif
#pragma GCC diagnostic pop

#undef KERNPORT_SHAPE
#undef KERNPORT_SHAPES

// Whether B can stand beside the vector V: the same type, or a scalar.
template <class V, class B, bool = shape<V>::size != 0> struct fits : std::false_type {};
template <class V, class B>
struct fits<V, B, true>
    : std::integral_constant<bool, std::is_same<V, B>::value || std::is_convertible<B, typename shape<V>::element>::value> {};

// C++ for OpenCL deduces an address space from a reference, and remove_const takes it away.
template <class V> using bare = typename std::remove_const<V>::type;
template <class V, class B> using left = typename std::enable_if<!std::is_const<V>::value && fits<bare<V>, bare<B>>::value, bare<V>>::type;
template <class A, class B>
using either = typename std::enable_if<fits<A, B>::value || fits<B, A>::value,
                                       typename std::conditional<fits<A, B>::value, A, B>::type>::type;

// A vector's elements as an array. As in HIP, a scalar is first converted to the element type.
template <class V> struct elements {
  typedef typename shape<V>::element T;
  static constexpr int size = shape<V>::size;

  T at[size];

  __host__ __device__ elements(const V &v) { copy(at, &v); }
  __host__ __device__ elements(T scalar) {
    for (T &each : at) each = scalar;
  }
  __host__ __device__ V vector() const {
    V v;
    copy(&v, at);
    return v;
  }
  __host__ __device__ static void copy(void *to, const void *from) { memcpy(to, from, sizeof(T) * size); }
};

// Lanes wrap around, and two unsigned shorts must not be multiplied as ints.
template <class T>
using wrapping = typename std::conditional<!std::is_integral<T>::value, T,
                                           typename std::conditional<sizeof(T) == 8, unsigned long long, unsigned>::type>::type;
template <class T> using exact = T;

}  // namespace vectors
}  // namespace kernport

#define KERNPORT_UPDATE(op, as)                 \
  typedef typename kernport::vectors::shape<V>::element T; \
  for (int i = 0; i < x.size; i++) x.at[i] = T(kernport::vectors::as<T>(x.at[i]) op kernport::vectors::as<T>(y.at[i]));

#define KERNPORT_BINARY(op, as)                                                                                 \
  template <class A, class B, class V = kernport::vectors::either<A, B>>                                        \
  __host__ __device__ inline V operator op(A a, B b) {                                                          \
    kernport::vectors::elements<V> x(a), y(b);                                                                  \
    KERNPORT_UPDATE(op, as)                                                                                     \
    return x.vector();                                                                                          \
  }                                                                                                             \
  template <class A, class B, class V = kernport::vectors::left<A, B>>                                          \
  __host__ __device__ inline A &operator op##=(A &a, B b) {                                                     \
    kernport::vectors::elements<V> x(a), y(b);                                                                  \
    KERNPORT_UPDATE(op, as)                                                                                     \
    return a = x.vector(), a;                                                                                   \
  }

#define KERNPORT_UNARY(op)                                                                                      \
  template <class V, class = kernport::vectors::left<V, V>> __host__ __device__ inline V operator op(V a) {        \
    kernport::vectors::elements<V> x(a);                                                                        \
    typedef typename kernport::vectors::shape<V>::element T;                                                    \
    for (auto &each : x.at) each = T(op kernport::vectors::wrapping<T>(each));                                  \
    return x.vector();                                                                                          \
  }

#define KERNPORT_STEP(op, by)                                                                                   \
  template <class A, class V = kernport::vectors::left<A, A>> __host__ __device__ inline A &operator op(A &a) {   \
    kernport::vectors::elements<V> x(a);                                                                        \
    typedef typename kernport::vectors::shape<V>::element T;                                                    \
    for (auto &each : x.at) each = T(kernport::vectors::wrapping<T>(each) by 1);                                \
    return a = x.vector(), a;                                                                                   \
  }                                                                                                             \
  template <class A, class V = kernport::vectors::left<A, A>> __host__ __device__ inline V operator op(A &a, int) { \
    const V before = a;                                                                                         \
    op a;                                                                                                       \
    return before;                                                                                              \
  }

KERNPORT_BINARY(+, wrapping)
KERNPORT_BINARY(-, wrapping)
KERNPORT_BINARY(*, wrapping)
KERNPORT_BINARY(/, exact)
KERNPORT_BINARY(%, exact)
KERNPORT_BINARY(&, exact)
KERNPORT_BINARY(|, exact)
KERNPORT_BINARY(^, exact)
KERNPORT_BINARY(<<, wrapping)
KERNPORT_BINARY(>>, exact)
KERNPORT_UNARY(-)
KERNPORT_UNARY(~)
KERNPORT_STEP(++, +)
KERNPORT_STEP(--, -)

#undef KERNPORT_UPDATE
#undef KERNPORT_BINARY
#undef KERNPORT_UNARY
#undef KERNPORT_STEP

template <class A, class B, class V = kernport::vectors::either<A, B>>
__host__ __device__ inline bool operator==(A a, B b) {
  const kernport::vectors::elements<V> x(a), y(b);
  bool equal = true;
  for (int i = 0; i < x.size; i++) equal &= x.at[i] == y.at[i];
  return equal;
}

template <class A, class B, class V = kernport::vectors::either<A, B>>
__host__ __device__ inline bool operator!=(A a, B b) {
  return !(a == b);
}

#endif

#endif
