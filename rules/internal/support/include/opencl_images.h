// OpenCL C's images and samplers, read and written in software. opencl_launch.h says what the host passes for them.
// Every channel order and type of OpenCL 2.0 is known. The orders that end in x take the room of those that do not.
#ifndef KERNPORT_OPENCL_IMAGES_H
#define KERNPORT_OPENCL_IMAGES_H

#include "opencl_launch.h"

#endif
