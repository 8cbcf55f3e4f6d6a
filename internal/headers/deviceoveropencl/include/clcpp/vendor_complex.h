// cuComplex or hipComplex.
#ifndef KERNPORT_CLCPP_VENDOR_COMPLEX_H
#define KERNPORT_CLCPP_VENDOR_COMPLEX_H

#include "math.h"
#include "vectors.h"

#ifdef KERNPORT_HIP
#include "shared/begin.h"
#include "prelude/hip/hip_complex.h"
#include "shared/end.h"
#else
#include "shared/begin.h"
#include "prelude/cuComplex.h"
#include "shared/end.h"
#endif

#endif
