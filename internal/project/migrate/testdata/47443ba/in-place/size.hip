#include <hip/hip_runtime.h>
int size = 4;
