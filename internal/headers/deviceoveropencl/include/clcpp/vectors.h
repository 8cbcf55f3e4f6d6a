// The vector types and dim3, as structs with the vendor's layout. HIP's have operators.
#ifndef KERNPORT_CLCPP_VECTORS_H
#define KERNPORT_CLCPP_VECTORS_H

#include "type_traits.h"

#ifdef KERNPORT_HIP
#include "prelude/hip/hip_vector_types.h"
#else
#include "prelude/vector_types.h"
#endif

#endif
