// Conversions to and from 16-bit floats, for a template in which only some instantiations have them.
#ifndef KERNPORT_CONVERSIONS16_H
#define KERNPORT_CONVERSIONS16_H

#include "half.h"

#if defined(__HIP__)
// A program that has this type includes bfloat16.h itself.
struct __hip_bfloat16;
#endif

namespace kernport {
namespace fp {

enum conversion { as_it_is, through_float, saturating, rounding_once };

#if defined(__HIP__)
template <class T> using is_float16 = std::integral_constant<bool, std::is_same<T, __half>::value || std::is_same<T, __hip_bfloat16>::value>;

template <class To, class From> constexpr conversion conversion_of() {
  return is_float16<From>::value && is_float16<To>::value && !std::is_same<To, From>::value       ? through_float
         : is_float16<From>::value && std::is_integral<To>::value && !std::is_same<To, bool>::value ? saturating
         : std::is_same<To, __hip_bfloat16>::value && (std::is_integral<From>::value || std::is_same<From, double>::value) ? rounding_once
                                                                                                    : as_it_is;
}
#else
template <class To, class From> constexpr conversion conversion_of() { return as_it_is; }
#endif

template <conversion C> using by = std::integral_constant<conversion, C>;

template <class To, class From> KERNPORT_FP constexpr From &&prepared(From &&x, by<as_it_is>) { return static_cast<From &&>(x); }
template <class To, class From> KERNPORT_FP float prepared(From x, by<through_float>) { return fp::widen(x); }
template <class To, class From> KERNPORT_FP To prepared(From x, by<saturating>) { return to_integer<To>(fp::widen(x), rz); }
template <class To, class From> KERNPORT_FP To prepared(From x, by<rounding_once>) { return rounded<To>(sticky(+x), rn); }
template <class To> KERNPORT_FP To prepared(double x, by<rounding_once>) { return rounded<To>(x, rn); }

}  // namespace fp

// Returns a value that HIP converts to To as CUDA converts x. That is x itself unless a 16-bit float takes part.
template <class To, class From, class Plain = typename std::decay<To>::type,
          class How = fp::by<fp::conversion_of<Plain, typename std::decay<From>::type>()>>
KERNPORT_FP constexpr auto operand_for(From &&x) -> decltype(fp::prepared<Plain>(static_cast<From &&>(x), How())) {
  return fp::prepared<Plain>(static_cast<From &&>(x), How());
}

}  // namespace kernport

#endif
