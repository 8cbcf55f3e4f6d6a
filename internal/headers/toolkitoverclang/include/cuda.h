// The release of CUDA. Most programs include this header for nothing else; the driver API is not declared.
#ifndef __KP_CUDA_H
#define __KP_CUDA_H

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12050

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;

#endif
