// OpenCL C's vectors: the types that CUDA and HIP lack, literals, swizzles and comparisons.
// A scalar counts as a vector of one lane, so that a macro may use these on either.
#ifndef KERNPORT_OPENCL_VECTORS_H
#define KERNPORT_OPENCL_VECTORS_H

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif
#include <type_traits>

namespace kernport {
inline namespace opencl {

// These have OpenCL's size and alignment: three lanes take the room of four.
template <class T, int n> struct wide;
template <class T> struct alignas(2 * sizeof(T)) wide<T, 2> { T x, y; };
template <class T> struct alignas(4 * sizeof(T)) wide<T, 3> { T x, y, z; };
template <class T> struct alignas(4 * sizeof(T)) wide<T, 4> { T x, y, z, w; };
template <class T> struct alignas(8 * sizeof(T)) wide<T, 8> { T x, y, z, w, s4, s5, s6, s7; };
template <class T> struct alignas(16 * sizeof(T)) wide<T, 16> { T x, y, z, w, s4, s5, s6, s7, s8, s9, sa, sb, sc, sd, se, sf; };

template <class T> struct shape { typedef T element; static constexpr int size = 1; };
template <class T, int n> struct shape<wide<T, n>> { typedef T element; static constexpr int size = n; };
template <class T, int n> struct shaped { typedef wide<T, n> type; };
template <class T> struct shaped<T, 1> { typedef T type; };

template <class V> using plain = typename std::decay<V>::type;
template <class Vector, class... Parts> __device__ inline plain<Vector> make(Parts... parts);

#define KERNPORT_NATIVE(V, T, n)                                                  \
  template <> struct shape<V> { typedef T element; static constexpr int size = n; }; \
  template <> struct shaped<T, n> { typedef V type; };
#define KERNPORT_WIDE(name, T, n) \
  typedef wide<T, n> name##n;     \
  template <class... Parts> __device__ inline name##n make_##name##n(Parts... parts) { return make<name##n>(parts...); }
#define KERNPORT_FAMILY(name, pair, T) \
  KERNPORT_NATIVE(::pair, T, 2) KERNPORT_WIDE(name, T, 3) KERNPORT_WIDE(name, T, 8) KERNPORT_WIDE(name, T, 16)
#define KERNPORT_SMALL(name, T) KERNPORT_FAMILY(name, name##2, T) KERNPORT_NATIVE(::name##4, T, 4)
#define KERNPORT_LARGE(name, pair, T) KERNPORT_FAMILY(name, pair, T) KERNPORT_WIDE(name, T, 4)
KERNPORT_SMALL(char, signed char)
KERNPORT_SMALL(uchar, unsigned char)
KERNPORT_SMALL(short, short)
KERNPORT_SMALL(ushort, unsigned short)
KERNPORT_SMALL(int, int)
KERNPORT_SMALL(uint, unsigned)
KERNPORT_SMALL(float, float)
KERNPORT_LARGE(long, longlong2, long long)
KERNPORT_LARGE(ulong, ulonglong2, unsigned long long)
KERNPORT_LARGE(double, double2, double)
#undef KERNPORT_NATIVE
#undef KERNPORT_FAMILY
#undef KERNPORT_SMALL
#undef KERNPORT_LARGE

template <bool test, class A, class B> using pick = typename std::conditional<test, A, B>::type;
template <class V> using element = typename shape<plain<V>>::element;
template <class T, int n> using vector_of = typename shaped<T, n>::type;
// The type with V's number of lanes, and elements of type T.
template <class V, class T> using like = vector_of<T, shape<V>::size>;
template <int bytes>
using signed_of = pick<bytes == 1, signed char, pick<bytes == 2, short, pick<bytes == 4, int, long long>>>;
template <class T> using unsigned_of = typename std::make_unsigned<signed_of<sizeof(T)>>::type;

// A lane that is a class is a half. Functions on those are computed in float.
template <class T> using is_half = std::integral_constant<bool, std::is_class<T>::value && sizeof(T) == 2>;
template <class T> using working = pick<is_half<T>::value, float, T>;
// The lanes' type of a function on V whose values have the type R.
template <class V, class R> using stored = pick<is_half<element<V>>::value && std::is_same<R, float>::value, element<V>, R>;

template <class A, class B, bool = (is_half<A>::value || is_half<B>::value)> struct common : std::common_type<A, B> {};
template <class A, class B>
struct common<A, B, true> : std::conditional<(std::is_floating_point<A>::value || std::is_integral<B>::value), A, B> {};

// The type that a built-in works in: that of its vector argument, or else the scalars' common one.
template <class A, class B, bool = (shape<A>::size > 1 || shape<B>::size > 1)> struct joint : common<A, B> {};
template <class A, class B> struct joint<A, B, true> : std::conditional<(shape<A>::size > 1), A, B> {};
template <class A, class B = A, class C = B> using gentype = typename joint<typename joint<A, B>::type, C>::type;

// A scalar has its value in every lane.
template <class V> __device__ inline element<V> &lane(V &&v, int i) {
  const volatile void *start = &v;
  return ((element<V> *)start)[shape<plain<V>>::size > 1 ? i : 0];
}

// Lane i of an argument of a function that works in V.
template <class V, class A> __device__ inline working<element<V>> operand(A a, int i) {
  return working<element<V>>(element<V>(working<element<A>>(lane(a, i))));
}

// Each defines a function whose lanes have the type R, and the value of an expression in x, y and z.
#define KERNPORT_EACH_LANE(R, ...)                 \
  like<V, R> result = {};                          \
  for (int i = 0; i < shape<V>::size; i++) {       \
    __VA_ARGS__;                                   \
  }                                                \
  return result;
#define KERNPORT_EACH_VALUE(R, operands, ...) \
  typedef stored<V, R> Lane;                  \
  KERNPORT_EACH_LANE(Lane, operands; lane(result, i) = Lane((R)(__VA_ARGS__)))
#define KERNPORT_LANEWISE_1(name, R, ...)                                                               \
  template <class V, class T = working<element<V>>> __device__ inline like<V, stored<V, R>> name(V a) { \
    KERNPORT_EACH_VALUE(R, const T x = operand<V>(a, i), __VA_ARGS__)                                   \
  }
#define KERNPORT_LANEWISE_2(name, R, ...)                                                       \
  template <class A, class B, class V = gentype<A, B>, class T = working<element<V>>>           \
  __device__ inline like<V, stored<V, R>> name(A a, B b) {                                      \
    KERNPORT_EACH_VALUE(R, const T x = operand<V>(a, i); const T y = operand<V>(b, i), __VA_ARGS__) \
  }
#define KERNPORT_LANEWISE_3(name, R, ...)                                                                                   \
  template <class A, class B, class C, class V = gentype<A, B, C>, class T = working<element<V>>>                           \
  __device__ inline like<V, stored<V, R>> name(A a, B b, C c) {                                                             \
    KERNPORT_EACH_VALUE(R, const T x = operand<V>(a, i); const T y = operand<V>(b, i); const T z = operand<V>(c, i), __VA_ARGS__) \
  }

// True is 1 in a scalar, and -1 in a vector's lane.
template <class V> using truth = pick<shape<V>::size == 1, int, signed_of<sizeof(element<V>)>>;
template <class V> __device__ inline int truth_of(bool test) { return shape<V>::size == 1 ? test : -test; }
// A scalar is true if it is not zero, and a vector's lane if its top bit is set.
template <class V> __device__ inline bool holds(V v, int i) {
  return shape<V>::size == 1 ? lane(v, i) != 0 : signed_of<sizeof(element<V>)>(lane(v, i)) < 0;
}

KERNPORT_LANEWISE_2(isequal, truth<V>, truth_of<V>(x == y))
KERNPORT_LANEWISE_2(isnotequal, truth<V>, truth_of<V>(x != y))
KERNPORT_LANEWISE_2(isless, truth<V>, truth_of<V>(x < y))
KERNPORT_LANEWISE_2(islessequal, truth<V>, truth_of<V>(x <= y))
KERNPORT_LANEWISE_2(isgreater, truth<V>, truth_of<V>(x > y))
KERNPORT_LANEWISE_2(isgreaterequal, truth<V>, truth_of<V>(x >= y))
KERNPORT_LANEWISE_2(logical_and, truth<V>, truth_of<V>(x != 0 && y != 0))
KERNPORT_LANEWISE_2(logical_or, truth<V>, truth_of<V>(x != 0 || y != 0))
KERNPORT_LANEWISE_1(logical_not, truth<V>, truth_of<V>(x == 0))

template <class A, class B, class C, class T = element<gentype<A, B>>, class V = gentype<gentype<A, B>, like<C, T>>>
__device__ inline V select(A otherwise, B chosen, C test) {
  KERNPORT_EACH_LANE(T, lane(result, i) = holds(test, i) ? T(lane(chosen, i)) : T(lane(otherwise, i)))
}

// The operator ?: with a vector as its condition.
template <class C, class A, class B> __device__ inline auto choose(C test, A chosen, B otherwise) -> decltype(select(otherwise, chosen, test)) {
  return select(otherwise, chosen, test);
}

template <class V> __device__ inline int any(V v) {
  int found = 0;
  for (int i = 0; i < shape<V>::size; i++) found |= lane(v, i) < 0;
  return found;
}

template <class V> __device__ inline int all(V v) {
  int found = 1;
  for (int i = 0; i < shape<V>::size; i++) found &= lane(v, i) < 0;
  return found;
}

// The count by which a value of type Shifted is shifted. Only scalars are promoted first.
template <class Shifted, class N, class V = plain<Shifted>, class T = pick<shape<V>::size == 1, decltype(+element<V>()), element<V>>>
__device__ inline like<V, T> shift_count(N count) {
  KERNPORT_EACH_LANE(T, lane(result, i) = T(lane(count, i) & (8 * sizeof(T) - 1)))
}

template <class... Parts> struct lanes_in : std::integral_constant<int, 0> {};
template <class First, class... Rest>
struct lanes_in<First, Rest...> : std::integral_constant<int, shape<First>::size + lanes_in<Rest...>::value> {};

template <class V> __device__ inline void fill(V &, int) {}
template <class V, class First, class... Rest> __device__ inline void fill(V &v, int at, First first, Rest... rest) {
  for (int i = 0; i < shape<First>::size; i++) lane(v, at + i) = element<V>(lane(first, i));
  fill(v, at + shape<First>::size, rest...);
}

// A vector literal: one scalar for every lane, or scalars and vectors that fill them.
template <class Vector, class... Parts> __device__ inline plain<Vector> make(Parts... parts) {
  typedef plain<Vector> V;
  constexpr int given = lanes_in<Parts...>::value;
  static_assert(given == 1 || given == shape<V>::size, "the parts of a vector literal must fill it");
  V result = {};
  for (int at = 0; at < shape<V>::size; at += given) fill(result, at, parts...);
  return result;
}

// vec_step
template <class V> using room = std::integral_constant<int, sizeof(V) / sizeof(element<V>)>;

// The .hi and .odd of three lanes name a fourth, which has no value.
template <int... index, class V, class R = vector_of<element<V>, sizeof...(index)>> __device__ inline R swizzle(V v) {
  return make<R>((index < shape<V>::size ? lane(v, index) : element<V>())...);
}

// .lo, .hi, .even and .odd, where the number of lanes is not known before the code is compiled.
#define KERNPORT_HALF_OF(name, from)                                                                         \
  template <class Whole, class T = element<Whole>, int n = room<Whole>::value / 2, class V = vector_of<T, n>> \
  __device__ inline V name(Whole v) {                                                                        \
    KERNPORT_EACH_LANE(T, if (from < shape<Whole>::size) lane(result, i) = lane(v, from))                    \
  }
KERNPORT_HALF_OF(lo, i)
KERNPORT_HALF_OF(hi, n + i)
KERNPORT_HALF_OF(even, 2 * i)
KERNPORT_HALF_OF(odd, 2 * i + 1)
#undef KERNPORT_HALF_OF

// A vector's lanes are not promoted, and wrap around.
template <class T> using wrapping = pick<std::is_integral<T>::value, pick<sizeof(T) == 8, unsigned long long, unsigned>, working<T>>;
#define KERNPORT_ARITHMETIC(define)                                                                  \
  define(+, wrapping) define(-, wrapping) define(*, wrapping) define(<<, wrapping) define(/, working) \
  define(%, working) define(&, working) define(|, working) define(^, working) define(>>, working)
#define KERNPORT_UPDATE(T, n, a, op, as, b) \
  for (int i = 0; i < n; i++) lane(a, i) = T(as<T>(lane(a, i)) op as<T>(T(lane(b, i))));

// Some lanes of a vector, on the left of an assignment.
template <class V, int... index> struct lanes_of {
  typedef vector_of<element<V>, sizeof...(index)> Part;
  V &whole;

  template <class B> __device__ Part operator=(B value) const {
    const int places[] = {index...};
    for (int i = 0; i < shape<Part>::size; i++)
      if (places[i] < shape<V>::size) lane(whole, places[i]) = element<V>(lane(value, i));
    return swizzle<index...>(whole);
  }
#define KERNPORT_COMPOUND(op, as)                                     \
  template <class B> __device__ Part operator op##=(B value) const {  \
    Part part = swizzle<index...>(whole);                             \
    KERNPORT_UPDATE(element<V>, shape<Part>::size, part, op, as, value) \
    return operator=(part);                                           \
  }
  KERNPORT_ARITHMETIC(KERNPORT_COMPOUND)
#undef KERNPORT_COMPOUND
  __device__ Part operator++() const { return operator+=(1); }
  __device__ Part operator--() const { return operator-=(1); }
#define KERNPORT_STEP(op)                         \
  __device__ Part operator op(int) const {        \
    const Part before = swizzle<index...>(whole); \
    operator op();                                \
    return before;                                \
  }
  KERNPORT_STEP(++)
  KERNPORT_STEP(--)
#undef KERNPORT_STEP
};

template <int... index, class V> __device__ inline lanes_of<V, index...> lanes(V &v) { return {v}; }

#define KERNPORT_BINARY(op, as)                                                                         \
  template <class T, int n, class B> __device__ inline wide<T, n> &operator op##=(wide<T, n> &a, B b) { \
    KERNPORT_UPDATE(T, n, a, op, as, b)                                                                 \
    return a;                                                                                           \
  }                                                                                                     \
  template <class T, int n, class B> __device__ inline wide<T, n> operator op(wide<T, n> a, B b) {      \
    return a op##= b;                                                                                   \
  }                                                                                                     \
  template <class A, class T, int n, class = typename std::enable_if<shape<A>::size == 1>::type>        \
  __device__ inline wide<T, n> operator op(A a, wide<T, n> b) {                                         \
    return make<wide<T, n>>(a) op b;                                                                    \
  }
