// Five everyday kernels. by_hand.cl has the same ones as an OpenCL programmer would write them.
#include "problems.h"

__global__ void saxpy(const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = 0.5f * x[i] + y[i];
}

__global__ void product(const float *a, float *c, int n) {
  __shared__ float left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = a[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void stencil(const float *in, float *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x == 0 || y == 0 || x >= n - 1 || y >= n - 1) return;
  int i = y * n + x;
  out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void reduction(const float *in, float *out, int n) {
  __shared__ float sums[256];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;
  sums[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) sums[t] += sums[t + step];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}

__global__ void histogram(const float *in, float *out, int n) {
  __shared__ int bins[256];
  int t = threadIdx.x;
  bins[t] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(&bins[__float_as_int(in[i]) >> 12 & 255], 1);
  __syncthreads();
  atomicAdd((int *)out + t, bins[t]);
}

int main() {
  void (*kernels[])(const float *, float *, int) = {saxpy, product, stencil, reduction, histogram};
  float *in, *out;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemcpy(in, input().data(), bytes, cudaMemcpyHostToDevice);
  for (int k = 0; k < 5; k++) {
    const Problem &p = problems[k];
    cudaMemset(out, 0, bytes);
    measure(p, [&] {
      kernels[k]<<<dim3(p.blocks[0], p.blocks[1]), dim3(p.threads[0], p.threads[1])>>>(in, out, p.n);
      cudaDeviceSynchronize();
    }, [&](float *to) { cudaMemcpy(to, out, bytes, cudaMemcpyDeviceToHost); });
  }
}
