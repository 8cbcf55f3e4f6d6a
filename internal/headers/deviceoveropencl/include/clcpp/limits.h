// <limits>.
#ifndef KERNPORT_CLCPP_LIMITS_H
#define KERNPORT_CLCPP_LIMITS_H

#include "core.h"

namespace kernport::cl {

template <class T, bool = __is_integral(T)> struct limits {
  static constexpr bool is_specialized = false, is_integer = false, is_signed = false, has_infinity = false, has_quiet_NaN = false;
};

template <class T> struct limits<T, true> {
  static constexpr bool is_specialized = true, is_integer = true, is_exact = true, is_bounded = true, is_iec559 = false,
                        is_signed = __is_signed(T), is_modulo = !is_signed, has_infinity = false, has_quiet_NaN = false;
  static constexpr int radix = 2, digits = __is_same(T, bool) ? 1 : 8 * sizeof(T) - is_signed, digits10 = digits * 3 / 10;
  static constexpr T max() { return T(~0ul >> (64 - digits)); }
  static constexpr T min() { return is_signed ? T(-max() - 1) : T(0); }
  static constexpr T lowest() { return min(); }
  static constexpr T epsilon() { return 0; }
  static constexpr T infinity() { return 0; }
  static constexpr T quiet_NaN() { return 0; }
  static constexpr T denorm_min() { return 0; }
};

#define KERNPORT_LIMITS(Real, KIND, f)                                                                            \
  template <> struct limits<Real> {                                                                               \
    static constexpr bool is_specialized = true, is_integer = false, is_exact = false, is_bounded = true, is_iec559 = true, \
                          is_signed = true, is_modulo = false, has_infinity = true, has_quiet_NaN = true, has_signaling_NaN = true; \
    static constexpr int radix = 2, digits = KIND##_MANT_DIG, digits10 = KIND##_DIG, max_digits10 = __##KIND##_DECIMAL_DIG__, \
                         min_exponent = KIND##_MIN_EXP, max_exponent = KIND##_MAX_EXP,                            \
                         min_exponent10 = KIND##_MIN_10_EXP, max_exponent10 = KIND##_MAX_10_EXP;                  \
    static constexpr Real max() { return KIND##_MAX; }                                                            \
    static constexpr Real min() { return KIND##_MIN; }                                                            \
    static constexpr Real lowest() { return -KIND##_MAX; }                                                        \
    static constexpr Real epsilon() { return KIND##_EPSILON; }                                                    \
    static constexpr Real round_error() { return 0.5; }                                                           \
    static constexpr Real infinity() { return __builtin_inf##f(); }                                               \
    static constexpr Real quiet_NaN() { return __builtin_nan##f(""); }                                            \
    static constexpr Real signaling_NaN() { return __builtin_nans##f(""); }                                       \
    static constexpr Real denorm_min() { return KIND##_TRUE_MIN; }                                                \
  };
KERNPORT_LIMITS(float, FLT, f)
KERNPORT_LIMITS(double, DBL, )
#undef KERNPORT_LIMITS

}  // namespace kernport::cl

namespace std {
template <class T> struct numeric_limits : kernport::cl::limits<kernport::cl::plain<T>> {};
}

#endif
