// Uses the floating-point headers as translated programs do. It must build as CUDA and as HIP, and
// what runs on the host must give the same values in both.
#include <assert.h>

#include <algorithm>

#include "bfloat16.h"
#include "constants.h"
#include "conversions.h"
#include "directed_rounding.h"
#include "half.h"
#include "half2_members.h"
#include "hip_half.h"
#include "host_half.h"
#include "../../../toolkitoverclang/include/prelude/host_math.h"
#include "min_max.h"

#define TYPE(T, ...) static_assert(std::is_same<T, decltype(__VA_ARGS__)>::value, #__VA_ARGS__)

enum { limit = 8 };

__host__ __device__ void extrema(short s, long l, unsigned long ul, float f, double d) {
  TYPE(unsigned, max(-1, 1u));
  TYPE(unsigned, min(1u, s + 1));
  TYPE(int, max(s, 0));
  TYPE(int, min(limit, 3));
  TYPE(long, min(l, l));
  TYPE(unsigned long, max(l, ul));
  TYPE(float, max(f, f));
  TYPE(double, min(f, d));
}

__global__ void kernel(__hip_bfloat16 *b, __hip_bfloat162 *b2, __half2 *h2, float *f, int *n) {
  TYPE(unsigned, min(threadIdx.x, n[0]));
  __shared__ __hip_bfloat16 tile[4];
  tile[0] = b[0] * b[1] + __hip_bfloat16(1.5f);
  tile[0] += hexp(-b[2]);
  b[0] = tile[0] < b[1] ? __hmax(tile[0], __ldg(b)) : __hfma(b[0], b[1], CUDART_ONE_BF16);
  b2[0] = __hfma2_relu(b2[0] / b2[1], __float2bfloat162_rn(f[0]), make_bfloat162(b[0]++, b2[0].y));
  h2[0] = __hmax2(__hfma2_relu(h2[0], h2[1], h2[2]), kernport::hadd2_sat(h2[0], h2[1]));
  kernport::halves(h2[1]).y = __hmin(kernport::halves(h2[0]).x, CUDART_INF_FP16);
  kernport::halves(h2[2]).x += -__low2half(h2[0]) * __high2half(h2[0]);
  f[0] = rsqrtf(f[1]) + kernport::fmaf_rd(f[0], f[1], float(b[0])) + kernport::dsqrt_ru(f[2]) + max(f[0], -CUDART_INF_F);
  f[1] = amd_mixed_dot(h2[0], __hisinf2(h2[1]), 0, false);
  n[0] = kernport::float2int_rn(f[0]) + max(n[1], n[2]) + min(threadIdx.x, n[3]);
}

namespace with_std {
using namespace std;
float pick(float a, long b) { return min<float>(a, b) + max(a, 1.0f) + max(b, 1ul); }
}  // namespace with_std

bool near(double got, double want) { return fabs(got - want) <= 1e-14 * fabs(want); }

int main() {
  assert(max(-1, 1u) == 4294967295u && min(0.5f, 0.75f) == 0.5f && max(1ll << 40, 1ll) == 1ll << 40);
  assert(max(0.5, double(NAN)) == 0.5 && with_std::pick(0.5f, 2) == 3.5f);

  __half2 pair = __floats2half2_rn(1.5f, 2);
  kernport::halves(pair).y = __float2half(4);
  assert(__half2float(kernport::halves(pair).x) == 1.5f && __high2float(pair) == 4);
  assert(__half2float(kernport::halves(__floats2half2_rn(3, 5)).y) == 5 && kernport::halves(make_int2(1, 2)).y == 2);

  __half h = __float2half(3);
  h += h * h;
  assert(__half2float(-h) == -12 && h > h / h);

  __hip_bfloat16 b = 257.0f;
  assert(float(b) == 256 && float(__hip_bfloat16(259)) == 260 && __hip_bfloat16_raw(b).x == 0x4380);
  kernport::bfloat16 old(259.0f);
  assert(old.data == 0x4382 && old * 0.5f == 130 && float(old + old) == 520 && -old < old);

  assert(CUDART_PI_F == float(M_PI) && CUDART_LN2 == M_LN2);
  assert(rsqrtf(4.0f) == 0.5f && near(rcbrt(8.0), 0.5) && sinpi(3.0) == 0 && cospi(-1.0) == -1 && near(sinpi(-1.25), M_SQRT1_2));
  assert(near(erf(erfinv(-0.3)), -0.3) && near(erfinv(0.999), 2.3267537655135246) && near(erfcinv(1.5), -0.4769362762044699));
  assert(near(normcdfinv(0.975), 1.959963984540054) && near(normcdf(1.0), 0.8413447460685429));
  assert(near(erfcx(20.0), 0.02817434874105132) && near(erfcx(1.0), 0.427583576155807));
}
