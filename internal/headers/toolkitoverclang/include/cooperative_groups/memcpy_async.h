// Copies that a group makes together. Each thread's share is done on return, so waiting is a barrier.
#ifndef __KP_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H
#define __KP_COOPERATIVE_GROUPS_MEMCPY_ASYNC_H

#include "../cooperative_groups.h"

#ifdef __CUDA__
namespace cooperative_groups {

template <class Group> __KP_DEVICE void memcpy_async(const Group& group, void* to, const void* from, size_t size) {
  for (size_t at = group.thread_rank(); at < size; at += group.size()) ((char*)to)[at] = ((const char*)from)[at];
}
template <class Group, class Value>
__KP_DEVICE void memcpy_async(const Group& group, Value* to, size_t room, const Value* from, size_t count) {
  for (size_t at = group.thread_rank(); at < room && at < count; at += group.size()) to[at] = from[at];
}

template <class Group> __KP_DEVICE void wait(const Group& group) { group.sync(); }
template <unsigned Stages, class Group> __KP_DEVICE void wait_prior(const Group& group) { group.sync(); }

}  // namespace cooperative_groups
#endif

#endif
