// Groups exist only in kernels. Host code may still name their namespace.
#ifndef KERNPORT_OPENCL_COOPERATIVE_GROUPS_H
#define KERNPORT_OPENCL_COOPERATIVE_GROUPS_H

namespace cooperative_groups {}

#endif
