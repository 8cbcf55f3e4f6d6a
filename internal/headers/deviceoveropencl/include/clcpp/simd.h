// Arithmetic on the bytes or halves of a word, and the dot products.
#ifndef KERNPORT_CLCPP_SIMD_H
#define KERNPORT_CLCPP_SIMD_H

#include "vectors.h"

// kernport's HIP output brings its own copy.
#ifndef KERNPORT_HIP
#include "shared/begin.h"
#define __HIP__ 1
#include "support/simd.h"
#include "shared/end.h"
#endif

#endif
