#define KERNPORT_NATIVE_WARP
#include "../warp/check.h"
#include "../../between-cuda-and-hip/cooperative_groups.h"

namespace cg = kernport::cooperative_groups;

template <unsigned Size>
__device__ void tile() {
  auto group = cg::tiled_partition<Size>(cg::this_thread_block());
  const int own = thread(), rank = own % Size, start = own - rank, size = Size;
  CHECK(group.thread_rank(), rank);
  CHECK(group.shfl(own, size - 1), start + size - 1);
  CHECK(group.shfl_down(own, size / 2), rank < size / 2 ? own + size / 2 : own);
  CHECK(group.ballot(rank == size - 1), 1ull << (size - 1));
  CHECK(cg::reduce(group, rank, cg::plus<int>()), size * (size - 1) / 2);
  CHECK(cg::inclusive_scan(group, 1), rank + 1);
}

__global__ void whole_wavefront() {
  const int width = warpSize, lane = thread() % width;
  tile<32>();
  if (width == 64) tile<64>();
  CHECK(cg::tiled_partition(cg::this_thread_block(), width).thread_rank(), lane);
  auto all = cg::coalesced_threads();
  CHECK(all.size(), width);
  CHECK(cg::reduce(all, lane, cg::plus<int>()), width * (width - 1) / 2);
  auto odd = cg::labeled_partition(all, lane % 2);
  CHECK(odd.thread_rank(), lane / 2);
  CHECK(cg::reduce(odd, 1, cg::plus<int>()), width / 2);
  CHECK(odd.shfl(lane, width / 2 - 1), width - 2 + lane % 2);
}

int main() {
  launch(whole_wavefront, 1, 128);
  return report();
}
