// HIP's vector types, with their operators.
#ifndef __KP_HIP_HIP_VECTOR_TYPES_H
#define __KP_HIP_HIP_VECTOR_TYPES_H
#define HIP_INCLUDE_HIP_HIP_VECTOR_TYPES_H

#define __KP_CHAR char

#ifndef __cplusplus
#define __KP_WIDEST 32
#include "../prelude/vector_structs.h"
#else

#include <type_traits>

#include "../prelude/qualifiers.h"

// The members, and `data`, which views them as one value of the compiler's.
template <class Element, unsigned Rank> struct HIP_vector_base;

#if defined(__clang__)
#define __KP_NATIVE(rank) typedef Element Native_vec_ __attribute__((ext_vector_type(rank)))
#else
#define __KP_NATIVE(rank) typedef Element Native_vec_[rank]
#endif

template <class Element> struct HIP_vector_base<Element, 1> {
  __KP_NATIVE(1);
  union {
    struct { Element x; };
    Native_vec_ data;
  };
  HIP_vector_base() = default;
  __KP_BOTH constexpr HIP_vector_base(Element a, Element, Element, Element) : x(a) {}
};

template <class Element> struct alignas(2 * sizeof(Element)) HIP_vector_base<Element, 2> {
  __KP_NATIVE(2);
  union {
    struct { Element x, y; };
    Native_vec_ data;
  };
  HIP_vector_base() = default;
  __KP_BOTH constexpr HIP_vector_base(Element a, Element b, Element, Element) : x(a), y(b) {}
};

// The compiler's vector of three would take the room of four.
template <class Element> struct HIP_vector_base<Element, 3> {
  typedef Element Native_vec_[3];
  union {
    struct { Element x, y, z; };
    Native_vec_ data;
  };
  HIP_vector_base() = default;
  __KP_BOTH constexpr HIP_vector_base(Element a, Element b, Element c, Element) : x(a), y(b), z(c) {}
};

template <class Element> struct alignas(4 * sizeof(Element)) HIP_vector_base<Element, 4> {
  __KP_NATIVE(4);
  union {
    struct { Element x, y, z, w; };
    Native_vec_ data;
  };
  HIP_vector_base() = default;
  __KP_BOTH constexpr HIP_vector_base(Element a, Element b, Element c, Element d) : x(a), y(b), z(c), w(d) {}
};

namespace __kp {

template <bool Condition> using when = typename std::enable_if<Condition, int>::type;
template <class From, class To> using converts = when<std::is_convertible<From, To>::value>;

// A member by its number. Those past the end read as the first.
template <int At, class Element> __KP_BOTH constexpr Element member(const HIP_vector_base<Element, 1>& v) { return v.x; }
template <int At, class Element> __KP_BOTH constexpr Element member(const HIP_vector_base<Element, 2>& v) {
  return At == 1 ? v.y : v.x;
}
template <int At, class Element> __KP_BOTH constexpr Element member(const HIP_vector_base<Element, 3>& v) {
  return At == 2 ? v.z : At == 1 ? v.y : v.x;
}
template <int At, class Element> __KP_BOTH constexpr Element member(const HIP_vector_base<Element, 4>& v) {
  return At == 3 ? v.w : At == 2 ? v.z : At == 1 ? v.y : v.x;
}

struct members {};

}  // namespace __kp

template <class Element, unsigned Rank> struct HIP_vector_type : HIP_vector_base<Element, Rank> {
  typedef Element value_type;

  HIP_vector_type() = default;

  // One value fills every member.
  template <class Scalar, __kp::converts<Scalar, Element> = 0>
  __KP_BOTH constexpr explicit HIP_vector_type(Scalar s) : HIP_vector_type(__kp::members(), s, s, s, s) {}

  template <class... Scalars, __kp::when<(Rank > 1 && sizeof...(Scalars) == Rank)> = 0>
  __KP_BOTH constexpr HIP_vector_type(Scalars... s) : HIP_vector_type(__kp::members(), s..., 0, 0, 0) {}

  template <class First, class Second, class Third, class Fourth, class... Rest>
  __KP_BOTH constexpr HIP_vector_type(__kp::members, First a, Second b, Third c, Fourth d, Rest...)
      : HIP_vector_base<Element, Rank>(static_cast<Element>(a), static_cast<Element>(b), static_cast<Element>(c),
                                       static_cast<Element>(d)) {}
};

#define __KP_VECTOR HIP_vector_type<Element, Rank>

