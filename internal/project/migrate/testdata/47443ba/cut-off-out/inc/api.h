#include <hip/hip_runtime.h>
hipError_t start();
