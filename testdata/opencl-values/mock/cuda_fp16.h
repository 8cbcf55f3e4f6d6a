// CUDA's half, which is a class.
#pragma once

struct __half {
  _Float16 value;

  __half() = default;
  template <class T> __half(T x) : value(_Float16(x)) {}
  operator float() const { return value; }
};
typedef __half half;

#define ARITHMETIC(op)                                                                           \
  inline half operator op(half a, half b) { return float(a) op float(b); }                       \
  inline half &operator op##=(half &a, half b) { return a = a op b; }
ARITHMETIC(+) ARITHMETIC(-) ARITHMETIC(*) ARITHMETIC(/)
#undef ARITHMETIC
inline half operator-(half a) { return -float(a); }

inline float __half2float(half x) { return x; }
inline half __float2half_rn(float x) { return x; }
