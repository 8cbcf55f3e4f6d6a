#include <cuda_runtime.h>
cudaError_t start();
