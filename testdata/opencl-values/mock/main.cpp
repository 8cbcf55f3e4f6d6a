// Runs the kernel `probe` of the file KERNEL as 2 blocks of 32, and prints its values.
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

#include "cuda_runtime.h"

#include KERNEL

#include "arguments.h"

void *on_device(const void *bytes, size_t size) { return memcpy(malloc(size), bytes, size); }

namespace mock {

alignas(128) int values[COUNT];
ucontext_t scheduler, fibres[32];
char stacks[32][1 << 18];
int running;

const auto arguments = arguments_of(probe);

void thread() {
  std::apply([](auto... others) { probe(values, others...); }, arguments);
  running--;
}

}  // namespace mock

alignas(128) thread_local unsigned char local_memory[4 * local_bytes];

void __syncthreads() { swapcontext(&mock::fibres[threadIdx.x], &mock::scheduler); }

int main() {
  using namespace mock;
  for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) {
    for (running = 0; running < 32; running++) {
      getcontext(&fibres[running]);
      fibres[running].uc_stack = {stacks[running], 0, sizeof stacks[running]};
      fibres[running].uc_link = &scheduler;
      makecontext(&fibres[running], thread, 0);
    }
    while (running > 0)
      for (threadIdx.x = 0; threadIdx.x < blockDim.x; threadIdx.x++) swapcontext(&scheduler, &fibres[threadIdx.x]);
  }
  for (int value : values) printf("%d ", value);
}
