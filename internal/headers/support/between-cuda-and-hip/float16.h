// What half.h and bfloat16.h share: CUDA's functions on 16-bit floats, written once for both.
#ifndef KERNPORT_FLOAT16_H
#define KERNPORT_FLOAT16_H

#include "float_bits.h"
#include "preferred.h"

namespace kernport {
namespace fp {

// A 16-bit type specialises this with its number of fraction bits, widen and narrow.
template <class T> struct format;

// Rounds x to a 16-bit float with this many fraction bits.
KERNPORT_FP uint16_t round16(double x, int fraction, direction d) {
  if (is_nan(x)) return 0x7fff;
  const unsigned sign = negative(x) ? 0x8000 : 0, infinity = 0x7fff >> fraction << fraction;
  if (!is_finite(x) || x == 0) return uint16_t(sign | (x == 0 ? 0 : infinity));
  const bool away = d == (sign ? rd : ru);
  const int exponent = int(bits(x) >> 52 & 0x7ff) - 1023 + (0x3fff >> fraction);
  const int excess = 52 - fraction + (exponent < 1 ? 1 - exponent : 0), shift = excess < 60 ? excess : 60;
  const uint64_t digits = (bits(x) & ((1ull << 52) - 1)) | 1ull << 52, step = 1ull << shift;
  const uint64_t bias = d == rn ? step / 2 - 1 + (digits >> shift & 1) : away ? step - 1 : 0;
  const unsigned result = unsigned((digits + bias) >> shift) + (exponent < 1 ? 0 : (exponent - 1) << fraction);
  return uint16_t(sign | (result < infinity ? result : d == rn || away ? infinity : infinity - 1));
}

// Calls with a T are qualified, or they would find the program's own functions of the same names.
template <class T> KERNPORT_FP T rounded(double x, direction d) { return cast<T>(round16(x, format<T>::fraction, d)); }
template <class T> KERNPORT_FP T narrow(float x) { return format<T>::narrow(x); }
template <class T> KERNPORT_FP float widen(T x) { return format<T>::widen(x); }

// An integer as a double that rounds to 16 bits as it does: one sticky bit stands for its last twelve.
template <class I> KERNPORT_FP double sticky(I x) {
  return double(x) > -9e15 && double(x) < 9e15 ? double(x) : double((x & ~I(0xfff)) | (x & 0xfff ? 0x800 : 0));
}

// a * b + c, rounded once: a sum that lost something is made odd, so that it cannot pass for a tie.
template <class T> KERNPORT_FP T fused16(T a, T b, T c) {
  const double product = double(fp::widen(a)) * fp::widen(b), addend = fp::widen(c), sum = opaque(product + addend);
  const double part = opaque(sum - product), lost = opaque(product - opaque(sum - part)) + opaque(addend - part);
  return rounded<T>(is_finite(sum) && !(bits(sum) & 1) ? redirect(sum, lost, lost > 0 ? ru : rd) : sum, rn);
}

// The greater of two, or the lesser; -0 is less than +0. A NaN either wins or is passed over.
template <class T> KERNPORT_FP T extreme(T a, T b, bool greater, bool nan_wins) {
  const float x = fp::widen(a), y = fp::widen(b);
  if (nan_wins ? is_nan(x) || is_nan(y) : is_nan(x) && is_nan(y)) return cast<T>(uint16_t(0x7fff));
  if (is_nan(x) || is_nan(y)) return is_nan(x) ? b : a;
  return (x == y ? negative(y) : x > y) == greater ? a : b;
}

template <class T> KERNPORT_FP T clamp(T x) { return narrow<T>(fp::widen(x) > 1 ? 1 : fp::widen(x) > 0 ? fp::widen(x) : 0); }
template <class T> KERNPORT_FP T rectify(T x) { return fp::extreme(x, narrow<T>(0), true, true); }

template <class T, class Pair> KERNPORT_FP T low(Pair p) { return cast<T>(uint16_t(fp::cast<uint32_t>(p))); }
template <class T, class Pair> KERNPORT_FP T high(Pair p) { return cast<T>(uint16_t(fp::cast<uint32_t>(p) >> 16)); }

}  // namespace fp
}  // namespace kernport

