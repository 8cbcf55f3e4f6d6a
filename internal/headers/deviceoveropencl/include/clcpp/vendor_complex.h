// cuComplex or hipComplex.
#ifndef KERNPORT_CLCPP_VENDOR_COMPLEX_H
#define KERNPORT_CLCPP_VENDOR_COMPLEX_H

#include "math.h"
#include "vectors.h"

#ifdef KERNPORT_HIP
#include "prelude/hip/hip_complex.h"
#else
#include "prelude/cuComplex.h"
#endif

#endif
