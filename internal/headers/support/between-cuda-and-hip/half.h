// What cuda_fp16.h has, and hip_fp16.h lacks or gives another meaning.
#ifndef KERNPORT_HALF_H
#define KERNPORT_HALF_H

#include "float16.h"

#if defined(__HIP__)
#include <hip/hip_fp16.h>

namespace kernport {
namespace fp {

template <> struct format<__half> {
  static constexpr int fraction = 10;
  static KERNPORT_FP float widen(__half x) { return cast<_Float16>(x); }
  static KERNPORT_FP __half narrow(float x) { return cast<__half>(_Float16(x)); }
};

#if defined(__HIP_DEVICE_COMPILE__)
template <> KERNPORT_FP __half fused16(__half a, __half b, __half c) { return __hfma(a, b, c); }
#endif

}  // namespace fp
}  // namespace kernport

KERNPORT_ADDED16(__half, __half2)
KERNPORT_FALLBACK(__half, double2half, (double x), rounded<__half>(x, rn))
KERNPORT_FALLBACK(signed char, half2char_rz, (__half x), to_integer<signed char>(widen(x), rz))
KERNPORT_FALLBACK(unsigned char, half2uchar_rz, (__half x), to_integer<unsigned char>(widen(x), rz))

#if HIP_VERSION_MAJOR >= 6
// HIP's do not order -0 before +0.
KERNPORT_OVERRIDE(__half, hmax, (__half a, __half b), extreme(a, b, true, false))
KERNPORT_OVERRIDE(__half, hmin, (__half a, __half b), extreme(a, b, false, false))
KERNPORT_OVERRIDE(__half, hmax_nan, (__half a, __half b), extreme(a, b, true, true))
KERNPORT_OVERRIDE(__half, hmin_nan, (__half a, __half b), extreme(a, b, false, true))
#endif

#define CUDART_ZERO_FP16 kernport::fp::cast<__half>(uint16_t(0))
#define CUDART_NEG_ZERO_FP16 kernport::fp::cast<__half>(uint16_t(0x8000))
#define CUDART_MIN_DENORM_FP16 kernport::fp::cast<__half>(uint16_t(1))
#define CUDART_ONE_FP16 kernport::fp::cast<__half>(uint16_t(0x3c00))
#define CUDART_MAX_NORMAL_FP16 kernport::fp::cast<__half>(uint16_t(0x7bff))
#define CUDART_INF_FP16 kernport::fp::cast<__half>(uint16_t(0x7c00))
#define CUDART_NAN_FP16 kernport::fp::cast<__half>(uint16_t(0x7fff))

#elif defined(__CUDACC__)
#include <cuda_fp16.h>
#endif

#if defined(__HIP__) || defined(__CUDACC__)
namespace kernport {

KERNPORT_CORRECTED16(__half, __half2)

// HIP's conversions truncate to integers and round to nearest from them, whatever their suffix.
// In C++ for OpenCL, half is a macro.
#pragma push_macro("half")
#undef half
KERNPORT_CONVERT16(KERNPORT_FP_INTRINSIC, __half, half, rn)
KERNPORT_CONVERT16(KERNPORT_FP_INTRINSIC, __half, half, rz)
KERNPORT_CONVERT16(KERNPORT_FP_INTRINSIC, __half, half, ru)
KERNPORT_CONVERT16(KERNPORT_FP_INTRINSIC, __half, half, rd)
#pragma pop_macro("half")

}  // namespace kernport
#endif

#endif
