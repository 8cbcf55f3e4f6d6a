// CUDA's conversions between floating-point numbers and integers. HIP's are undefined out of range,
// where CUDA's saturate, and in HIP 5.2 those to floating point ignore their direction.
#ifndef KERNPORT_CONVERSIONS_H
#define KERNPORT_CONVERSIONS_H

#include "float_bits.h"

namespace kernport {
namespace fp {

template <class T, class I> KERNPORT_FP T from_integer(I x, direction d) {
  const T nearest = T(x), beyond = T(1ull << (8 * sizeof(I) - 1)) * (std::is_signed<I>::value ? 1 : 2);
  return redirect(nearest, nearest == beyond ? -1 : (x > I(nearest)) - (x < I(nearest)), d);
}

KERNPORT_FP float from_double(double x, direction d) {
  const float nearest = opaque(float(x));
  return redirect(nearest, (x > nearest) - (x < nearest), d);
}

}  // namespace fp

#define KERNPORT_TO_INTEGERS(T, d)                                                            \
  KERNPORT_FP_INTRINSIC(int, T##2int_##d, (T x), fp::to_integer<int>(x, fp::d))               \
  KERNPORT_FP_INTRINSIC(unsigned, T##2uint_##d, (T x), fp::to_integer<unsigned>(x, fp::d))    \
  KERNPORT_FP_INTRINSIC(long long, T##2ll_##d, (T x), fp::to_integer<long long>(x, fp::d))    \
  KERNPORT_FP_INTRINSIC(unsigned long long, T##2ull_##d, (T x), fp::to_integer<unsigned long long>(x, fp::d))

#define KERNPORT_TO_FLOATS(d)                                                                             \
  KERNPORT_FP_INTRINSIC(float, int2float_##d, (int x), fp::from_integer<float>(x, fp::d))                 \
  KERNPORT_FP_INTRINSIC(float, uint2float_##d, (unsigned x), fp::from_integer<float>(x, fp::d))           \
  KERNPORT_FP_INTRINSIC(float, ll2float_##d, (long long x), fp::from_integer<float>(x, fp::d))            \
  KERNPORT_FP_INTRINSIC(float, ull2float_##d, (unsigned long long x), fp::from_integer<float>(x, fp::d))  \
  KERNPORT_FP_INTRINSIC(float, double2float_##d, (double x), fp::from_double(x, fp::d))                   \
  KERNPORT_FP_INTRINSIC(double, ll2double_##d, (long long x), fp::from_integer<double>(x, fp::d))         \
  KERNPORT_FP_INTRINSIC(double, ull2double_##d, (unsigned long long x), fp::from_integer<double>(x, fp::d))

KERNPORT_TO_INTEGERS(float, rn)
KERNPORT_TO_INTEGERS(float, rz)
KERNPORT_TO_INTEGERS(float, ru)
KERNPORT_TO_INTEGERS(float, rd)
KERNPORT_TO_INTEGERS(double, rn)
KERNPORT_TO_INTEGERS(double, rz)
KERNPORT_TO_INTEGERS(double, ru)
KERNPORT_TO_INTEGERS(double, rd)
KERNPORT_TO_FLOATS(rz)
KERNPORT_TO_FLOATS(ru)
KERNPORT_TO_FLOATS(rd)

#undef KERNPORT_TO_INTEGERS
#undef KERNPORT_TO_FLOATS

// NaN gives 0 in CUDA, and NaN in HIP.
KERNPORT_FP_INTRINSIC(float, saturatef, (float x), x > 1 ? 1 : x > 0 ? x : 0)

}  // namespace kernport

#endif
