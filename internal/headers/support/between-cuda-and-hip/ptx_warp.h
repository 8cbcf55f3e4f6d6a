// PTX's shuffles, for translated inline assembly.
#ifndef KERNPORT_PTX_WARP_H
#define KERNPORT_PTX_WARP_H

#include "ptx.h"
#include "warp.h"

namespace kernport {
namespace ptx {

enum class shuffle { up, down, bfly, idx };

// The lane that `lane` reads: its own if the one that b picks is out of range.
// The low byte of c is the range's end, and the next is the mask of a segment.
template <shuffle Mode> KERNPORT_PTX int source_lane(int lane, uint32_t b, uint32_t c, bool* in_range) {
  const int step = b & 31, segment = c >> 8 & 31, first = lane & segment, end = first | (c & 31 & ~segment);
  const int source = Mode == shuffle::up     ? lane - step
                     : Mode == shuffle::down ? lane + step
                     : Mode == shuffle::bfly ? lane ^ step
                                             : first | (step & ~segment);
  const bool found = Mode == shuffle::up ? source >= end : source <= end;
  if (in_range) *in_range = found;
  return found ? source : lane;
}

#if defined(__HIP__) || defined(__CUDACC__)
template <shuffle Mode> KERNPORT_PTX b32 shfl(b32 a, b32 b, b32 c, b32 mask, bool* in_range = nullptr) {
  return kernport::shfl_sync(mask.value, a.value, source_lane<Mode>(lane_id(), b.value, c.value, in_range));
}
#endif

}  // namespace ptx
}  // namespace kernport

#endif
