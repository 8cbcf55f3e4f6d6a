// PTX's floating-point instructions, for translated inline assembly.
// A NaN stays a NaN, but its payload may differ from an NVIDIA GPU's.
#ifndef KERNPORT_PTX_FLOAT_H
#define KERNPORT_PTX_FLOAT_H

#include <math.h>

#include "ptx.h"

#if defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__)
#define KERNPORT_ON_AMD(amd, elsewhere) (amd)
#else
#define KERNPORT_ON_AMD(amd, elsewhere) (elsewhere)
#endif

// A product and a sum that were two instructions must not become one fma.
#if defined(__clang__) && !defined(__CUDACC__)
#define KERNPORT_UNFUSED _Pragma("clang fp contract(off)")
#else
#define KERNPORT_UNFUSED
#endif

namespace kernport {
namespace ptx {

typedef reg<float> f32;
typedef reg<double> f64;

// .ftz flushes a subnormal to zero, and .sat clamps to [0, 1].
KERNPORT_PTX f32 ftz(b32 a) { return a.value & 0x7f800000 ? a.value : a.value & 0x80000000; }
template <class T> KERNPORT_PTX reg<T> sat(reg<T> a) { return a.value > 1 ? T(1) : a.value > 0 ? a.value : T(0); }

template <class T> KERNPORT_PTX reg<T> fadd(reg<T> a, reg<T> b) { KERNPORT_UNFUSED return a.value + b.value; }
template <class T> KERNPORT_PTX reg<T> fsub(reg<T> a, reg<T> b) { KERNPORT_UNFUSED return a.value - b.value; }
template <class T> KERNPORT_PTX reg<T> fmul(reg<T> a, reg<T> b) {
  KERNPORT_UNFUSED
#if defined(__CUDACC__)
  return sizeof(T) == 4 ? T(__fmul_rn(a.value, b.value)) : T(__dmul_rn(a.value, b.value));
#else
  return a.value * b.value;
#endif
}
// Through double, a quotient is correctly rounded under the flags that loosen float's division too. The compiler narrows it again.
template <class T> KERNPORT_PTX reg<T> fdiv(reg<T> a, reg<T> b) { return T(double(a.value) / double(b.value)); }
template <class T> KERNPORT_PTX reg<T> fma(reg<T> a, reg<T> b, reg<T> c) {
  return sizeof(T) == 4 ? T(::fmaf(float(a.value), float(b.value), float(c.value)))
                        : T(::fma(double(a.value), double(b.value), double(c.value)));
}
template <class T> KERNPORT_PTX reg<T> fneg(reg<T> a) { return -a.value; }
template <class T> KERNPORT_PTX reg<T> fabs(reg<T> a) { return bits(a.value) & low_mask(8 * sizeof(T) - 1); }
template <class T> KERNPORT_PTX reg<T> rcp(reg<T> a) { return fdiv<T>(T(1), a); }

// HIP's sqrtf is not always correctly rounded; through double it is.
template <class T> KERNPORT_PTX reg<T> sqrt(reg<T> a) { return T(::sqrt(double(a.value))); }

// A NaN loses to a number, and -0 is less than +0.
template <class T> KERNPORT_PTX reg<T> fmin(reg<T> a, reg<T> b) {
  if (a.value == b.value) return bits(a.value) | bits(b.value);
  return a.value < b.value || b.value != b.value ? a : b;
}
template <class T> KERNPORT_PTX reg<T> fmax(reg<T> a, reg<T> b) {
  if (a.value == b.value) return bits(a.value) & bits(b.value);
  return a.value > b.value || b.value != b.value ? a : b;
}

// Approximations, within PTX's error bounds but not equal to NVIDIA's bit for bit.
KERNPORT_PTX f64 rsqrt64(f64 a) { return 1 / ::sqrt(a.value); }
KERNPORT_PTX f32 rsqrt(f32 a) { return KERNPORT_ON_AMD(::rsqrtf(a.value), 1 / ::sqrtf(a.value)); }
KERNPORT_PTX f32 sqrt_approx(f32 a) { return ::sqrtf(a.value); }
KERNPORT_PTX f32 ex2(f32 a) { return ::exp2f(a.value); }
KERNPORT_PTX f32 lg2(f32 a) { return ::log2f(a.value); }
KERNPORT_PTX f32 sin(f32 a) { return KERNPORT_ON_AMD(__sinf(a.value), ::sinf(a.value)); }
KERNPORT_PTX f32 cos(f32 a) { return KERNPORT_ON_AMD(__cosf(a.value), ::cosf(a.value)); }
KERNPORT_PTX f32 tanh(f32 a) { return ::tanhf(a.value); }

KERNPORT_PTX f32 rcp_ftz(f32 a) { return ftz(KERNPORT_ON_AMD(__builtin_amdgcn_rcpf(ftz(a).value), rcp(ftz(a)))); }
KERNPORT_PTX f32 rsqrt_ftz(f32 a) { return KERNPORT_ON_AMD(f32(__builtin_amdgcn_rsqf(ftz(a).value)), rsqrt(ftz(a))); }
KERNPORT_PTX f32 ex2_ftz(f32 a) { return ftz(ex2(a)); }
KERNPORT_PTX f32 lg2_ftz(f32 a) { return lg2(ftz(a)); }

// The reciprocal of a divisor above 2^126 counts as zero.
KERNPORT_PTX f32 div_approx(f32 a, f32 b) {
  return fabs(b).value > 8.507059173e37f ? a.value * ::copysignf(0, b.value) : a.value / b.value;
}

// Rounding to a whole number.
#define KERNPORT_ROUND(name, function)                                              \
  template <class T> KERNPORT_PTX reg<T> name(reg<T> a) {                           \
    return sizeof(T) == 4 ? T(::function##f(float(a.value))) : T(::function(double(a.value))); \
  }
KERNPORT_ROUND(rni, rint)
KERNPORT_ROUND(rzi, trunc)
KERNPORT_ROUND(rmi, floor)
KERNPORT_ROUND(rpi, ceil)
#undef KERNPORT_ROUND

// Converts a whole number, saturating. What a NaN gives depends on the widths.
template <class To, class From> KERNPORT_PTX reg<To> to_integer(reg<From> a) {
  if (a.value != a.value) return sizeof(From) == 8 || sizeof(To) == 8 ? To(uint64_t(1) << (8 * sizeof(To) - 1)) : To(0);
  if (a.value <= From(traits<To>::min)) return To(traits<To>::min);
  return a.value >= From(traits<To>::max) ? To(traits<To>::max) : To(a.value);
}

// Half precision. A double holds enough of a sum, product or fma of halves to round it once.
KERNPORT_PTX f32 from_f16(b16 a) {
#if defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__)
  return float(low_bytes<_Float16>(a.value));
#else
  const int exponent = a.value >> 10 & 31, fraction = a.value & 1023;
  const float size = exponent == 31 ? f32(0x7f800000 | fraction << 13).value
                     : exponent     ? ::ldexpf(float(1024 + fraction), exponent - 25)
                                    : ::ldexpf(float(fraction), -24);
  return a.value >> 15 ? -size : size;
#endif
}

template <class T> KERNPORT_PTX b16 to_f16(reg<T> a) {
#if defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__)
  return low_bytes<uint16_t>(_Float16(a.value));
#else
  const double size = fabs(a).value;
  const uint64_t sign = bits(a.value) >> (8 * sizeof(T) - 1) << 15;
  if (size != size) return 0x7fff;
  if (size >= 65520) return sign | 0x7c00;
  const int own = int(bits(size) >> 52) - 1023, exponent = own < -14 ? -14 : own;
  return sign | (((exponent + 14) << 10) + int(::rint(::ldexp(size, 10 - exponent))));
#endif
}

KERNPORT_PTX f32 from_bf16(b16 a) { return uint32_t(a.value) << 16; }
KERNPORT_PTX b16 to_bf16(b32 a) {
  return (a.value & 0x7fffffff) > 0x7f800000 ? 0x7fff : (a.value + 0x7fff + (a.value >> 16 & 1)) >> 16;
}

KERNPORT_PTX b16 add_f16(b16 a, b16 b) { return to_f16(fadd(from_f16(a), from_f16(b))); }
KERNPORT_PTX b16 sub_f16(b16 a, b16 b) { return to_f16(fsub(from_f16(a), from_f16(b))); }
KERNPORT_PTX b16 mul_f16(b16 a, b16 b) { return to_f16(fmul(from_f16(a), from_f16(b))); }
KERNPORT_PTX b16 ex2_f16(b16 a) { return to_f16(ex2(from_f16(a))); }
KERNPORT_PTX b16 tanh_f16(b16 a) { return to_f16(tanh(from_f16(a))); }
KERNPORT_PTX b16 fma_f16(b16 a, b16 b, b16 c) {
#if defined(__HIP__) && defined(__HIP_DEVICE_COMPILE__)
  const _Float16 sum = __builtin_fmaf16(low_bytes<_Float16>(a), low_bytes<_Float16>(b), low_bytes<_Float16>(c));
  return low_bytes<uint16_t>(sum);
#else
  return to_f16<double>(double(from_f16(a).value) * from_f16(b).value + from_f16(c).value);
#endif
}

#define KERNPORT_PAIR(name)                                                       \
  template <class... Pairs> KERNPORT_PTX b32 name##x2(Pairs... pairs) {           \
    return pack<uint32_t>(name(b32(pairs)...), name(b32(pairs).value >> 16 ...)); \
  }
KERNPORT_PAIR(add_f16)
KERNPORT_PAIR(sub_f16)
KERNPORT_PAIR(mul_f16)
KERNPORT_PAIR(fma_f16)
KERNPORT_PAIR(ex2_f16)
KERNPORT_PAIR(tanh_f16)
#undef KERNPORT_PAIR

}  // namespace ptx
}  // namespace kernport

#undef KERNPORT_ON_AMD
#undef KERNPORT_UNFUSED
#endif
