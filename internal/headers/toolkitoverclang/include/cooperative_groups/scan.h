// Scans over a tile or a coalesced group.
#ifndef __KP_COOPERATIVE_GROUPS_SCAN_H
#define __KP_COOPERATIVE_GROUPS_SCAN_H

#include "reduce.h"

#ifdef __CUDA__
namespace cooperative_groups {

template <unsigned Size, class Value, class Combine = plus<Value>>
__KP_DEVICE auto inclusive_scan(const __lane_group<Size>& group, Value value, Combine combine = {})
    -> decltype(combine(value, value)) {
  return __detail::scan<Size, decltype(combine(value, value))>(group, value, combine);
}

template <unsigned Size, class Value, class Combine = plus<Value>>
__KP_DEVICE auto exclusive_scan(const __lane_group<Size>& group, Value value, Combine combine = {})
    -> decltype(combine(value, value)) {
  const auto earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? decltype(earlier){} : earlier;
}

}  // namespace cooperative_groups
#endif

#endif
