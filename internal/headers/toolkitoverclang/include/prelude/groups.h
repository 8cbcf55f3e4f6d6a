// Cooperative groups: the grid, blocks, tiles within a warp, and the lanes that run together.
// The includer defines the functions of __kp::lanes, and __kp::sync_grid.
#ifndef __KP_GROUPS_H
#define __KP_GROUPS_H

#include "group_algorithms.h"

namespace cooperative_groups {

namespace __detail {
__KP_DEVICE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__KP_DEVICE unsigned rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__KP_DEVICE unsigned long long block_count() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
__KP_DEVICE unsigned long long block_rank() { return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
__KP_DEVICE unsigned lane() { return rank_in_block() % warpSize; }

typedef __kp::lanes::mask mask;
__KP_DEVICE unsigned count(mask lanes) { return __builtin_popcountll(lanes); }
__KP_DEVICE unsigned rank_in(mask lanes) { return count(lanes & ((mask(1) << lane()) - 1)); }

// The lanes without the first few.
__KP_DEVICE mask drop(mask lanes, unsigned few) {
  for (; few > 0; few--) lanes &= lanes - 1;
  return lanes;
}
}  // namespace __detail

// Any group, for functions that take more than one kind.
class thread_group {
 public:
  __KP_DEVICE unsigned long long num_threads() const {
    if (kind_ == of_lanes) return __detail::count(lanes_);
    return __detail::block_size() * (kind_ == of_grid ? __detail::block_count() : 1);
  }
  __KP_DEVICE unsigned long long size() const { return num_threads(); }
  __KP_DEVICE unsigned long long thread_rank() const {
    if (kind_ == of_lanes) return __detail::rank_in(lanes_);
    return __detail::rank_in_block() + (kind_ == of_grid ? __detail::block_rank() * __detail::block_size() : 0);
  }
  __KP_DEVICE void sync() const {
    if (kind_ == of_lanes) __kp::lanes::sync(lanes_);
    else if (kind_ == of_block) __syncthreads();
    else __kp::sync_grid();
  }

  // The caller's run of `size` threads.
  __KP_DEVICE __detail::mask __tile(unsigned size) const {
    const unsigned first = thread_rank() % warpSize / size * size;
    if (kind_ != of_lanes) return __kp::lanes::run(first, size);
    return __detail::drop(lanes_, first) & ~__detail::drop(lanes_, first + size);
  }

 protected:
  enum kind { of_lanes, of_block, of_grid };
  __KP_DEVICE thread_group(kind which, __detail::mask lanes = 0) : kind_(which), lanes_(lanes) {}
  kind kind_;
  __detail::mask lanes_;
};

class grid_group : public thread_group {
 public:
  __KP_DEVICE grid_group() : thread_group(of_grid) {}
  static __KP_DEVICE bool is_valid() { return __kp::grid_is_cooperative(); }
  static __KP_DEVICE unsigned long long num_blocks() { return __detail::block_count(); }
  static __KP_DEVICE unsigned long long block_rank() { return __detail::block_rank(); }
  static __KP_DEVICE dim3 block_index() { return blockIdx; }
  static __KP_DEVICE dim3 dim_blocks() { return gridDim; }
  static __KP_DEVICE dim3 group_dim() { return gridDim; }
};

class thread_block : public thread_group {
 public:
  __KP_DEVICE thread_block() : thread_group(of_block) {}
  static __KP_DEVICE void sync() { __syncthreads(); }
  static __KP_DEVICE unsigned num_threads() { return __detail::block_size(); }
  static __KP_DEVICE unsigned size() { return __detail::block_size(); }
  static __KP_DEVICE unsigned thread_rank() { return __detail::rank_in_block(); }
  static __KP_DEVICE dim3 group_index() { return blockIdx; }
  static __KP_DEVICE dim3 thread_index() { return threadIdx; }
  static __KP_DEVICE dim3 dim_threads() { return blockDim; }
  static __KP_DEVICE dim3 group_dim() { return blockDim; }
};

// Some lanes of one warp. Size is their number if they are an aligned run, or else 0.
template <unsigned Size> class __lane_group : public thread_group {
 public:
  __KP_DEVICE __lane_group(__detail::mask lanes, unsigned rank = 0, unsigned siblings = 1)
      : thread_group(of_lanes, lanes), rank_(rank), siblings_(siblings) {}
  static constexpr unsigned kernport_tile_size = Size;
  __KP_DEVICE unsigned kernport_scan_limit() const { return size(); }
  __KP_DEVICE void sync() const { __kp::lanes::sync(lanes_); }
  __KP_DEVICE unsigned num_threads() const { return Size ? Size : __detail::count(lanes_); }
  __KP_DEVICE unsigned size() const { return num_threads(); }
  __KP_DEVICE unsigned thread_rank() const { return Size ? __detail::lane() & (Size - 1) : __detail::rank_in(lanes_); }
  __KP_DEVICE unsigned meta_group_rank() const { return rank_; }
  __KP_DEVICE unsigned meta_group_size() const { return siblings_; }

  template <class Value> __KP_DEVICE Value shfl(Value value, unsigned rank) const {
    const unsigned lane = Size ? (__detail::lane() & ~(Size - 1)) | (rank & (Size - 1))
                               : __builtin_ctzll(__detail::drop(lanes_, rank % size()));
    int words[(sizeof value + 3) / 4] = {};
    __builtin_memcpy(words, (const void*)&value, sizeof value);
    for (int& word : words) word = __kp::lanes::read(lanes_, word, lane);
    __builtin_memcpy((void*)&value, words, sizeof value);
    return value;
  }
  template <class Value> __KP_DEVICE Value shfl_up(Value value, unsigned by) const {
    return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0));
  }
  template <class Value> __KP_DEVICE Value shfl_down(Value value, unsigned by) const {
    return shfl(value, thread_rank() + (by < size() - thread_rank() ? by : 0));
  }
  template <class Value> __KP_DEVICE Value shfl_xor(Value value, unsigned bits) const { return shfl(value, thread_rank() ^ bits); }

