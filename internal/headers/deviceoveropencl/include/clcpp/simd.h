// Arithmetic on the bytes or halves of a word, and the dot products.
#ifndef KERNPORT_CLCPP_SIMD_H
#define KERNPORT_CLCPP_SIMD_H

#include "vectors.h"

// kernport's HIP output brings its own copy.
#ifndef KERNPORT_HIP
#define KERNPORT_AS_HIP
#include "support/simd.h"
#undef KERNPORT_AS_HIP
#endif

#endif
