// Prints a digest of each call's results over many operands. Built with nvcc it calls CUDA's own
// functions, and with hipcc the headers' code. It runs on the host unless ON_DEVICE is defined.
#include <stdio.h>

#include <vector>

#include "bfloat16.h"
#include "conversions.h"
#include "directed_rounding.h"
#include "half.h"
#include "operands.h"

constexpr int rounds = 20000;

struct Operands : Numbers {
  KERNPORT_FP __half h(int i) const { return cast<__half>(uint16_t(number(i, 16, 10))); }
  KERNPORT_FP __hip_bfloat16 b(int i) const { return cast<__hip_bfloat16>(uint16_t(number(i, 16, 7))); }
  KERNPORT_FP __half2 h2(int i) const { return __half2(h(i), h(i + 4)); }
  KERNPORT_FP __hip_bfloat162 b2(int i) const { return __hip_bfloat162(b(i), b(i + 4)); }
};

// A result's bits. One NaN is as good as another.
KERNPORT_FP uint64_t word16(uint16_t x, int infinity) { return (x & 0x7fff) > infinity ? 0x7fff : x; }
KERNPORT_FP uint64_t word32(uint32_t x, int infinity) { return word16(x, infinity) | word16(x >> 16, infinity) << 16; }
template <class I> KERNPORT_FP uint64_t word(I x) { return uint64_t(x); }
KERNPORT_FP uint64_t word(float x) { return x != x ? ~0ull : cast<uint32_t>(x); }
KERNPORT_FP uint64_t word(double x) { return x != x ? ~0ull : cast<uint64_t>(x); }
KERNPORT_FP uint64_t word(__half x) { return word16(cast<uint16_t>(x), 0x7c00); }
KERNPORT_FP uint64_t word(__half2 x) { return word32(cast<uint32_t>(x), 0x7c00); }
KERNPORT_FP uint64_t word(__hip_bfloat16 x) { return word16(cast<uint16_t>(x), 0x7f80); }
KERNPORT_FP uint64_t word(__hip_bfloat162 x) { return word32(cast<uint32_t>(x), 0x7f80); }

// CUDA has these on the device only.
#if defined(__HIP__) || defined(ON_DEVICE)
#define DEVICE_CHECK CHECK
#else
#define DEVICE_CHECK(...)
#endif

const char *const calls[] = {
#define CHECK(...) #__VA_ARGS__,
#include "calls.inc"
#undef CHECK
};
constexpr int count = sizeof calls / sizeof *calls;

#if defined(ON_DEVICE)
__global__ void evaluate(uint64_t *results) {
  const int round = blockIdx.x;
#else
void evaluate(uint64_t *results, int round) {
#endif
  Operands in;
  in.round = round;
  results += round;
#define CHECK(...) *results = word(__VA_ARGS__), results += rounds;
#include "calls.inc"
}

int main() {
  std::vector<uint64_t> results(count * rounds);
#if !defined(ON_DEVICE)
  for (int round = 0; round < rounds; round++) evaluate(results.data(), round);
#elif !defined(__HIP__)
  uint64_t *device;
  cudaMalloc(&device, 8 * results.size());
  evaluate<<<rounds, 1>>>(device);
  if (cudaMemcpy(results.data(), device, 8 * results.size(), cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
#endif
  for (int i = 0; i < count; i++) {
    uint64_t digest = 0;
    for (int round = 0; round < rounds; round++) digest = ((digest ^ digest >> 29) + results[i * rounds + round]) * 0x9e3779b97f4a7c15;
    printf("%016llx %s\n", (unsigned long long)digest, calls[i]);
  }
}
