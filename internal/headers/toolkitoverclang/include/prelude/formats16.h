// The two 16-bit floating-point formats, as operations on their bits.
#ifndef __KP_FORMATS16_H
#define __KP_FORMATS16_H

#include <type_traits>

#include "rounding.h"

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define __KP_HARDWARE16 1
#endif

namespace __kp {

typedef unsigned short bits16;

// Keeps the compiler from fusing the operation that made x with the next.
__KP_BOTH bits16 settled(bits16 x) {
#if defined(__CUDA_ARCH__)
  asm("" : "+h"(x));
#elif defined(__HIP_DEVICE_COMPILE__)
  asm("" : "+v"(x));
#endif
  return x;
}

template <class Format, class Number> __KP_BOTH bits16 round16(Number number, direction d) {
  const float x = to_odd(number);
  const bits16 nearest = Format::narrow(x);
  return bits16(nearest + correction(excess(double(x), Format::widen(nearest)), x < 0, d));
}

// a * b + c, rounded once. The product is exact, and a sum that is not becomes odd.
template <class Format> __KP_BOTH bits16 fuse16(bits16 a, bits16 b, bits16 c) {
  const double product = double(Format::widen(a)) * Format::widen(b), addend = Format::widen(c), sum = product + addend;
  const double part = sum - product, lost = (product - (sum - part)) + (addend - part);
  const int excess = (lost > 0) - (lost < 0);
  const unsigned __KP_LONG_LONG odd = (bits_as<unsigned __KP_LONG_LONG>(sum) + correction(excess, sum < 0, rz)) | (excess != 0);
  return Format::narrow(to_odd(bits_as<double>(odd)));
}

struct binary16 {
#ifdef __KP_HARDWARE16
  static __KP_BOTH float widen(bits16 x) { return bits_as<_Float16>(x); }
  static __KP_BOTH bits16 narrow(float x) { return bits_as<bits16>(_Float16(x)); }
  static __KP_BOTH bits16 fuse(bits16 a, bits16 b, bits16 c) {
    return bits_as<bits16>(__builtin_fmaf16(bits_as<_Float16>(a), bits_as<_Float16>(b), bits_as<_Float16>(c)));
  }
#else
  static __KP_BOTH float widen(bits16 x) {
    const unsigned size = x & 0x7fff;
    const float value = size < 0x400 ? size / 16777216.0f : bits_as<float>((size << 13) + (size < 0x7c00 ? 112u << 23 : 224u << 23));
    return x >> 15 ? -value : value;
  }
  static __KP_BOTH bits16 narrow(float x) {
    if (x != x) return 0x7fff;
    const unsigned sign = bits_as<unsigned>(x) >> 16 & 0x8000, size = bits_as<unsigned>(x) & 0x7fffffff;
    if (size >= 143u << 23) return bits16(sign | 0x7c00);
    if (size < 113u << 23) return bits16(sign | unsigned(__builtin_rintf(bits_as<float>(size) * 16777216.0f)));
    return bits16(sign | (size - (112u << 23) + 0xfff + (size >> 13 & 1)) >> 13);
  }
  static __KP_BOTH bits16 fuse(bits16 a, bits16 b, bits16 c) { return fuse16<binary16>(a, b, c); }
#endif
};

// The upper half of a float.
struct brain16 {
  static __KP_BOTH float widen(bits16 x) { return bits_as<float>(unsigned(x) << 16); }
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  static __KP_BOTH bits16 narrow(float x) {
    bits16 result;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(result) : "f"(x));
    return result;
  }
  static __KP_BOTH bits16 fuse(bits16 a, bits16 b, bits16 c) {
    asm("fma.rn.bf16 %0, %1, %2, %0;" : "+h"(c) : "h"(a), "h"(b));
    return c;
  }
#else
  static __KP_BOTH bits16 narrow(float x) {
    const unsigned bits = bits_as<unsigned>(x);
    return bits16(x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
  static __KP_BOTH bits16 fuse(bits16 a, bits16 b, bits16 c) { return fuse16<brain16>(a, b, c); }
#endif
};

template <class Integer> __KP_BOTH Integer integer16(float x, direction d) {
#ifndef __HIP__
  // NVIDIA's 64-bit conversions mark a NaN with the top bit.
  if (sizeof(Integer) == 8 && x != x) return Integer(0x8000000000000000u);
#endif
  return std::is_same<Integer, bool>::value ? x != 0 : to_integer<Integer>(x, d);
}

template <class Number> using if_integer = typename std::enable_if<std::is_integral<Number>::value || std::is_enum<Number>::value, int>::type;

}  // namespace __kp

#endif
