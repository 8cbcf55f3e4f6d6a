#include <hip/hip_runtime.h>
#include "inc/api.h"
int threads = 256;

int main() { return hipDeviceReset(); }