// As a template, a function loses to one of the same name in HIP or in the program.
#define KERNPORT_FALLBACK(type, name, parameters, ...) \
  template <int = 0> KERNPORT_FP type (__##name) parameters { using namespace kernport::fp; return __VA_ARGS__; }

// This one wins against a function of HIP's that gives other values.
#define KERNPORT_OVERRIDE(type, name, parameters, ...) \
  KERNPORT_PREFERRED KERNPORT_FP type (__##name) parameters { using namespace kernport::fp; return __VA_ARGS__; }

// In these, define is KERNPORT_FALLBACK, KERNPORT_OVERRIDE or KERNPORT_FP_INTRINSIC, and T2 is a pair of T.
// Each defines a function on T, and its twin on both halves of T2.
#define KERNPORT_LOW(T, p) kernport::fp::low<T>(p)
#define KERNPORT_HIGH(T, p) kernport::fp::high<T>(p)
#define KERNPORT_BINARY16(define, call, T, T2, name, name2, ...) \
  define(T, name, (T a, T b), __VA_ARGS__)                       \
  define(T2, name2, (T2 a, T2 b),                                \
         T2(call(name)(KERNPORT_LOW(T, a), KERNPORT_LOW(T, b)), call(name)(KERNPORT_HIGH(T, a), KERNPORT_HIGH(T, b))))
#define KERNPORT_TERNARY16(define, call, T, T2, name, name2, ...)                     \
  define(T, name, (T a, T b, T c), __VA_ARGS__)                                       \
  define(T2, name2, (T2 a, T2 b, T2 c),                                               \
         T2(call(name)(KERNPORT_LOW(T, a), KERNPORT_LOW(T, b), KERNPORT_LOW(T, c)),   \
            call(name)(KERNPORT_HIGH(T, a), KERNPORT_HIGH(T, b), KERNPORT_HIGH(T, c))))
#define KERNPORT_CUDA_NAME(name) __##name<0>
#define KERNPORT_OWN_NAME(name) kernport::name

// A comparison of floats x and y: on T, on each half as 1 or 0, and on both halves.
#define KERNPORT_TEST16(a, b, test) ([](float x, float y) { return test; }(kernport::fp::widen(a), kernport::fp::widen(b)))
#define KERNPORT_TEST_LOW(T, test) KERNPORT_TEST16(KERNPORT_LOW(T, a), KERNPORT_LOW(T, b), test)
#define KERNPORT_TEST_HIGH(T, test) KERNPORT_TEST16(KERNPORT_HIGH(T, a), KERNPORT_HIGH(T, b), test)
#define KERNPORT_COMPARE16(define, T, T2, name, test)                                                                \
  define(bool, h##name, (T a, T b), KERNPORT_TEST16(a, b, test))                                                     \
  define(T2, h##name##2, (T2 a, T2 b),                                                                               \
         T2(kernport::fp::narrow<T>(KERNPORT_TEST_LOW(T, test)), kernport::fp::narrow<T>(KERNPORT_TEST_HIGH(T, test)))) \
  define(bool, hb##name##2, (T2 a, T2 b), KERNPORT_TEST_LOW(T, test) && KERNPORT_TEST_HIGH(T, test))
#define KERNPORT_MASK16(T, T2, name, test)                    \
  KERNPORT_FALLBACK(unsigned, h##name##2_mask, (T2 a, T2 b),  \
                    (KERNPORT_TEST_LOW(T, test) ? 0xffffu : 0) | (KERNPORT_TEST_HIGH(T, test) ? 0xffff0000u : 0))

// The functions that HIP has with another meaning, mostly for NaN. They go in namespace kernport.
#define KERNPORT_CORRECTED16(T, T2)                                                                                    \
  KERNPORT_COMPARE16(KERNPORT_FP_INTRINSIC, T, T2, ne, x < y || x > y)                                                 \
  KERNPORT_COMPARE16(KERNPORT_FP_INTRINSIC, T, T2, equ, !(x < y || x > y))                                             \
  KERNPORT_COMPARE16(KERNPORT_FP_INTRINSIC, T, T2, ltu, !(x >= y))                                                     \
  KERNPORT_COMPARE16(KERNPORT_FP_INTRINSIC, T, T2, leu, !(x > y))                                                      \
  KERNPORT_COMPARE16(KERNPORT_FP_INTRINSIC, T, T2, gtu, !(x <= y))                                                     \
  KERNPORT_COMPARE16(KERNPORT_FP_INTRINSIC, T, T2, geu, !(x < y))                                                      \
  KERNPORT_FP_INTRINSIC(int, hisinf, (T a), (fp::widen(a) == INFINITY) - (fp::widen(a) == -INFINITY))                  \
  KERNPORT_BINARY16(KERNPORT_FP_INTRINSIC, KERNPORT_OWN_NAME, T, T2, hadd_sat, hadd2_sat, fp::clamp(__hadd_rn<0>(a, b))) \
  KERNPORT_BINARY16(KERNPORT_FP_INTRINSIC, KERNPORT_OWN_NAME, T, T2, hsub_sat, hsub2_sat, fp::clamp(__hsub_rn<0>(a, b))) \
  KERNPORT_BINARY16(KERNPORT_FP_INTRINSIC, KERNPORT_OWN_NAME, T, T2, hmul_sat, hmul2_sat, fp::clamp(__hmul_rn<0>(a, b))) \
  KERNPORT_TERNARY16(KERNPORT_FP_INTRINSIC, KERNPORT_OWN_NAME, T, T2, hfma_sat, hfma2_sat, fp::clamp(fp::fused16(a, b, c)))

// The functions that HIP 5.2 lacks for both types.
#define KERNPORT_ADDED2(T, T2, ...) KERNPORT_BINARY16(KERNPORT_FALLBACK, KERNPORT_CUDA_NAME, T, T2, __VA_ARGS__)
#define KERNPORT_ADDED3(T, T2, ...) KERNPORT_TERNARY16(KERNPORT_FALLBACK, KERNPORT_CUDA_NAME, T, T2, __VA_ARGS__)
#define KERNPORT_MATH16(T, T2, name, ...)                                                                             \
  template <int = 0> KERNPORT_FP T h##name(T a) {                                                                     \
    const float x = kernport::fp::widen(a);                                                                           \
    return kernport::fp::narrow<T>(__VA_ARGS__);                                                                      \
  }                                                                                                                   \
  template <int = 0> KERNPORT_FP T2 h2##name(T2 a) { return T2(h##name<0>(KERNPORT_LOW(T, a)), h##name<0>(KERNPORT_HIGH(T, a))); }
#define KERNPORT_ADDED16(T, T2)                                                          \
  KERNPORT_ADDED2(T, T2, hadd_rn, hadd2_rn, narrow<T>(opaque(widen(a) + widen(b))))      \
  KERNPORT_ADDED2(T, T2, hsub_rn, hsub2_rn, narrow<T>(opaque(widen(a) - widen(b))))      \
  KERNPORT_ADDED2(T, T2, hmul_rn, hmul2_rn, narrow<T>(opaque(widen(a) * widen(b))))      \
  KERNPORT_ADDED2(T, T2, hmax, hmax2, extreme(a, b, true, false))                        \
  KERNPORT_ADDED2(T, T2, hmin, hmin2, extreme(a, b, false, false))                       \
  KERNPORT_ADDED2(T, T2, hmax_nan, hmax2_nan, extreme(a, b, true, true))                 \
  KERNPORT_ADDED2(T, T2, hmin_nan, hmin2_nan, extreme(a, b, false, true))                \
  KERNPORT_ADDED3(T, T2, hfma_relu, hfma2_relu, rectify(fused16(a, b, c)))                \
  KERNPORT_FALLBACK(T2, hcmadd, (T2 a, T2 b, T2 c),                                      \
                    T2(fused16(narrow<T>(-widen(high<T>(a))), high<T>(b), fused16(low<T>(a), low<T>(b), low<T>(c))), \
                       fused16(high<T>(a), low<T>(b), fused16(low<T>(a), high<T>(b), high<T>(c)))))                  \
  KERNPORT_MASK16(T, T2, eq, x == y)                                                     \
  KERNPORT_MASK16(T, T2, ne, x < y || x > y)                                             \
  KERNPORT_MASK16(T, T2, lt, x < y)                                                      \
  KERNPORT_MASK16(T, T2, le, x <= y)                                                     \
  KERNPORT_MASK16(T, T2, gt, x > y)                                                      \
  KERNPORT_MASK16(T, T2, ge, x >= y)                                                     \
  KERNPORT_MASK16(T, T2, equ, !(x < y || x > y))                                         \
  KERNPORT_MASK16(T, T2, neu, x != y)                                                    \
  KERNPORT_MASK16(T, T2, ltu, !(x >= y))                                                 \
  KERNPORT_MASK16(T, T2, leu, !(x > y))                                                  \
  KERNPORT_MASK16(T, T2, gtu, !(x <= y))                                                 \
  KERNPORT_MASK16(T, T2, geu, !(x < y))                                                  \
  KERNPORT_MATH16(T, T2, tanh, tanhf(x))                                                 \
  KERNPORT_MATH16(T, T2, tanh_approx, tanhf(x))

// Conversions to and from one type of integer, and from float, in direction d.
#define KERNPORT_INTEGER16(define, T, type, I, integer, d)                                                       \
  define(I, type##2##integer##_##d, (T x), kernport::fp::to_integer<I>(kernport::fp::widen(x), kernport::fp::d)) \
  define(T, integer##2##type##_##d, (I x), kernport::fp::rounded<T>(kernport::fp::sticky(x), kernport::fp::d))
#define KERNPORT_CONVERT16(define, T, type, d)                                                                   \
  define(T, float2##type##_##d, (float x),                                                                       \
         kernport::fp::d == kernport::fp::rn ? kernport::fp::narrow<T>(x) : kernport::fp::rounded<T>(x, kernport::fp::d)) \
  KERNPORT_INTEGER16(define, T, type, short, short, d)                                                           \
  KERNPORT_INTEGER16(define, T, type, unsigned short, ushort, d)                                                 \
  KERNPORT_INTEGER16(define, T, type, int, int, d)                                                               \
  KERNPORT_INTEGER16(define, T, type, unsigned, uint, d)                                                         \
  KERNPORT_INTEGER16(define, T, type, long long, ll, d)                                                          \
  KERNPORT_INTEGER16(define, T, type, unsigned long long, ull, d)

#endif
