// A small program of the usual kind: standard headers, a template, shared memory, math and runtime calls.
#include <cmath>
#include <cstdio>
#include <cuda_runtime.h>
#include <vector>

constexpr int threads = 256;

template <typename T> __device__ T sumOfBlock(T value) {
  __shared__ T partial[threads];
  partial[threadIdx.x] = value;
  for (int step = threads / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) partial[threadIdx.x] += partial[threadIdx.x + step];
  }
  __syncthreads();
  return partial[0];
}

extern "C" __global__ void scale(float *values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float weight = i < count ? expf(values[i]) : 0;
  float total = sumOfBlock(weight);
  if (i < count) values[i] = weight / total;
}

int main() {
  std::vector<float> values(4 * threads, 1);
  size_t size = values.size() * sizeof(float);
  float *device;
  if (cudaMalloc(&device, size) != cudaSuccess) return std::puts("no GPU") < 0;
  if (cudaMemcpy(device, values.data(), size, cudaMemcpyHostToDevice) != cudaSuccess) return 1;
  scale<<<4, threads>>>(device, values.size());
  if (cudaMemcpy(values.data(), device, size, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  std::printf("%f\n", values[0]);
  return cudaFree(device);
}
