// CUDA's vector types.
#ifndef __KP_VECTOR_TYPES_H
#define __KP_VECTOR_TYPES_H

#define __VECTOR_TYPES_H__
#define __KP_CHAR signed char
#define __KP_WIDEST 16
#include "prelude/vector_structs.h"

#endif
