// Each kernel names, in the comments above it, patterns that its assembly must match in order.
#include "vendor.h"

#ifdef __HIP__
#include <hip/hip_fp16.h>
#else
#include <cuda/atomic>
#include <cuda_fp16.h>
#endif

#define KERNEL extern "C" __global__ void

// cuda: atom.global.add.u32
// hip: atomicrmw add .* syncscope\("agent-one-as"\) monotonic
KERNEL add_device(int* p) { *p = atomicAdd(p, 1); }

// cuda: atom.sys.add.f32
// hip: atomicrmw fadd .* syncscope\("one-as"\) monotonic
KERNEL add_system(float* p) { *p = atomicAdd_system(p, 1); }

// cuda: atom.global.max.s32
// cuda: atom.global.max.u32
// cuda: atom.sys.min.u64
// hip: atomicrmw max
// hip: atomicrmw umax
// hip: atomicrmw umin .* i64
KERNEL signedness(int* p) {
  atomicMax(p, 1);
  atomicMax((unsigned*)p + 1, 1);
  atomicMin_system((unsigned long long*)p + 1, 1);
}

// cuda: atom.*inc.u32
// cuda: atom.sys.cas.b32
// hip: atomicrmw uinc_wrap .* syncscope\("agent"\)
// hip: cmpxchg .* syncscope\("one-as"\)
KERNEL wrap_and_swap(unsigned* p) { atomicCAS_system(p, atomicInc(p, 9), 2); }

// cuda: membar.cta
// cuda: membar.gl
// cuda: membar.sys
// hip: fence syncscope\("workgroup"\) seq_cst
// hip: fence syncscope\("agent"\) seq_cst
// hip: fence seq_cst
KERNEL fences(volatile int* p) {
  __threadfence_block();
  *p = 1;
  __threadfence();
  *p = 2;
  __threadfence_system();
}

// cuda: bar.sync
// hip: fence syncscope\("workgroup"\) release
// hip: llvm.amdgcn.s.barrier
// hip: fence syncscope\("workgroup"\) acquire
KERNEL barrier() { __syncthreads(); }

// cuda: shfl.sync.down.b32
// cuda: vote.sync.ballot
// hip: llvm.amdgcn.ds.bpermute
// hip: llvm.amdgcn.ballot.i64
KERNEL lanes(int* p) { *p = PICK(__ballot_sync(~0u, __shfl_down_sync(~0u, *p, 1)), __ballot(__shfl_down(*p, 1))); }

// cuda: fma.rn.f16
// hip: llvm.fma.(v2)?f16
KERNEL fused(__half2* p) { *p = __hfma2(p[0], p[1], p[2]); }

#ifndef __HIP__
// cuda: atom.cta.max.u32
KERNEL max_block(unsigned* p) { atomicMax_block(p, 1); }

// cuda: ld.acquire.gpu.b32
// cuda: fence.sc.gpu
// cuda: atom.add.acquire.gpu.u32
// cuda: st.release.gpu.b32
// cuda: fence.acq_rel.cta
KERNEL orders(int* p) {
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*p);
  flag.store(flag.fetch_add(flag.load(cuda::memory_order_acquire)), cuda::memory_order_release);
  cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_block);
}
#endif
