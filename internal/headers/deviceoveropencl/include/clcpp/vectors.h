// The vector types and dim3, as structs with the vendor's layout. HIP's have operators.
#ifndef KERNPORT_CLCPP_VECTORS_H
#define KERNPORT_CLCPP_VECTORS_H

#include "type_traits.h"

#ifdef KERNPORT_HIP
#include "shared/begin.h"
#include "prelude/hip/hip_vector_types.h"
#include "shared/end.h"
#else
#include "shared/begin.h"
#include "prelude/vector_types.h"
#include "shared/end.h"
#endif

#endif
