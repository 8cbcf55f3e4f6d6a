// A thread's place in its block and grid, as whole objects.
#ifndef KERNPORT_CLCPP_THREADS_H
#define KERNPORT_CLCPP_THREADS_H

#include "vectors.h"

// A coordinate holds nothing, so copying one, as to printf, is refused.
#define KERNPORT_COORDINATES(name, query)                                                          \
  namespace kernport::cl {                                                                         \
  struct name##_type {                                                                             \
    template <int Axis> struct coordinate {                                                        \
      coordinate() = default;                                                                      \
      coordinate(const coordinate &) = delete;                                                     \
      KERNPORT_INLINE operator unsigned() const { return unsigned(query(Axis)); }                  \
    };                                                                                             \
    coordinate<0> x;                                                                               \
    coordinate<1> y;                                                                               \
    coordinate<2> z;                                                                               \
    KERNPORT_INLINE operator uint3() const { return make_uint3(x, y, z); }                         \
    KERNPORT_INLINE operator dim3() const { return dim3(x, y, z); }                                \
  };                                                                                               \
  }                                                                                                \
  constexpr kernport::cl::name##_type name = {};
KERNPORT_COORDINATES(threadIdx, get_local_id)
KERNPORT_COORDINATES(blockIdx, get_group_id)
KERNPORT_COORDINATES(blockDim, get_local_size)
KERNPORT_COORDINATES(gridDim, get_num_groups)
#undef KERNPORT_COORDINATES

#define hipThreadIdx_x (unsigned(get_local_id(0)))
#define hipThreadIdx_y (unsigned(get_local_id(1)))
#define hipThreadIdx_z (unsigned(get_local_id(2)))
#define hipBlockIdx_x (unsigned(get_group_id(0)))
#define hipBlockIdx_y (unsigned(get_group_id(1)))
#define hipBlockIdx_z (unsigned(get_group_id(2)))
#define hipBlockDim_x (unsigned(get_local_size(0)))
#define hipBlockDim_y (unsigned(get_local_size(1)))
#define hipBlockDim_z (unsigned(get_local_size(2)))
#define hipGridDim_x (unsigned(get_num_groups(0)))
#define hipGridDim_y (unsigned(get_num_groups(1)))
#define hipGridDim_z (unsigned(get_num_groups(2)))

#endif
