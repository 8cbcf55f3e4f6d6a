#include "check.h"
#include "../../between-cuda-and-hip/warp.h"
#if defined(__CUDACC__)
#include <cuda_fp16.h>
#elif !defined(SIMULATOR_HIP_RUNTIME_H)
#include <hip/hip_fp16.h>
#endif

using namespace kernport;

const unsigned full = 0xffffffffu;

__device__ int lane() { return thread() % 32; }
__device__ int warp() { return thread() / 32; }
__device__ int payload(int of_lane) { return (warp() * 32 + of_lane) * 7919 % 1009 - 500; }
__device__ unsigned present() { return threads() - warp() * 32 >= 32 ? full : (1u << threads() % 32) - 1; }

// The programming guide's account, for a width that is a power of two.
__global__ void documented_shuffles() {
  for (int width = 1; width <= 32; width *= 2) {
    int start = lane() / width * width, own = payload(lane());
    for (int n = 0; n < 32; n++) {
      CHECK(shfl_sync(full, own, n, width), payload(start + n % width));
      CHECK(shfl_up_sync(full, own, n, width), lane() - n < start ? own : payload(lane() - n));
      CHECK(shfl_down_sync(full, own, n, width), lane() + n >= start + width ? own : payload(lane() + n));
      CHECK(shfl_xor_sync(full, own, n, width), (lane() ^ n) >= start + width ? own : payload(lane() ^ n));
    }
  }
}

// PTX's account of shfl.sync, which also covers what the guide leaves undefined.
__global__ void odd_shuffles() {
  const int widths[] = {0, 3, 8, 12, 24, 31, 32, 33, 48, 64}, operands[] = {-33, -1, 1, 5, 31, 32, 33, 63, 64, 100};
  for (int width : widths) {
    for (int n : operands) {
      int segment = (32 - width) & 31, b = n & 31, own = payload(lane());
      int low = lane() & segment, high = low | (31 & ~segment);
      CHECK(shfl_sync(full, own, n, width), payload(low | (b & ~segment)));
      CHECK(shfl_up_sync(full, own, n, width), lane() - b >= low ? payload(lane() - b) : own);
      CHECK(shfl_down_sync(full, own, n, width), lane() + b <= high ? payload(lane() + b) : own);
      CHECK(shfl_xor_sync(full, own, n, width), (lane() ^ b) <= high ? payload(lane() ^ b) : own);
    }
  }
}

template <class Value, class Result>
__device__ void shuffle_as(Value scale) {
  Value own = static_cast<Value>(scale * (thread() + 1));
  volatile Value watched = own;
  CHECK_TYPE(Result, shfl_sync(full, own, 0));
  CHECK_TYPE(Result, shfl_down(watched, 1));
  CHECK(shfl_xor_sync(full, own, 1), static_cast<Value>(scale * ((thread() ^ 1) + 1)));
  CHECK(shfl_sync(full, watched, 31), static_cast<Value>(scale * (warp() * 32 + 32)));
}

struct Proxy {
  const float* target;
  __device__ operator float() const { return *target; }
};
enum Colour { red, green };

__global__ void types() {
  shuffle_as<signed char, int>(-1);
  shuffle_as<unsigned short, int>(601);
  shuffle_as<unsigned, unsigned>(0x80000001u);
  shuffle_as<long, long>(-0x100000003);
  shuffle_as<unsigned long, unsigned long>(0x100000003);
  shuffle_as<long long, long long>(-0x180000003);
  shuffle_as<unsigned long long, unsigned long long>(0x8000000180000003);
  shuffle_as<float, float>(0.1f);
  shuffle_as<double, double>(0.1);
  CHECK_TYPE(int, shfl_sync(full, true, 0));
  CHECK(shfl_sync(full, lane() == 3 ? green : red, 3), 1);
  float own = thread();
  CHECK(shfl_xor_sync(full, Proxy{&own}, 2), thread() ^ 2);
#ifndef SIMULATOR_HIP_RUNTIME_H
  CHECK_TYPE(__half, shfl_sync(full, __half(), 0));
  CHECK_TYPE(__half2, shfl_sync(full, __half2(), 0));
  CHECK(__half2float(shfl_xor_sync(full, __float2half(own), 1)), thread() ^ 1);
  CHECK(__high2float(shfl_xor_sync(full, __floats2half2_rn(0, own), 1)), thread() ^ 1);
#endif
#ifndef __CUDACC__
  struct Odd { char bytes[7]; } odd = {{1, 2, 3, 4, 5, 6, static_cast<char>(thread())}};
  CHECK(shfl_xor_sync(full, odd, 1).bytes[6], thread() ^ 1);
#endif
}

