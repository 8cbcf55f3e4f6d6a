// Lets one program be CUDA and HIP.
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime.h>
#define RT(name) hip##name
#define PICK(cuda, hip) hip
#else
#include <cuda_runtime.h>
#define RT(name) cuda##name
#define PICK(cuda, hip) cuda
#endif
