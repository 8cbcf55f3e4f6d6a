// CUDA's vectors of one and of three lanes. OpenCL has none of one, and pads those of three to four.
#ifndef KERNPORT_CL_VECTORS_H
#define KERNPORT_CL_VECTORS_H

#define KERNPORT_PACKED(type)                  \
  typedef struct { type x; } packed_##type##1; \
  typedef struct { type x, y, z; } packed_##type##3;
KERNPORT_PACKED(char)
KERNPORT_PACKED(uchar)
KERNPORT_PACKED(short)
KERNPORT_PACKED(ushort)
KERNPORT_PACKED(int)
KERNPORT_PACKED(uint)
KERNPORT_PACKED(long)
KERNPORT_PACKED(ulong)
KERNPORT_PACKED(float)
#ifdef cl_khr_fp64
KERNPORT_PACKED(double)
#endif
#undef KERNPORT_PACKED

#endif