// Called by exactly the lanes of `mask` that exist.
__device__ void collectives(unsigned mask) {
  unsigned members = mask & present(), positive = 0, peers = 0, ands = full, ors = 0, xors = 0, low_bits = full, high_bits = 0;
  int own = payload(lane()), sum = 0, low = 1000, high = -1000, last = 0;
  for (int i = 0; i < 32; i++) {
    if (!(members >> i & 1)) continue;
    int value = payload(i);
    unsigned bits = value;
    if (value > 0) positive |= 1u << i;
    if (value % 3 == own % 3) peers |= 1u << i;
    sum += value, ands &= bits, ors |= bits, xors ^= bits, last = i;
    if (value < low) low = value;
    if (value > high) high = value;
    if (bits < low_bits) low_bits = bits;
    if (bits > high_bits) high_bits = bits;
  }
  CHECK(ballot_sync(mask, own > 0), positive);
  CHECK(any_sync(mask, own > 0), positive != 0);
  CHECK(any_sync(mask, warp() == 1), warp() == 1);
  CHECK(all_sync(mask, own > 0), positive == members);
  CHECK(all_sync(mask, 2 * (warp() == 1)), warp() == 1);
  CHECK(uni_sync(mask, own > 0), positive == 0 || positive == members);
  CHECK(uni_sync(mask, warp() == 1), 1);
  CHECK(shfl_sync(mask, own, last), payload(last));
  CHECK(match_any_sync(mask, own % 3), peers);
  CHECK(match_any_sync(mask, own % 3 * 0x100000000ll), peers);
  // Floats match by their bits.
  CHECK(match_any_sync(mask, own > 0 ? 0.0f : -0.0f), own > 0 ? positive : members & ~positive);
  int same = -1;
  CHECK(match_all_sync(mask, warp() * 0.5, &same), members);
  CHECK(same, 1);
  CHECK(match_all_sync(mask, own % 3, &same), peers == members ? members : 0);
  CHECK(same, peers == members);
  CHECK(reduce_add_sync(mask, own), sum);
  CHECK(reduce_min_sync(mask, own), low);
  CHECK(reduce_max_sync(mask, own), high);
  CHECK(reduce_add_sync(mask, own + 0u), sum);
  CHECK(reduce_min_sync(mask, own + 0u), low_bits);
  CHECK(reduce_max_sync(mask, own + 0u), high_bits);
  CHECK(reduce_and_sync(mask, own + 0u), ands);
  CHECK(reduce_or_sync(mask, own + 0u), ors);
  CHECK(reduce_xor_sync(mask, own + 0u), xors);
}

__global__ void masks() {
  const unsigned patterns[] = {full, 0x0000ffffu, 0x80000001u, 0xaaaaaaaau, 0x00000100u, 0x7ffffffeu};
  for (int i = 0; i < 6; i++) {
    // Neighbouring warps share a wavefront, but not a mask.
    unsigned mask = patterns[(i + warp()) % 6];
    if (mask >> lane() & 1) collectives(mask);
    __syncthreads();
    collectives(mask >> lane() & 1 ? mask : ~mask);
    __syncthreads();
  }
}

__global__ void diverging_warps() {
  if (warp() % 2 == 0) {
    collectives(full);
  } else {
    if (lane() >= 20) return;
    collectives(0x000fffffu);
  }
}

__global__ void lanes() {
  CHECK(activemask(), present());
  CHECK(lane_id(), lane());
  CHECK(warp_id(), warp());
  CHECK(lanemask_eq(), 1ull << lane());
  CHECK(lanemask_lt(), (1ull << lane()) - 1);
  CHECK(lanemask_le(), (2ull << lane()) - 1);
  CHECK(lanemask_ge(), ~0ull << lane());
  CHECK(lanemask_gt(), ~1ull << lane());
}

__global__ void maskless() {
  int own = payload(lane());
  unsigned odd = ballot(lane() % 2), inside = 0;
  int some = kernport::any(thread() == 40), every = kernport::all(thread() != 40);
  int at = shfl(own, 33), up = shfl_up(own, 1), down = shfl_down(own, 16), across = shfl_xor(own, 4, 8);
  if (lane() % 4 == warp()) inside = ballot(1);
  CHECK(odd, 0xaaaaaaaau);
  CHECK(inside, lane() % 4 == warp() ? 0x11111111u << warp() : 0);
  CHECK(some, warp() == 1);
  CHECK(every, warp() != 1);
  CHECK(at, payload(1));
  CHECK(up, lane() == 0 ? own : payload(lane() - 1));
  CHECK(down, lane() >= 16 ? own : payload(lane() + 16));
  CHECK(across, payload(lane() ^ 4));
}

__global__ void exchange_through_memory() {
  __shared__ int slots[96];
  slots[thread()] = payload(lane());
  syncwarp();
  CHECK(slots[thread() ^ 31], payload(lane() ^ 31));
}

int main() {
  static_assert(warp_size == 32 && host_warp_size(64) == 32 && host_warp_size(32) == 32, "");
  int width = 0, limit = 0;
#ifdef __CUDACC__
  if (device_attribute(&width, cudaDevAttrWarpSize, 0) || device_attribute(&limit, cudaDevAttrMaxThreadsPerBlock, 0)) return 2;
#else
  if (device_attribute(&width, hipDeviceAttributeWarpSize, 0) || device_attribute(&limit, hipDeviceAttributeMaxThreadsPerBlock, 0)) return 2;
  if (device_attribute(&limit, hipDeviceAttributeWarpSize, -1) == hipSuccess) return 3;
#endif
  if (width != 32 || limit != 1024) return 4;
  launch(documented_shuffles, 1, 64);
  launch(odd_shuffles, 1, 64);
  launch(types, 1, 96);
  launch(masks, 1, 64);
  launch(masks, 1, dim3(5, 3, 5));
  launch(diverging_warps, 1, 128);
  launch(lanes, 2, dim3(7, 5, 3));
  launch(maskless, 1, 96);
  launch(exchange_through_memory, 1, 96);
  return report();
}
