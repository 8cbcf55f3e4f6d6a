#include "check.h"
#include "../../between-cuda-and-hip/wave64.h"

namespace wave64 = kernport::wave64;

__global__ void two_warps() {
  const int own = thread(), lane = own % 64, start = own - lane;
  CHECK(wave64::lane_id(), lane);
  CHECK(wave64::shfl(own, -1), start + 63);
  CHECK(wave64::shfl(own + 0.5, 9, 8), own / 8 * 8 + 1.5);
  CHECK(wave64::shfl_up(own, 40), lane < 40 ? own : own - 40);
  CHECK(wave64::shfl_up(own, 3, 16), lane % 16 < 3 ? own : own - 3);
  CHECK(wave64::shfl_down(own, 32), lane < 32 ? own + 32 : own);
  CHECK(wave64::shfl_down_sync(~0ull, 1ll << 40 | own, 1), 1ll << 40 | (lane < 63 ? own + 1 : own));
  CHECK(wave64::shfl_xor(own, 63), own ^ 63);
  CHECK(wave64::shfl_xor(own, 16, 16), lane & 16 ? own - 16 : own);
  CHECK(wave64::ballot(lane % 2), 0xaaaaaaaaaaaaaaaaull);
  CHECK(wave64::any(own == 127), start == 64);
  CHECK(wave64::all(own != 63), start == 64);
}

__global__ void short_wavefront() { CHECK(wave64::ballot(1), thread() < 64 ? ~0ull : (1ull << 40) - 1); }

int main() {
  launch(two_warps, 1, dim3(16, 8));
  launch(short_wavefront, 1, 104);
  return report();
}
