#include <hip/hip_runtime.h>

__global__ void scale(float *x) { x[threadIdx.x] *= 2; }

const int threads = 256; // tuned by hand

void run(float *x) {
    scale<<<1, threads>>>(x);
    hipDeviceSynchronize();
}
