// What only a device compiler can check: real operand types, and instructions with no value to compare.
#include "amdgcn.h"
#include "cached.h"
#include "intrinsics.h"
#include "ptx_float.h"
#include "ptx_memory.h"
#include "ptx_warp.h"
#include "simd.h"

#if defined(__HIP__)
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif

struct Parameters { int n; };

extern "C" __global__ void registers(unsigned* out, long long* wide, uint4* vector, volatile int* flag, const float** list) {
  const float* node;
  uint4 v;
#include "statements.inc"
  *vector = v;
  *list = node;
}

extern "C" __global__ void coherent(const int* in, int* out) { out[threadIdx.x] = __ldcg(in + threadIdx.x); }

extern "C" __global__ void intrinsics(const __grid_constant__ Parameters p, int* n, float4* f, double2* d, __half* h, uchar4* bytes) {
  __stcs(f, __ldcs(f + 1));
  __stcg(d, __ldcg(d + 1));
  __stwt(bytes, __ldcv(bytes + 1));
  __stwb(&f->x, 0);
  __stcg(h, kernport::hadd(__ldcg(h + 1), __ldlu(h + 2)));
  n[0] = kernport::hadd(threadIdx.x, p.n) + umin(threadIdx.x, 3) + __vmaxs4(threadIdx.x, n[1]);
  n[1] = __dp4a(bytes[0], bytes[1], 0u) + __dp2a_hi(make_short2(1, 2), make_char4(1, 2, 3, 4), n[2]);
  n[2] = __isGlobal(n) + __isShared(f) + __isLocal(&d);
}

#if defined(__HIP__)
// A newer HIP's or the program's own function must win, not clash.
__device__ unsigned __vadd4(unsigned, unsigned) { return 0; }
__device__ void __nanosleep(unsigned) {}
__global__ void own(unsigned* n) { __nanosleep(__vadd4(n[0], n[1])); }
#else
__global__ void from_hip(unsigned long long* n) {
  n[0] = __lastbit_u32_u64(n[1]) + __clock() + __clock64() + wall_clock64() + __smid();
  n[1] = __bitextract_u64(n[2], 3, 4) + __bitinsert_u32(n[2], n[3], 3, 4);
  kernport::amdgcn::nontemporal_store(kernport::amdgcn::sdot4(n[0], kernport::amdgcn::nontemporal_load(n + 4), 0, false), n + 2);
}
#endif
