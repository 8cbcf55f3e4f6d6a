// HIP's vector operators. This must build, and give the same values, as HIP and as CUDA.
#include <assert.h>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#include "vector_operators.h"

#if !defined(__HIP__)
// A program's own operators win, be they templates or not.
__host__ __device__ float operator*(const float3 &a, const float3 &b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
template <class T> __host__ __device__ int operator/(const short2 &, const T &) { return 0; }
static_assert(std::is_same<decltype(float3() * float3()), float>::value, "");
static_assert(std::is_same<decltype(short2() / 1), int>::value, "");
#endif

__global__ void blend(float4 *v, uchar3 *c, double4 *d) {
  v[0] += 0.5f * v[1] - v[2] / 2;
  c[0] = ~c[1] ^ c[2];
  d[0] *= d[1];
}

int main() {
  int3 a = make_int3(1, 2, 3);
  assert(a + a == make_int3(2, 4, 6) && 10 - a == make_int3(9, 8, 7) && a * 2.9 == a + a);
  assert(a % 2 == make_int3(1, 0, 1) && (a << 1 | 1) == make_int3(3, 5, 7) && -a != a);
  assert(a++ == make_int3(1, 2, 3) && (a -= 2) == make_int3(0, 1, 2) && --a == make_int3(-1, 0, 1));
  assert(make_float2(1, 3) / 2 == make_float2(0.5f, 1.5f) && make_float2(2, 2) == 2 && make_float2(2, 3) != 2);
  assert(make_uchar2(200, 1) + 100 == make_uchar2(44, 101));
}
