// A test defines run(out), which every work-item calls. out[0] counts the checks; the rest is zeros.
#ifndef CHECK_H
#define CHECK_H

#ifdef __OPENCL_CPP_VERSION__
#include "clcpp/core.h"
#include "clcpp/print.h"
#endif

// One function does the printing, which keeps the kernels quick to build.
static __attribute__((unused)) void check(__global int *out, bool holds, int line) {
  atomic_inc(out);
  if (!holds) printf("line %d fails in work-item %d\n", line, (int)get_global_id(0));
}
#define CHECK(...) check((__global int *)out, __VA_ARGS__, __LINE__)

#ifdef __OPENCL_CPP_VERSION__

#define SAME_TYPE(Type, ...) static_assert(__is_same(kernport::cl::plain<decltype(__VA_ARGS__)>, Type), "")
#define NEAR(value, expected, tolerance) CHECK(__builtin_fabs(double(value) - (expected)) <= (tolerance) * __builtin_fabs(double(expected)))

// Hides a constant from the compilers, so that the device computes with it.
template <class T> T unknown(T x) {
  volatile T kept = x;
  return kept;
}

void run(int *out);
__kernel void test(__global int *out, __local void *dynamic) {
  kernport::set_dynamic_local(dynamic);
  run(out);
}

#endif
#endif
