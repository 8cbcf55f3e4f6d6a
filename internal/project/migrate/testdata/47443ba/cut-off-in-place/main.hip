#include <hip/hip_runtime.h>
#include "inc/api.h"
int threads = 128;

int main() { return hipDeviceReset(); }
