// What the vector types of both vendors share: their names, makers and dim3.
// The includer defines __KP_VECTORS(name, element), which declares name1 to name4.
#ifndef __KP_VECTORS_H
#define __KP_VECTORS_H

#include "qualifiers.h"

#define __KP_FAMILY(name, Element)                                                            \
  __KP_VECTORS(name, Element)                                                                 \
  static __KP_BOTH name##1 make_##name##1(Element x) {                                        \
    name##1 v = __KP_ONE(name##1, x);                                                         \
    return v;                                                                                 \
  }                                                                                           \
  static __KP_BOTH name##2 make_##name##2(Element x, Element y) {                             \
    name##2 v = {x, y};                                                                       \
    return v;                                                                                 \
  }                                                                                           \
  static __KP_BOTH name##3 make_##name##3(Element x, Element y, Element z) {                  \
    name##3 v = {x, y, z};                                                                    \
    return v;                                                                                 \
  }                                                                                           \
  static __KP_BOTH name##4 make_##name##4(Element x, Element y, Element z, Element w) {       \
    name##4 v = {x, y, z, w};                                                                 \
    return v;                                                                                 \
  }

__KP_FAMILY(char, __KP_CHAR)
__KP_FAMILY(uchar, unsigned char)
__KP_FAMILY(short, short)
__KP_FAMILY(ushort, unsigned short)
__KP_FAMILY(int, int)
__KP_FAMILY(uint, unsigned)
__KP_FAMILY(long, long)
__KP_FAMILY(ulong, unsigned long)
__KP_FAMILY(longlong, __KP_LONG_LONG)
__KP_FAMILY(ulonglong, unsigned __KP_LONG_LONG)
__KP_FAMILY(float, float)
__KP_FAMILY(double, double)

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;

#endif
