// Vectors as plain structs: CUDA's, and HIP's in C. The includer defines __KP_WIDEST, the greatest alignment.
#ifndef __KP_VECTOR_STRUCTS_H
#define __KP_VECTOR_STRUCTS_H

#include "qualifiers.h"

#define __KP_ALIGN(bytes) __attribute__((aligned((bytes) < __KP_WIDEST ? (bytes) : __KP_WIDEST)))
#define __KP_ONE(Vector, x) {x}
#define __KP_VECTORS(name, Element)                                                   \
  typedef struct name##1 { Element x; } name##1;                                      \
  typedef struct __KP_ALIGN(2 * sizeof(Element)) name##2 { Element x, y; } name##2;   \
  typedef struct name##3 { Element x, y, z; } name##3;                                \
  typedef struct __KP_ALIGN(4 * sizeof(Element)) name##4 { Element x, y, z, w; } name##4;

#include "vectors.h"

#endif
