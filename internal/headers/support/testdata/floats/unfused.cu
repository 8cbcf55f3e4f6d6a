// Each of these would be one fused multiply-add with HIP's own functions.
#include "rounding.h"

using namespace kernport;

__global__ void unfused(float *f, double *d) {
  f[0] = fmul_rn(f[1], f[2]) + f[3];
  f[4] = fadd_rn(f[5] * f[6], f[7]);
  f[8] = fsub_rn(fmul_rn(f[9], f[10]), f[11]);
  d[0] = dmul_rn(d[1], d[2]) + d[3];
  d[4] = dadd_rn(d[5] * d[6], d[7]);
  d[8] = dsub_rn(dmul_rn(d[9], d[10]), d[11]);
}