  __KP_DEVICE int any(int vote) const { return __voters(vote) != 0; }
  __KP_DEVICE int all(int vote) const { return __voters(!vote) == 0; }
  __KP_DEVICE __detail::mask ballot(int vote) const { return by_rank(__voters(vote)); }
  template <class Value> __KP_DEVICE __detail::mask match_any(Value value) const { return by_rank(__peers(value)); }
  template <class Value> __KP_DEVICE __detail::mask match_all(Value value, int& same) const {
    same = __peers(value) == __voters(1);
    return ballot(same);
  }

  __KP_DEVICE __detail::mask __voters(int vote) const { return __kp::lanes::vote(lanes_, vote) & lanes_; }

  // The lanes whose value has the caller's bits.
  template <class Value> __KP_DEVICE __detail::mask __peers(Value value) const {
    static_assert(sizeof value <= 8, "a matched value has at most 64 bits");
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, (const void*)&value, sizeof value);
    __detail::mask peers = 0;
    for (unsigned rank = 0; rank < size(); rank++) {
      const bool same = shfl(bits, rank) == bits;
      const __detail::mask found = __voters(same);
      if (same) peers |= found;
    }
    return peers;
  }

 private:
  // Renumbers a mask's bits from lanes to ranks.
  __KP_DEVICE __detail::mask by_rank(__detail::mask set) const {
    if (Size) return set >> __builtin_ctzll(lanes_);
    __detail::mask ranks = 0, bit = 1;
    for (__detail::mask left = lanes_; left; left &= left - 1, bit <<= 1)
      if (set & left & -left) ranks |= bit;
    return ranks;
  }

  unsigned rank_, siblings_;
};

class coalesced_group : public __lane_group<0> {
  using __lane_group<0>::__lane_group;
};

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public __lane_group<Size> {
  static_assert(Size > 0 && (Size & (Size - 1)) == 0 && Size <= warpSize,
                "without the SDK, a tile's size must be a power of two, and no more than a warp's");

 public:
  using __lane_group<Size>::__lane_group;
  static __KP_DEVICE constexpr unsigned num_threads() { return Size; }
  static __KP_DEVICE constexpr unsigned size() { return Size; }
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size, void> {
  using thread_block_tile<Size, void>::thread_block_tile;
};

__KP_DEVICE grid_group this_grid() { return {}; }
__KP_DEVICE thread_block this_thread_block() { return {}; }
__KP_DEVICE coalesced_group coalesced_threads() { return {__kp::lanes::active()}; }
__KP_DEVICE thread_block_tile<1> this_thread() {
  return {__kp::lanes::run(__detail::lane(), 1), __detail::rank_in_block(), __detail::block_size()};
}

template <unsigned Size, class Parent> __KP_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return {__kp::lanes::run(__detail::lane() & ~(Size - 1), Size), unsigned(parent.thread_rank() / Size),
          unsigned((parent.size() + Size - 1) / Size)};
}
__KP_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  if (size == 0 || (size & (size - 1)) || size > warpSize) __builtin_trap();
  return {parent.__tile(size), unsigned(parent.thread_rank() / size), unsigned((parent.size() + size - 1) / size)};
}
template <unsigned Size> __KP_DEVICE coalesced_group binary_partition(const __lane_group<Size>& parent, bool side) {
  const __detail::mask yes = parent.__voters(side), no = parent.__voters(!side);
  return {side ? yes : no, yes && no && side, yes && no ? 2u : 1u};
}

KERNPORT_USING_GROUP_ALGORITHMS
template <class Group> __KP_DEVICE void synchronize(const Group& group) { group.sync(); }

}  // namespace cooperative_groups

#endif
