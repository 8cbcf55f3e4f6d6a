// Reductions over a tile or a coalesced group.
#ifndef __KP_COOPERATIVE_GROUPS_REDUCE_H
#define __KP_COOPERATIVE_GROUPS_REDUCE_H

#include "../cooperative_groups.h"

#ifdef __CUDA__
namespace cooperative_groups {

#define __KP_FUNCTOR(name, result) \
  template <class Value> struct name { __KP_DEVICE Value operator()(Value a, Value b) const { return result; } };
__KP_FUNCTOR(plus, a + b)
__KP_FUNCTOR(less, b < a ? b : a)
__KP_FUNCTOR(greater, a < b ? b : a)
__KP_FUNCTOR(bit_and, a & b)
__KP_FUNCTOR(bit_or, a | b)
__KP_FUNCTOR(bit_xor, a ^ b)

namespace __detail {
template <unsigned Size, class Value, class Combine>
__KP_DEVICE Value scan(const __lane_group<Size>& group, Value value, Combine combine) {
  for (unsigned by = 1; by < group.size(); by *= 2) {
    const Value earlier = group.shfl_up(value, by);
    if (by <= group.thread_rank()) value = combine(value, earlier);
  }
  return value;
}
}  // namespace __detail

template <unsigned Size, class Value, class Combine>
__KP_DEVICE auto reduce(const __lane_group<Size>& group, Value value, Combine combine) -> decltype(combine(value, value)) {
  decltype(combine(value, value)) total = value;
  if (Size == 0) return group.shfl(__detail::scan(group, total, combine), group.size() - 1);
  for (unsigned bit = Size / 2; bit > 0; bit /= 2) total = combine(total, group.shfl_xor(total, bit));
  return total;
}

}  // namespace cooperative_groups
#endif

#endif
