// Uses each family of built-ins, and each kind of runtime call.
#include "vendor.h"

#include <algorithm>
#include <complex>
#ifdef __HIP__
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>
#else
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cuda.h>
#include <cuda/atomic>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math_constants.h>
#endif

namespace cg = cooperative_groups;

__constant__ float table[4];
__device__ int total;

// A program's own operator must not clash with HIP's.
__device__ float3 operator+(float3 a, float3 b) { return make_float3(a.x + b.x, a.y + b.y, a.z + b.z); }

__device__ __noinline__ float mathematics(float x, double y, int n) {
  float s, c;
  sincosf(x, &s, &c);
  const std::complex<float> z = std::complex<float>(s, c) * std::complex<float>(c, x);
  return z.real() + std::exp(x) + pow(y, n) + rsqrtf(x) + __expf(x) + __fdividef(x, s) + erfinvf(x) + min(x, c) +
         max(n, 2) + std::min(x, s) + abs(n) + isnan(x) + __saturatef(x) + __float2int_rd(x) + __ll2float_ru(n);
}

__device__ int integers(int a, unsigned b) {
  return __popc(b) + __clz(a) + __ffs(a) + __brev(b) + __mul24(a, a) + __umulhi(b, b) + __byte_perm(a, b, 0x5140) +
         __funnelshift_l(a, b, 3) + __sad(a, 1, b) + __hadd(a, a) + __mul64hi(a, a) + int(clock64());
}

template <class Value> __device__ void atomics(Value* p) {
  atomicAdd(p, atomicExch(p, atomicCAS(p, atomicMin(p, 1), atomicMax(p, 2))));
  atomicAnd_system(p, atomicOr(p, atomicXor(p, 3)));
}

template <class One, class Two> __device__ float sixteen(Two* p) {
  const One a = p->x * One(2) + hsqrt(p->y);
  p[1] = __hfma2(*p, __hmax2(p[1], Two(a, -a)), h2exp(*p));
  PICK(atomicAdd, unsafeAtomicAdd)(p, p[1]);
  PICK(atomicAdd, unsafeAtomicAdd)(&p->x, PICK(__shfl_xor_sync(~0u, a, 1), __shfl_xor(a, 1)));
  return float(__ldg(&p->y)) + int(a) + __hlt(a, p->y) + __low2float(__hadd2_rn(*p, *p));
}

__device__ int groups(int* p) {
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
  const cg::thread_group any = cg::tiled_partition(block, 8);
  any.sync();
  cg::this_grid().sync();
#ifndef __HIP__
  cg::memcpy_async(block, p, p + 64, 16);
  cg::wait(block);
  *p = cg::reduce(tile, *p, cg::plus<int>()) + cg::exclusive_scan(cg::coalesced_threads(), *p);
#endif
  return tile.shfl_down(*p, 1) + tile.ballot(*p) + tile.match_any(*p) + cg::coalesced_threads().thread_rank();
}

extern "C" __global__ void __launch_bounds__(256, 2) everything(float* f, int* n, void* p) {
  extern __shared__ float4 shared[];
  const dim3 thread = threadIdx;
  shared[thread.x] = make_float4(blockIdx.y, blockDim.z, gridDim.x, warpSize);
  __syncthreads();
  *n = __syncthreads_count(*n) + integers(*n, n[1]) + groups(n);
  *f = mathematics(shared[1].w, table[*n], *n) + (*(float3*)p + *(float3*)f).z;
  atomics(n), atomics((unsigned*)p), atomics((unsigned long long*)p);
  atomicAdd(f, atomicAdd((double*)p, atomicInc((unsigned*)p, atomicSub(&total, 1))));
  *f += sixteen<half, half2>((half2*)p);
#ifdef __HIP__
  *f += sixteen<__hip_bfloat16, __hip_bfloat162>((__hip_bfloat162*)p) + hip_bfloat16(*f) * hip_bfloat16(2);
  *f += hipCabsf(hipCdivf(*(hipComplex*)p, make_hipComplex(1, *f))) + __shfl_up(*(double*)p, 1);
  shared[0] += 2 * -shared[1] / shared[2];
  *n = __ballot(*n) + __any(shared[0] == shared[3]) + (++*(int2*)p << 1).y + __shfl_sync(~0ull, *n, 0) + hipThreadIdx_x;
#else
  *f += sixteen<nv_bfloat16, nv_bfloat162>((nv_bfloat162*)p) + CUDART_PI_F;
  *f += cuCabsf(cuCdivf(*(cuComplex*)p, make_cuComplex(1, *f))) + __shfl_up_sync(~0u, *(double*)p, 1);
  *n = __ballot_sync(~0u, *n) + __match_any_sync(~0u, *f) + __reduce_add_sync(~0u, *n) + __dp4a(*n, n[1], 0) + __isShared(p);
  __stcs((float4*)p, __ldcg((float4*)f));
  __stcg((char*)p, __ldcv((char*)f));
  cuda::atomic_ref<float, cuda::thread_scope_device>(*f).fetch_max(++*(cuda::atomic<long long>*)p);
#endif
  int* heap = new int[4];
  memcpy(heap, memset(malloc(16), 0, 16), 16);
  assert(heap[*n] == 0);
  printf("%d %f %s\n", *heap, *f, "text");
  delete[] heap;
}

int main() {
  float* f;
  int* n;
  RT(Stream_t) stream;
  RT(Event_t) event;
  PICK(cudaDeviceProp, hipDeviceProp_t) properties;
  RT(GetDeviceProperties)(&properties, 0);
  RT(Malloc)(&f, 64);
  RT(MallocManaged)(&n, 64);
  RT(StreamCreateWithFlags)(&stream, RT(StreamNonBlocking));
  RT(EventCreate)(&event);
  RT(MemcpyToSymbol)(table, f, sizeof table);
  RT(MemcpyAsync)(f, n, 4, RT(MemcpyDefault), stream);
  int grid, block;
  RT(OccupancyMaxPotentialBlockSize)(&grid, &block, everything);
  everything<<<grid, dim3(min(block, 256), 1), 4096, stream>>>(f, n, f);
#ifdef __HIP__
  hipLaunchKernelGGL(everything, 1, 1, 0, 0, f, n, f);
#endif
  RT(EventRecord)(event);
  puts(RT(GetErrorString)(RT(DeviceSynchronize)()));
}
