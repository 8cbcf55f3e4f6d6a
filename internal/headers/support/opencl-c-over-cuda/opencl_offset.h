// The work-item functions that depend on a launch's offset and dimensions, for code outside a kernel's own body.
#ifndef KERNPORT_OPENCL_OFFSET_H
#define KERNPORT_OPENCL_OFFSET_H

#include "opencl_launch.h"
#include "opencl_work_items.h"

namespace kernport {
namespace launched {

__device__ inline kernport_launch *current() {
  __shared__ kernport_launch launch;
  return &launch;
}

// Every thread stores the same values before it reads any, so none has to wait for another.
__device__ inline void begin(kernport_launch launch) { *current() = launch; }

__device__ inline size_t get_global_offset(unsigned d) { return d < 3 ? current()->offset[d] : 0; }
__device__ inline size_t get_global_id(unsigned d) { return launched::get_global_offset(d) + opencl::get_global_id(d); }
__device__ inline unsigned get_work_dim() { return current()->dimensions; }

}  // namespace launched
}  // namespace kernport

#endif
