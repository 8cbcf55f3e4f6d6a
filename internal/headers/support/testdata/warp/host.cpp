#include <hip/hip_runtime.h>

#include "../../between-cuda-and-hip/atomics.h"
#include "../../between-cuda-and-hip/cooperative_groups.h"
#include "../../between-cuda-and-hip/hip_atomic_builtins.h"
#include "../../between-cuda-and-hip/nv_atomic.h"
#include "../../between-cuda-and-hip/warp_native.h"

namespace cg = kernport::cooperative_groups;

int width(const hipDeviceProp_t& properties) {
  int lanes = kernport::warp_size;
  if (kernport::device_attribute(&lanes, hipDeviceAttributeWarpSize, 0) == hipSuccess) return lanes;
  return kernport::host_warp_size(properties.warpSize);
}