// The operators are templates outside the class, so a program's own operators win.
#define __KP_OPERATOR(op)                                                                                      \
  template <class Element, unsigned Rank>                                                                      \
  __KP_BOTH constexpr __KP_VECTOR operator op(const __KP_VECTOR& a, const __KP_VECTOR& b) {                    \
    return __KP_VECTOR(__kp::members(), __kp::member<0>(a) op __kp::member<0>(b),                              \
                       __kp::member<1>(a) op __kp::member<1>(b), __kp::member<2>(a) op __kp::member<2>(b),     \
                       __kp::member<3>(a) op __kp::member<3>(b));                                              \
  }                                                                                                            \
  template <class Element, unsigned Rank, class Scalar, __kp::converts<Scalar, Element> = 0>                   \
  __KP_BOTH constexpr __KP_VECTOR operator op(const __KP_VECTOR& a, Scalar b) {                                \
    return operator op<Element, Rank>(a, __KP_VECTOR(b));                                                      \
  }                                                                                                            \
  template <class Element, unsigned Rank, class Scalar, __kp::converts<Scalar, Element> = 0>                   \
  __KP_BOTH constexpr __KP_VECTOR operator op(Scalar a, const __KP_VECTOR& b) {                                \
    return operator op<Element, Rank>(__KP_VECTOR(a), b);                                                      \
  }                                                                                                            \
  template <class Element, unsigned Rank>                                                                      \
  __KP_BOTH __KP_VECTOR& operator op##=(__KP_VECTOR& a, const __KP_VECTOR& b) {                                \
    return a = operator op<Element, Rank>(a, b);                                                               \
  }                                                                                                            \
  template <class Element, unsigned Rank, class Scalar, __kp::converts<Scalar, Element> = 0>                   \
  __KP_BOTH __KP_VECTOR& operator op##=(__KP_VECTOR& a, Scalar b) {                                            \
    return a = operator op<Element, Rank>(a, __KP_VECTOR(b));                                                  \
  }

__KP_OPERATOR(+)
__KP_OPERATOR(-)
__KP_OPERATOR(*)
__KP_OPERATOR(/)
__KP_OPERATOR(%)
__KP_OPERATOR(&)
__KP_OPERATOR(|)
__KP_OPERATOR(^)
__KP_OPERATOR(<<)
__KP_OPERATOR(>>)

#define __KP_UNARY(op)                                                                                         \
  template <class Element, unsigned Rank> __KP_BOTH constexpr __KP_VECTOR operator op(const __KP_VECTOR& a) {  \
    return __KP_VECTOR(__kp::members(), op __kp::member<0>(a), op __kp::member<1>(a), op __kp::member<2>(a),   \
                       op __kp::member<3>(a));                                                                 \
  }
__KP_UNARY(-)
__KP_UNARY(~)

#define __KP_STEP(step, op)                                                                                    \
  template <class Element, unsigned Rank> __KP_BOTH __KP_VECTOR& operator step(__KP_VECTOR& a) {               \
    return a = operator op<Element, Rank>(a, __KP_VECTOR(1));                                                  \
  }                                                                                                            \
  template <class Element, unsigned Rank> __KP_BOTH __KP_VECTOR operator step(__KP_VECTOR& a, int) {           \
    const __KP_VECTOR before = a;                                                                              \
    return step a, before;                                                                                     \
  }
__KP_STEP(++, +)
__KP_STEP(--, -)

#define __KP_EQUALITY(op, equal)                                                                               \
  template <class Element, unsigned Rank>                                                                      \
  __KP_BOTH constexpr bool operator op(const __KP_VECTOR& a, const __KP_VECTOR& b) {                           \
    return equal == (__kp::member<0>(a) == __kp::member<0>(b) && __kp::member<1>(a) == __kp::member<1>(b) &&   \
                     __kp::member<2>(a) == __kp::member<2>(b) && __kp::member<3>(a) == __kp::member<3>(b));    \
  }                                                                                                            \
  template <class Element, unsigned Rank, class Scalar, __kp::converts<Scalar, Element> = 0>                   \
  __KP_BOTH constexpr bool operator op(const __KP_VECTOR& a, Scalar b) { return a op __KP_VECTOR(b); }         \
  template <class Element, unsigned Rank, class Scalar, __kp::converts<Scalar, Element> = 0>                   \
  __KP_BOTH constexpr bool operator op(Scalar a, const __KP_VECTOR& b) { return __KP_VECTOR(a) op b; }
__KP_EQUALITY(==, true)
__KP_EQUALITY(!=, false)

#define __KP_ONE(Vector, x) Vector(x)
#define __KP_VECTORS(name, Element)              \
  typedef HIP_vector_type<Element, 1> name##1;   \
  typedef HIP_vector_type<Element, 2> name##2;   \
  typedef HIP_vector_type<Element, 3> name##3;   \
  typedef HIP_vector_type<Element, 4> name##4;
#include "../prelude/vectors.h"

#endif

#endif
