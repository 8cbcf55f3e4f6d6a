// Conversions between enumerators and the numbers that they have in the toolkit which the code was written for.
// Each takes the enumerators in the order of those numbers, which start at First. Any other value stays as it is.
#ifndef KERNPORT_ENUMERATORS_H
#define KERNPORT_ENUMERATORS_H

#include <type_traits>

#if defined(__HIP__) || defined(__CUDACC__)
#define KERNPORT_ANYWHERE __attribute__((host)) __attribute__((device)) constexpr
#else
#define KERNPORT_ANYWHERE constexpr
#endif

namespace kernport {

template <int First = 0, class Enum>
KERNPORT_ANYWHERE int number(Enum value) { return static_cast<int>(value); }
template <int First = 0, class Enum, class Head, class... Rest>
KERNPORT_ANYWHERE int number(Enum value, Head head, Rest... rest) {
  return value == head ? First : kernport::number<First + 1>(value, rest...);
}

template <int First = 0, class Number, class Enum>
KERNPORT_ANYWHERE Enum enumerator(Number n, Enum last) {
  return !std::is_same<Number, Enum>::value && static_cast<int>(n) == First ? last : static_cast<Enum>(n);
}
template <int First = 0, class Number, class Enum, class... Rest>
KERNPORT_ANYWHERE Enum enumerator(Number n, Enum head, Enum next, Rest... rest) {
  return !std::is_same<Number, Enum>::value && static_cast<int>(n) == First ? head : kernport::enumerator<First + 1>(n, next, rest...);
}

}  // namespace kernport

#undef KERNPORT_ANYWHERE

#endif  // KERNPORT_ENUMERATORS_H
