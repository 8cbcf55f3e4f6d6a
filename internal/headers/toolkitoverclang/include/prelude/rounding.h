// Conversions between numbers that round in a given direction, on the host and on any device.
#ifndef __KP_ROUNDING_H
#define __KP_ROUNDING_H

#include <limits>

#include "qualifiers.h"

namespace __kp {

// To nearest, toward zero, up and down, named as in the intrinsics' suffixes.
enum direction { rn, rz, ru, rd };

template <class To, class From> __KP_BOTH To bits_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From), "the sizes differ");
  To to;
  __builtin_memcpy((void*)&to, (const void*)&from, sizeof to);
  return to;
}

__KP_BOTH float whole(float x, direction d) {
  return d == rn ? __builtin_rintf(x) : d == rz ? __builtin_truncf(x) : d == ru ? __builtin_ceilf(x) : __builtin_floorf(x);
}
__KP_BOTH double whole(double x, direction d) {
  return d == rn ? __builtin_rint(x) : d == rz ? __builtin_trunc(x) : d == ru ? __builtin_ceil(x) : __builtin_floor(x);
}

// Saturates, and gives 0 for NaN.
template <class Integer, class Real> __KP_BOTH Integer to_integer(Real x, direction d) {
  constexpr Integer least = (std::numeric_limits<Integer>::min)(), most = (std::numeric_limits<Integer>::max)();
  x = whole(x, d);
  return x != x ? 0 : x <= Real(least) ? least : x >= Real(most) ? most : Integer(x);
}

// The sign of x - nearest.
__KP_BOTH int excess(double x, float nearest) { return (x > nearest) - (x < nearest); }
template <class Integer, class Real> __KP_BOTH int excess(Integer x, Real nearest) {
  constexpr Integer half = (std::numeric_limits<Integer>::max)() / 2 + 1;
  return nearest >= Real(half) * 2 ? -1 : (x > Integer(nearest)) - (x < Integer(nearest));
}

// The change to the bits of a nearest value that rounds it in direction d instead.
__KP_BOTH int correction(int excess, bool negative, direction d) {
  const int outward = negative ? -excess : excess;
  if (d == rn || outward == 0) return 0;
  return d == (negative ? rd : ru) ? outward > 0 : -(outward < 0);
}

__KP_BOTH float stepped(float x, int by) { return bits_as<float>(bits_as<unsigned>(x) + by); }
__KP_BOTH double stepped(double x, int by) { return bits_as<double>(bits_as<unsigned __KP_LONG_LONG>(x) + by); }

template <class Real, class From> __KP_BOTH Real to_real(From x, direction d) {
  const Real nearest = Real(x);
  return stepped(nearest, correction(excess(x, nearest), x < 0, d));
}

// Rounds to the neighbour whose last bit is set, so that rounding again to fewer bits is exact.
template <class From> __KP_BOTH float to_odd(From x) {
  const float nearest = float(x);
  const int lost = excess(x, nearest);
  return bits_as<float>((bits_as<unsigned>(nearest) + correction(lost, x < 0, rz)) | (lost != 0));
}
__KP_BOTH float to_odd(float x) { return x; }

}  // namespace __kp

#endif
