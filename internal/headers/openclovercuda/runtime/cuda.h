// The runtime under the layer.
#ifndef KERNPORT_HOST_RUNTIME_H
#define KERNPORT_HOST_RUNTIME_H

#include <cuda_runtime.h>

#define KERNPORT_RUNTIME_NAME "CUDA"

#endif
