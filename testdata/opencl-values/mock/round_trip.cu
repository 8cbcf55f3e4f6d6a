// Launches the kernel `probe` of probe.cu as 2 blocks of 32, and prints its values.
#include <stdio.h>

#include "probe.cu"

#include "arguments.h"

void *on_device(const void *bytes, size_t size) {
  void *copy;
  cudaMalloc(&copy, size);
  cudaMemcpy(copy, bytes, size, cudaMemcpyHostToDevice);
  return copy;
}

int values[COUNT];

int main() {
  int *out = (int *)on_device(values, sizeof values);
  std::apply([out](auto... others) { probe<<<2, 32, 4 * local_bytes>>>(out, others...); }, arguments_of(probe));
  if (cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  for (int value : values) printf("%d ", value);
}
