// OpenCL's host API by itself, for a program with no kernels, or with those built under KERNPORT_KERNELS_ONLY.
#undef KERNPORT_KERNELS_ONLY
#include "layer.h"
