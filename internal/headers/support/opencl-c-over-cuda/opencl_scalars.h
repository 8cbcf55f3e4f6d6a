// OpenCL C's scalar types under their own names, for macros that paste those into other names.
#ifndef KERNPORT_OPENCL_SCALARS_H
#define KERNPORT_OPENCL_SCALARS_H

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

static_assert(sizeof(long) == 8 && char(-1) < 0, "in OpenCL, long has 64 bits and char is signed");

#endif
