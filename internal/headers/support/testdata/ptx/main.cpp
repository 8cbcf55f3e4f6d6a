// Runs each case of cases.inc on the same inputs, and prints one line of answers for it.
// Built by nvcc with -DNATIVE, it runs the real instructions and intrinsics, to print answers.tsv.
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <vector>

#include "amdgcn.h"
#include "cached.h"
#include "intrinsics.h"
#include "ptx_float.h"
#include "ptx_memory.h"
#include "ptx_warp.h"
#include "simd.h"

#if defined(__HIP__) || defined(__CUDACC__)
#define DEVICE __device__
#define SHARED __host__ __device__
#else
#define DEVICE
#define SHARED
#endif

const int trials = 2048, slots = 8, samples = 24;

// One run of a case: its operands' bits, in and out, and the memory it may use.
struct alignas(16) Trial {
  uint64_t memory[4];
  uint64_t operand[slots];
};

template <class T> SHARED T get(uint64_t bits) {
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T> SHARED uint64_t put(T value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

#if !defined(__HIP__) && !defined(__CUDACC__)
// On the host a warp is 32 trials in a row, and a shuffle's value is operand 2.
static const Trial* warp;
static int lane;
static void __threadfence_block() {}
static void __threadfence() {}
static void __threadfence_system() {}
namespace kernport {
namespace ptx {
template <shuffle Mode> b32 shfl(b32, b32 b, b32 c, b32, bool* in_range = nullptr) {
  return warp[source_lane<Mode>(lane, b.value, c.value, in_range)].operand[2];
}
}  // namespace ptx
}  // namespace kernport
#endif

struct Case {
  const char* text;
  const char* kinds;  // a letter for each operand
  int outputs;
  bool approximate;
};

#include "cases.inc"  // cases[], and run(index, trial)

static uint64_t next(uint64_t& state) {
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  const uint64_t mixed = (state ^ state >> 32) * 0xd6e8feb86659fd93ull;
  return mixed ^ mixed >> 32;
}

static uint64_t some_float(uint64_t& state, int exponent_bits, int fraction_bits) {
  const uint64_t pick = next(state), top = (1u << exponent_bits) - 1, ones = (1ull << fraction_bits) - 1;
  const uint64_t exponents[] = {0, 1, top, top - 1, top / 2, top / 2 - 1, next(state), top / 2 - 27 + next(state) % 95};
  const uint64_t exponent = pick & 1 ? exponents[pick >> 1 & 7] : top / 2 - 3 + next(state) % 12;
  const uint64_t noise = next(state) & ones, cut = next(state) % fraction_bits;
  const uint64_t fractions[] = {0, pick >> 9 & 1 ? ones : 1, noise, noise >> cut << cut};
  return ((pick >> 8 & 1) << exponent_bits | (exponent & top)) << fraction_bits | fractions[pick >> 4 & 3];
}

static uint64_t some_integer(uint64_t& state, int width) {
  const uint64_t pick = next(state), noise = next(state), ones = ~0ull >> (64 - width);
  const uint64_t edge_bytes[] = {0, 1, 0x7f, 0x80, 0x81, 0xfe, 0xff, 0};
  uint64_t edges = 0;
  for (int i = 0; i < 8; i++) edges = edges << 8 | edge_bytes[noise >> 3 * i & 7];
  const uint64_t limits[] = {0, ones, ones >> 1, ~(ones >> 1)};
  const uint64_t choices[] = {noise, noise, noise % 70, noise % 34, 0 - noise % 34, edges, noise >> (pick >> 8) % 64, limits[noise & 3]};
  return choices[pick & 7] & ones;
}

static uint64_t some(char kind, uint64_t& state) {
  switch (kind) {
    case 'f': return some_float(state, 8, 23);
    case 'd': return some_float(state, 11, 52);
    case 'H': return some_float(state, 5, 10);
    case 'P': {
      const uint64_t low = some_float(state, 5, 10);
      return low | some_float(state, 5, 10) << 16;
    }
    case 'a': return put(float(int(next(state) % 6434) - 3217) / 1024);
    case 'b': return next(state) % 32;
    case 'h': return some_integer(state, 16);
    case 'l': case 'q': return some_integer(state, 64);
    default: return some_integer(state, 32);
  }
}

// NaNs differ in their payloads only.
static uint64_t canonical(char kind, uint64_t bits) {
  switch (kind) {
    case 'f': return (bits & 0x7fffffff) > 0x7f800000 ? 0x7fffffff : bits;
    case 'd': return bits << 1 > 0xffe0000000000000 ? ~0ull : bits;
    case 'H': return (bits & 0x7fff) > 0x7c00 ? 0x7fff : bits;
    case 'P': return canonical('H', bits & 0xffff) | canonical('H', bits >> 16) << 16;
    default: return bits;
  }
}

#if defined(__HIP__) || defined(__CUDACC__)
__global__ void run_all(int index, Trial* all) { run(index, all[blockIdx.x * blockDim.x + threadIdx.x]); }
#endif

static bool execute(int index, std::vector<Trial>& all) {
#if defined(__CUDACC__)
  Trial* device;
  cudaMalloc(&device, trials * sizeof(Trial));
  cudaMemcpy(device, all.data(), trials * sizeof(Trial), cudaMemcpyHostToDevice);
  run_all<<<trials / 64, 64>>>(index, device);
  cudaMemcpy(all.data(), device, trials * sizeof(Trial), cudaMemcpyDeviceToHost);
  cudaFree(device);
  return cudaGetLastError() == cudaSuccess;
#elif defined(__HIP__)
  return false;
#else
  for (int i = 0; i < trials; i++) {
    lane = i % 32;
    warp = &all[i - lane];
    run(index, all[i]);
  }
  return true;
#endif
}

// With an argument, it also writes every trial to that file, to find where two builds differ.
int main(int argc, char** argv) {
  FILE* dump = argc > 1 ? fopen(argv[1], "wb") : nullptr;
  for (const Case& c : cases) {
    std::vector<Trial> all(trials);
    uint64_t state = 1, sum = 0;
    for (Trial& t : all) {
      for (uint64_t& word : t.memory) word = next(state);
      for (int i = 0; c.kinds[i]; i++) t.operand[i] = some(c.kinds[i], state);
    }
    if (!execute(int(&c - cases), all)) return fprintf(stderr, "%s failed\n", c.text), 1;
    for (Trial& t : all) {
      for (int i = 0; i < c.outputs; i++) sum ^= t.operand[i] = canonical(c.kinds[i], t.operand[i]), sum = next(sum);
      for (uint64_t word : t.memory) sum ^= word, sum = next(sum);
    }
    printf("%s\t", c.text);
    if (!c.approximate) printf("%016llx", static_cast<unsigned long long>(sum));
    for (int i = 0; c.approximate && i < samples; i++)
      printf("%c%llx", i ? ' ' : c.kinds[0], static_cast<unsigned long long>(all[i].operand[0]));
    printf("\n");
    if (dump) fwrite(all.data(), sizeof(Trial), trials, dump);
  }
  return dump && fclose(dump) != 0;
}
