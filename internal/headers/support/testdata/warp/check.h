// Runs a test's kernels on the simulator, or on the GPU under nvcc and hipcc.
// Under nvcc the headers forward to CUDA, so a run there checks the expectations.
#ifndef CHECK_H
#define CHECK_H

#ifndef __CUDACC__
#include <hip/hip_runtime.h>
#endif
#include <cstdio>
#include <type_traits>

struct Tally {
  unsigned long long checks, failures;
};
__device__ Tally tally;

#ifdef SIMULATOR_HIP_RUNTIME_H
inline unsigned long long count(unsigned long long* counter) { return (*counter)++; }
inline void launch(void (*kernel)(), dim3 grid, dim3 block) { simulator::launch(kernel, grid, block); }
inline Tally result() { return tally; }
#else
#ifdef __CUDACC__
#define RUNTIME(name) cuda##name
#else
#define RUNTIME(name) hip##name
#endif
__device__ inline unsigned long long count(unsigned long long* counter) { return atomicAdd(counter, 1ull); }
inline void launch(void (*kernel)(), dim3 grid, dim3 block) {
  (void)RUNTIME(LaunchCooperativeKernel)(reinterpret_cast<const void*>(kernel), grid, block, nullptr, 0, nullptr);
}
inline Tally result() {
  Tally copy;
  if (RUNTIME(GetLastError)() || RUNTIME(MemcpyFromSymbol)(&copy, tally, sizeof copy)) return Tally{0, 1};
  return copy;
}
#endif

__device__ inline int thread() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__device__ inline int threads() { return blockDim.x * blockDim.y * blockDim.z; }

__device__ __attribute__((noinline)) void check(bool equal, int line, double got, double want) {
  count(&tally.checks);
  if (!equal && count(&tally.failures) < 20) printf("line %d, thread %d: got %.17g, want %.17g\n", line, thread(), got, want);
}

template <class Got, class Want>
__device__ void check_equal(int line, Got got, Want want) {
  check(got == static_cast<Got>(want), line, static_cast<double>(got), static_cast<double>(want));
}
#define CHECK(...) check_equal(__LINE__, __VA_ARGS__)
#define CHECK_TYPE(Type, ...) static_assert(std::is_same<decltype(__VA_ARGS__), Type>::value, #__VA_ARGS__)

inline int report() {
  Tally total = result();
  printf("%llu checks, %llu failures\n", total.checks, total.failures);
  return total.checks == 0 || total.failures != 0;
}

#endif
