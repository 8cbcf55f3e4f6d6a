#include "../warp/check.h"
#include "../../between-cuda-and-hip/cooperative_groups.h"

namespace cg = kernport::cooperative_groups;

__device__ int payload(int of_thread) { return of_thread * 7919 % 1009 - 500; }
__device__ int flat(dim3 d) { return d.x * 10000 + d.y * 100 + d.z; }

struct Span {
  double low, high;
};
__device__ Span cover(Span a, Span b) { return Span{a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high}; }

// `mask` is the lanes that the group should hold.
template <class Group>
__device__ void collectives(const Group& group, unsigned mask) {
  int members[32], size = 0, rank = 0, own = payload(thread());
  for (int i = 0; i < 32; i++) {
    if (i == thread() % 32) rank = size;
    if (mask >> i & 1) members[size++] = payload(thread() / 32 * 32 + i);
  }
  int sum = 0, before = 0, low = own, high = own, high_so_far = own, ands = -1, ors = 0, xors = 0;
  unsigned positive = 0, peers = 0, every = ~0u >> (32 - size);
  for (int i = 0; i < size; i++) {
    int value = members[i];
    sum += value, ands &= value, ors |= value, xors ^= value;
    if (i < rank) before += value;
    if (i < rank && value > high_so_far) high_so_far = value;
    if (value < low) low = value;
    if (value > high) high = value;
    if (value > 0) positive |= 1u << i;
    if (value % 3 == own % 3) peers |= 1u << i;
  }
  CHECK(group.size(), size);
  CHECK(group.num_threads(), size);
  CHECK(group.thread_rank(), rank);
  CHECK(cg::group_size(group), size);
  CHECK(cg::thread_rank(group), rank);
  CHECK_TYPE(short, group.shfl(short(), 0));
  CHECK(group.shfl(own, size - 1), members[size - 1]);
  CHECK(group.shfl_up(own, 2), rank >= 2 ? members[rank - 2] : own);
  CHECK(group.shfl_down(own, 3), rank + 3 < size ? members[rank + 3] : own);
  CHECK(group.ballot(own > 0), positive);
  CHECK(group.any(own > 0), positive != 0);
  CHECK(group.all(own > 0), positive == every);
  CHECK(group.match_any(own % 3), peers);
  int same = 0;
  CHECK(group.match_all(7, same), every);
  CHECK(same, 1);
  CHECK(cg::reduce(group, own, cg::plus<int>()), sum);
  CHECK(cg::reduce(group, own * 0.5f, cg::less<float>()), low * 0.5f);
  CHECK(cg::reduce(group, own, cg::greater<int>()), high);
  CHECK(cg::reduce(group, own, cg::bit_and<int>()), ands);
  CHECK(cg::reduce(group, own, cg::bit_or<int>()), ors);
  CHECK(cg::reduce(group, own, cg::bit_xor<int>()), xors);
  Span span = {own * 1.0, own * 1.0};
  span = cg::reduce(group, span, cover);
  CHECK(span.high - span.low, high - low);
  CHECK(cg::inclusive_scan(group, own), before + own);
  CHECK(cg::exclusive_scan(group, own), before);
  CHECK(cg::inclusive_scan(group, own, cg::greater<int>()), high_so_far);
  // The later value is the first operand.
  CHECK(cg::inclusive_scan(group, own, [](int, int second) { return second; }), members[0]);
  CHECK(cg::invoke_one_broadcast(group, [](int n) { return n + 1; }, 41), 42);

  const cg::thread_group erased = group;
  CHECK(erased.size(), size);
  CHECK(erased.thread_rank(), rank);
}

template <unsigned Size>
__global__ void tiles() {
  cg::thread_block block = cg::this_thread_block();
  auto tile = cg::tiled_partition<Size>(block);
  cg::thread_block_tile<Size> plain = tile;
  static_assert(cg::thread_block_tile<Size>::size() == Size, "");
  CHECK(tile.meta_group_rank(), thread() / Size);
  CHECK(plain.meta_group_rank(), thread() / Size);
  CHECK(plain.meta_group_size(), threads() / Size);
  CHECK(tile.shfl_xor(thread(), Size - 1), thread() ^ (Size - 1));
  collectives(plain, ~0u >> (32 - Size) << (thread() % 32 / Size * Size));

  // Halving the distance each round fixes how a float sum rounds.
  float terms[Size];
  for (unsigned i = 0; i < Size; i++) terms[i] = 1.0f / (thread() / Size * Size + i + 1);
  float own = terms[thread() % Size];
  for (unsigned half = Size / 2; half > 0; half /= 2) {
    for (unsigned i = 0; i < half; i++) terms[i] += terms[i + half];
  }
  CHECK(cg::reduce(tile, own, cg::plus<float>()), terms[0]);
}

