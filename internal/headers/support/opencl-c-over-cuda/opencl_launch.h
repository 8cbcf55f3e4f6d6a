// What a host passes to a kernel that came from OpenCL C, beside buffers and values. It is plain C.
#ifndef KERNPORT_OPENCL_LAUNCH_H
#define KERNPORT_OPENCL_LAUNCH_H

#include <stddef.h>

// The last argument of each kernel that the host layer launches.
typedef struct kernport_launch {
  size_t offset[3];     // global_work_offset, and 0 where none is given
  unsigned dimensions;  // work_dim
} kernport_launch;

// The argument for an image of any type. Pixel (x, y, z) of layer l is at
// pixels + x * (the size of a pixel) + y * row_pitch + (z + l) * slice_pitch.
typedef struct kernport_image {
  unsigned char *pixels;             // in device memory, aligned to the size of a channel
  size_t row_pitch, slice_pitch;     // in bytes
  int width, height, depth, layers;  // 1 for each that the type lacks
  int order, type;                   // as in cl_image_format: CL_RGBA, CL_UNORM_INT8
} kernport_image;

// The argument for a sampler is the sum of OpenCL C's constants:
//   1 if coordinates are normalized,
//   2 * (its addressing mode - CL_ADDRESS_NONE),
//   0x10 for CL_FILTER_NEAREST, or 0x20 for CL_FILTER_LINEAR.
typedef unsigned kernport_sampler;

#endif
