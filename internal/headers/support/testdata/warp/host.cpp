#include <hip/hip_runtime.h>

#include "../../include/atomics.h"
#include "../../include/cooperative_groups.h"
#include "../../include/hip_atomic_builtins.h"
#include "../../include/nv_atomic.h"
#include "../../include/warp_native.h"

namespace cg = kernport::cooperative_groups;

int width(const hipDeviceProp_t& properties) {
  int lanes = kernport::warp_size;
  if (kernport::device_attribute(&lanes, hipDeviceAttributeWarpSize, 0) == hipSuccess) return lanes;
  return kernport::host_warp_size(properties.warpSize);
}