__global__ void partitions() {
  int lane = thread() % 32, warp = thread() / 32;
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  auto quarter = cg::tiled_partition<8>(tile);
  CHECK(quarter.meta_group_rank(), lane / 8);
  CHECK(quarter.meta_group_size(), 4);

  cg::coalesced_group side = cg::binary_partition(tile, lane < 5 + warp);
  CHECK(side.meta_group_rank(), lane < 5 + warp);
  CHECK(side.meta_group_size(), 2);
  collectives(side, lane < 5 + warp ? (32u << warp) - 1 : ~0u << (5 + warp));
  __syncthreads();

  cg::coalesced_group whole = cg::binary_partition(tile, true);
  CHECK(whole.meta_group_size(), 1);
  collectives(whole, ~0u);
  __syncthreads();

  cg::coalesced_group third = cg::labeled_partition(tile, 9 - lane % 3);
  CHECK(third.meta_group_rank(), lane % 3);
  CHECK(third.meta_group_size(), 3);
  collectives(third, 0x49249249u << lane % 3);
  __syncthreads();

  cg::coalesced_group four = cg::tiled_partition(third, 4);
  CHECK(four.meta_group_rank(), lane / 12);
  CHECK(four.meta_group_size(), 3);
  collectives(four, 0x249u << (lane / 12 * 12 + lane % 3));
}

__global__ void coalesced() {
  if (thread() % 4 == thread() / 32) collectives(cg::coalesced_threads(), 0x11111111u << thread() / 32);
}

__global__ void blocks() {
  cg::thread_block block = cg::this_thread_block();
  CHECK(block.thread_rank(), thread());
  CHECK(block.size(), 70);
  CHECK(block.num_threads(), 70);
  CHECK(flat(block.group_dim()), 70502);
  CHECK(flat(block.dim_threads()), 70502);
  CHECK(flat(block.thread_index()), flat(dim3(threadIdx.x, threadIdx.y, threadIdx.z)));
  CHECK(cg::tiled_partition<32>(block).meta_group_size(), 3);
  CHECK(cg::this_thread().size(), 1);
  cg::thread_group sixteen = cg::tiled_partition(block, 16);
  CHECK(sixteen.size(), thread() < 64 ? 16 : 6);
  CHECK(sixteen.thread_rank(), thread() % 16);
  CHECK(cg::tiled_partition(sixteen, 4).thread_rank(), thread() % 4);

  __shared__ int from[200], to[200], calls;
  for (int i = thread(); i < 200; i += 70) from[i] = ~i, to[i] = 0;
  calls = 0;
  const cg::thread_group erased = block;
  erased.sync();
  cg::invoke_one(block, [] { calls++; });
  cg::memcpy_async(block, to, from, 150 * sizeof(int) + 2);
  cg::memcpy_async(block, to + 160, 30, from, 10);
  cg::wait(block);
  CHECK(calls, 1);
  CHECK(to[149 - thread()], ~(149 - thread()));
  CHECK(to[150], ~150 & 0xffff);
  CHECK(to[169], ~9);
  CHECK(to[170], 0);
}

__device__ int board[6 * 40];

__global__ void grids() {
  cg::grid_group grid = cg::this_grid();
  int block = blockIdx.y * 3 + blockIdx.x, rank = block * 40 + thread();
  CHECK(grid.is_valid(), true);
  CHECK(grid.size(), 240);
  CHECK(grid.thread_rank(), rank);
  CHECK(grid.num_blocks(), 6);
  CHECK(grid.block_rank(), block);
  CHECK(flat(grid.dim_blocks()), 30201);
  CHECK(flat(grid.dim_threads()), 241001);
  CHECK(flat(grid.thread_index()), flat(dim3(blockIdx.x * 8 + threadIdx.x, blockIdx.y * 5 + threadIdx.y, 0)));
  CHECK(flat(cg::this_thread_block().group_index()), flat(dim3(blockIdx.x, blockIdx.y, 0)));
  board[rank] = rank + 1;
  cg::sync(grid);
  CHECK(board[239 - rank], 240 - rank);
}

int main() {
  launch(tiles<32>, 1, 96);
  launch(tiles<4>, 1, dim3(4, 19));
  launch(partitions, 1, 96);
  launch(coalesced, 1, 96);
  launch(blocks, 1, dim3(7, 5, 2));
  launch(grids, dim3(3, 2), dim3(8, 5));
  return report();
}
