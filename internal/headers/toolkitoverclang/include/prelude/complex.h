// Complex numbers in C's style. The includer defines __KP_CX(before, after), which puts its
// vendor's prefix between the two.
#ifndef __KP_COMPLEX_H
#define __KP_COMPLEX_H

#include <math.h>

typedef float2 __KP_CX(, FloatComplex), __KP_CX(, Complex);
typedef double2 __KP_CX(, DoubleComplex);

#define __KP_COMPLEX(Real, Kind, f)                                                                                \
  static __KP_BOTH Real##2 __KP_CX(make_, Kind##Complex)(Real re, Real im) { return make_##Real##2(re, im); }      \
  static __KP_BOTH Real __KP_CX(, Creal##f)(Real##2 a) { return a.x; }                                             \
  static __KP_BOTH Real __KP_CX(, Cimag##f)(Real##2 a) { return a.y; }                                             \
  static __KP_BOTH Real##2 __KP_CX(, Conj##f)(Real##2 a) { return make_##Real##2(a.x, -a.y); }                     \
  static __KP_BOTH Real##2 __KP_CX(, Cadd##f)(Real##2 a, Real##2 b) { return make_##Real##2(a.x + b.x, a.y + b.y); } \
  static __KP_BOTH Real##2 __KP_CX(, Csub##f)(Real##2 a, Real##2 b) { return make_##Real##2(a.x - b.x, a.y - b.y); } \
  static __KP_BOTH Real##2 __KP_CX(, Cmul##f)(Real##2 a, Real##2 b) {                                              \
    return make_##Real##2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                           \
  }                                                                                                                \
  static __KP_BOTH Real##2 __KP_CX(, Cfma##f)(Real##2 a, Real##2 b, Real##2 c) {                                   \
    return make_##Real##2((a.x * b.x + c.x) - a.y * b.y, (a.x * b.y + c.y) + a.y * b.x);                           \
  }
__KP_COMPLEX(float, Float, f)
__KP_COMPLEX(double, Double, )

static __KP_BOTH float2 __KP_CX(make_, Complex)(float re, float im) { return make_float2(re, im); }
static __KP_BOTH float2 __KP_CX(, ComplexDoubleToFloat)(double2 a) { return make_float2((float)a.x, (float)a.y); }
static __KP_BOTH double2 __KP_CX(, ComplexFloatToDouble)(float2 a) { return make_double2(a.x, a.y); }

#endif
