#include "check.h"
#include "../../between-cuda-and-hip/warp_native.h"

namespace native = kernport::native;

__global__ void whole_wavefront() {
  const int width = warpSize, lane = thread() % width, start = thread() - lane, own = thread();
  const unsigned full = 0xffffffffu;
  const unsigned long long every = ~0ull >> (64 - width), odd = 0xaaaaaaaaaaaaaaaaull & every;
  CHECK(native::activemask(), every);
  CHECK(native::shfl_sync(full, own, -1), start + width - 1);
  CHECK(native::shfl_sync(full, own + 0.5, 9, 8), own / 8 * 8 + 1.5);
  CHECK(native::shfl_up_sync(full, own, 20), lane < 20 ? own : own - 20);
  CHECK(native::shfl_down_sync(full, own, width / 2), lane < width / 2 ? own + width / 2 : own);
  CHECK(native::shfl_xor_sync(full, own, width - 1), own ^ (width - 1));
  CHECK(native::ballot_sync(full, lane % 2), odd);
  CHECK(native::any_sync(full, lane == width - 1), 1);
  CHECK(native::all_sync(full, lane != width - 1), 0);
  CHECK(native::uni_sync(full, lane < 32), width == 32);
  CHECK(native::match_any_sync(full, lane % 2), lane % 2 ? odd : every & ~odd);
  int same = 0;
  CHECK(native::match_all_sync(full, start, &same), every);
  CHECK(same, 1);
  CHECK(native::reduce_add_sync(full, lane), width * (width - 1) / 2);
  CHECK(native::reduce_min_sync(full, -lane), 1 - width);
  CHECK(native::reduce_max_sync(full, lane + 0u), width - 1);
  CHECK(native::reduce_and_sync(full, lane | 64u), 64);
  CHECK(native::reduce_or_sync(full, lane + 0u), width - 1);
  CHECK(native::reduce_xor_sync(full, lane + 1u), width);
  // In 64 bits, 32 ones are a ballot of the lower half, not "every lane".
  auto half = native::ballot_sync(full, lane < 32);
  half = lane < 32 ? half : ~half;
  CHECK(native::ballot_sync(half, 1), half);
  CHECK(native::reduce_add_sync(half, 1), 32);

  __shared__ int slots[128];
  slots[own] = own;
  native::syncwarp();
  CHECK(slots[own ^ (width - 1)], own ^ (width - 1));
}

int main() {
  launch(whole_wavefront, 1, 128);
  return report();
}