KERNPORT_ARITHMETIC(KERNPORT_BINARY)
#undef KERNPORT_BINARY
#undef KERNPORT_UPDATE
#undef KERNPORT_ARITHMETIC

#define KERNPORT_UNARY(op)                                                                        \
  template <class T, int n, class V = wide<T, n>> __device__ inline V operator op(wide<T, n> a) { \
    KERNPORT_EACH_LANE(T, lane(result, i) = T(op wrapping<T>(lane(a, i))))                        \
  }
KERNPORT_UNARY(+)
KERNPORT_UNARY(-)
KERNPORT_UNARY(~)
#undef KERNPORT_UNARY

#define KERNPORT_STEP(op, by)                                                                              \
  template <class T, int n> __device__ inline wide<T, n> &operator op(wide<T, n> &a) { return a by 1; }    \
  template <class T, int n> __device__ inline wide<T, n> operator op(wide<T, n> &a, int) {                 \
    const wide<T, n> before = a;                                                                           \
    op a;                                                                                                  \
    return before;                                                                                         \
  }
KERNPORT_STEP(++, +=)
KERNPORT_STEP(--, -=)
#undef KERNPORT_STEP

template <class X, class Mask, class T = element<X>, class V = like<Mask, T>> __device__ inline V shuffle(X x, Mask mask) {
  KERNPORT_EACH_LANE(T, lane(result, i) = lane(x, int(lane(mask, i) % shape<X>::size)))
}

template <class X, class Mask, class T = element<X>, class V = like<Mask, T>> __device__ inline V shuffle2(X x, X y, Mask mask) {
  KERNPORT_EACH_LANE(T, lane(result, i) = lane(lane(mask, i) & shape<X>::size ? y : x, int(lane(mask, i) % shape<X>::size)))
}

template <int n, class Source, class T = element<Source>, class V = vector_of<T, n>>
__device__ inline V vload(size_t offset, Source *from) {
  KERNPORT_EACH_LANE(T, lane(result, i) = from[offset * n + i])
}

template <int n, class V, class T> __device__ inline void vstore(V v, size_t offset, T *to) {
  for (int i = 0; i < n; i++) to[offset * n + i] = lane(v, i);
}

}  // namespace opencl
}  // namespace kernport

#endif
