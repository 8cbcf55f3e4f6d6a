#include "../../between-cuda-and-hip/warp.h"

extern "C" __global__ void exchange(int* slots) {
  slots[threadIdx.x] = 1;
  kernport::syncwarp();
  slots[64 + threadIdx.x] = slots[threadIdx.x ^ 1];
}

// Only the first lane sets `ticket`, and only that lane may take one.
extern "C" __global__ void broadcast(int* counter, int* tickets) {
  int ticket;
  if (kernport::lane_id() == 0) ticket = atomicAdd(counter, 1);
  tickets[threadIdx.x] = kernport::shfl_sync(0xffffffffu, ticket, 0);
}
