// An AMD GPU on the host: each thread is a fibre, and a wavefront's lanes meet
// at cross-lane instructions. $WAVEFRONT is the width, 64 unless set.
//
// Lanes that wait at different calls have diverged. Those earliest in the
// program go on alone, so the others wait for them where the paths join. That
// needs -O0, where addresses follow the source, and a barrier at the end of any
// loop body that only some lanes of a warp enter.
#ifndef SIMULATOR_HIP_RUNTIME_H
#define SIMULATOR_HIP_RUNTIME_H

#include <ucontext.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define __HIP__ 1
#define HIP_VERSION_MAJOR 5
#define hipStreamDefault 0
#define __host__
#define __device__
#define __global__
#define __shared__ static

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

inline dim3 threadIdx, blockIdx, blockDim, gridDim;
inline const int warpSize = getenv("WAVEFRONT") ? atoi(getenv("WAVEFRONT")) : 64;

enum hipError_t { hipSuccess, hipErrorInvalidDevice };
enum hipDeviceAttribute_t { hipDeviceAttributeWarpSize, hipDeviceAttributeMaxThreadsPerBlock };
inline hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
  if (device != 0) return hipErrorInvalidDevice;
  *value = attribute == hipDeviceAttributeWarpSize ? warpSize : 1024;
  return hipSuccess;
}

namespace simulator {

enum State { ready, at_ballot, at_permute, at_block_barrier, at_grid_barrier, exited };

struct Thread {
  ucontext_t context;
  dim3 index, block;
  int lane;
  State state;
  void* outermost;
  std::vector<void*> calls;
  int address, data;
  unsigned long long result;
};

inline ucontext_t scheduler;
inline Thread* current;
inline void (*kernel)();

inline unsigned long long wait(State state, int address = 0, int data = 0) {
  Thread* self = current;
  self->calls.clear();
  for (void** frame = static_cast<void**>(__builtin_frame_address(0)); frame != self->outermost;
       frame = static_cast<void**>(frame[0])) {
    self->calls.insert(self->calls.begin(), frame[1]);
  }
  self->state = state;
  self->address = address;
  self->data = data;
  swapcontext(&self->context, &scheduler);
  return self->result;
}

inline void enter() {
  current->outermost = __builtin_frame_address(0);
  kernel();
  current->state = exited;
}

// Runs one cross-lane instruction of a wavefront, if any lane waits at one.
inline bool step(Thread* lanes, int count) {
  Thread* first = nullptr;
  for (Thread* t = lanes; t < lanes + count; t++) {
    if ((t->state == at_ballot || t->state == at_permute) && (!first || t->calls < first->calls)) first = t;
  }
  if (!first) return false;
  State instruction = first->state;
  unsigned long long exec = 0, votes = 0;
  for (int i = 0; i < count; i++) {
    if (lanes[i].state != instruction || lanes[i].calls != first->calls) continue;
    exec |= 1ull << i;
    if (lanes[i].data) votes |= 1ull << i;
  }
  for (int i = 0; i < count; i++) {
    if (!(exec >> i & 1)) continue;
    // ds_bpermute takes a byte address, wraps it, and reads 0 from an idle lane.
    int source = lanes[i].address >> 2 & (warpSize - 1);
    lanes[i].result = instruction == at_ballot ? votes : exec >> source & 1 ? lanes[source].data : 0;
    lanes[i].state = ready;
  }
  return true;
}

inline bool release(Thread* threads, int count, State barrier) {
  bool waiting = false;
  for (int i = 0; i < count; i++) {
    if (threads[i].state == barrier) waiting = true;
    else if (threads[i].state != exited) return false;
  }
  for (int i = 0; i < count; i++) {
    if (threads[i].state == barrier) threads[i].state = ready;
  }
  return waiting;
}

inline dim3 position(unsigned rank, dim3 in) { return dim3(rank % in.x, rank / in.x % in.y, rank / in.x / in.y); }

inline void launch(void (*body)(), dim3 grid, dim3 block) {
  const size_t stack_size = 32 << 10;
  int per_block = block.x * block.y * block.z, total = per_block * grid.x * grid.y * grid.z;
  std::vector<Thread> threads(total);
  std::vector<char> stacks(total * stack_size);
  kernel = body;
  gridDim = grid;
  blockDim = block;
  for (int i = 0; i < total; i++) {
    Thread& t = threads[i];
    t.index = position(i % per_block, block);
    t.block = position(i / per_block, grid);
    t.lane = i % per_block % warpSize;
    getcontext(&t.context);
    t.context.uc_stack = {&stacks[i * stack_size], 0, stack_size};
    t.context.uc_link = &scheduler;
    makecontext(&t.context, enter, 0);
  }
  for (bool moved = true; moved;) {
    for (Thread& t : threads) {
      if (t.state != ready) continue;
      current = &t;
      threadIdx = t.index;
      blockIdx = t.block;
      swapcontext(&scheduler, &t.context);
    }
    moved = release(threads.data(), total, at_grid_barrier);
    for (int start = 0; start < total; start += per_block) {
      moved |= release(&threads[start], per_block, at_block_barrier);
      for (int i = 0; i < per_block; i += warpSize) moved |= step(&threads[start + i], std::min(warpSize, per_block - i));
    }
  }
  if (std::any_of(threads.begin(), threads.end(), [](const Thread& t) { return t.state != exited; })) {
    puts("deadlock");
    exit(1);
  }
}

}  // namespace simulator

inline unsigned __lane_id() { return simulator::current->lane; }
inline unsigned long long __ballot(int vote) { return simulator::wait(simulator::at_ballot, 0, vote); }
inline int __builtin_amdgcn_ds_bpermute(int address, int data) { return simulator::wait(simulator::at_permute, address, data); }
inline void __builtin_amdgcn_wave_barrier() { simulator::wait(simulator::at_ballot); }
inline void __builtin_amdgcn_fence(int, const char*) {}
inline void __syncthreads() { simulator::wait(simulator::at_block_barrier); }
inline void __ockl_grid_sync() { simulator::wait(simulator::at_grid_barrier); }
inline int __ockl_grid_is_valid() { return 1; }

#endif
