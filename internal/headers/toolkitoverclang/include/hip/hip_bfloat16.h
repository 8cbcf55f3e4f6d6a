// HIP's first bfloat16 type, which computes through float.
#ifndef __KP_HIP_HIP_BFLOAT16_H
#define __KP_HIP_HIP_BFLOAT16_H
#define _HIP_BFLOAT16_H_

#include <ostream>

#include "../prelude/formats16.h"

struct hip_bfloat16 {
  enum truncate_t { truncate };

  hip_bfloat16() = default;
  __KP_BOTH explicit hip_bfloat16(float x) : data(__kp::brain16::narrow(x)) {}
  __KP_BOTH explicit hip_bfloat16(float x, truncate_t) : data(__kp::round16<__kp::brain16>(x, __kp::rz)) {}
  __KP_BOTH operator float() const { return __kp::brain16::widen(data); }
  __KP_BOTH hip_bfloat16& operator=(float x) { return *this = hip_bfloat16(x); }
  static __KP_BOTH hip_bfloat16 round_to_bfloat16(float x) { return hip_bfloat16(x); }
  static __KP_BOTH hip_bfloat16 round_to_bfloat16(float x, truncate_t) { return hip_bfloat16(x, truncate); }

  unsigned short data;
};

#define __KP_THROUGH_FLOAT(op)                                                                                      \
  __KP_BOTH hip_bfloat16 operator op(hip_bfloat16 a, hip_bfloat16 b) { return hip_bfloat16(float(a) op float(b)); } \
  __KP_BOTH hip_bfloat16& operator op##=(hip_bfloat16& a, hip_bfloat16 b) { return a = a op b; }
__KP_THROUGH_FLOAT(+)
__KP_THROUGH_FLOAT(-)
__KP_THROUGH_FLOAT(*)
__KP_THROUGH_FLOAT(/)

__KP_BOTH hip_bfloat16 operator+(hip_bfloat16 a) { return a; }
__KP_BOTH hip_bfloat16 operator-(hip_bfloat16 a) { return a.data ^= 0x8000, a; }
#ifndef __OPENCL_CPP_VERSION__
inline std::ostream& operator<<(std::ostream& out, hip_bfloat16 a) { return out << float(a); }
#endif

#endif
