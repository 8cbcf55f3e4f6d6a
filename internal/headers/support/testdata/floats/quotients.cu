// A plain a / b is approximated under fast math, and none of these may be.
#include "ptx_float.h"
#include "rounding.h"

using namespace kernport;

__global__ void quotients(volatile float *f) {
  f[0] = fdiv_rn(f[1], f[2]);
  f[3] = ptx::fdiv<float>(f[4], f[5]).value;
  f[6] = ptx::rcp<float>(f[7]).value;
}
