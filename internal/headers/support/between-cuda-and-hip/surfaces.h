// CUDA's reads of a surface that return their value. HIP has only those that take a pointer.
#ifndef KERNPORT_SURFACES_H
#define KERNPORT_SURFACES_H

#if defined(__HIP__)

#include <hip/hip_runtime.h>

#define KERNPORT_READ(name)                                                                       \
  template <class T, class... Coordinates>                                                        \
  __device__ inline T name(hipSurfaceObject_t surface, int x, Coordinates... further) {           \
    T value;                                                                                      \
    name(&value, surface, x, further...);                                                         \
    return value;                                                                                 \
  }
KERNPORT_READ(surf1Dread)
KERNPORT_READ(surf2Dread)
KERNPORT_READ(surf3Dread)
KERNPORT_READ(surf1DLayeredread)
KERNPORT_READ(surf2DLayeredread)
KERNPORT_READ(surfCubemapread)
KERNPORT_READ(surfCubemapLayeredread)
#undef KERNPORT_READ

#endif
#endif
