#include <cuda_runtime.h>

__global__ void scale(float *x) { x[threadIdx.x] *= 2; }

const int threads = 128;

void run(float *x) {
    scale<<<1, threads>>>(x);
    cudaDeviceSynchronize();
}
