#include <cuda_runtime.h>
int size = 3;
