// printf, and the ways in which a kernel reports a failure. OpenCL cannot stop a kernel, so it goes on.
#ifndef KERNPORT_CLCPP_PRINT_H
#define KERNPORT_CLCPP_PRINT_H

#include "core.h"

// clang's own declaration has a mangled name, which no device knows.
int printf(__constant const char *format, ...) __asm__("printf");

namespace std {
using ::printf;
}

#define KERNPORT_REPORT(format, ...)                                                                         \
  void(printf(format, __FILE__, __LINE__, uint(get_group_id(0)), uint(get_group_id(1)), uint(get_group_id(2)), \
              uint(get_local_id(0)), uint(get_local_id(1)), uint(get_local_id(2)), __VA_ARGS__))
#define KERNPORT_PLACE "%s:%d: block: [%u,%u,%u], thread: [%u,%u,%u] "

#ifdef NDEBUG
#define assert(...) void(0)
#else
#define assert(...) ((__VA_ARGS__) ? void(0) : KERNPORT_REPORT(KERNPORT_PLACE "Assertion `%s` failed.\n", #__VA_ARGS__))
#endif

namespace kernport::cl {
KERNPORT_INLINE void trap() {
  printf("block: [%u,%u,%u], thread: [%u,%u,%u] Trap.\n", uint(get_group_id(0)), uint(get_group_id(1)), uint(get_group_id(2)),
         uint(get_local_id(0)), uint(get_local_id(1)), uint(get_local_id(2)));
}
}  // namespace kernport::cl

KERNPORT_INLINE void __trap() { kernport::cl::trap(); }
KERNPORT_INLINE void __brkpt() { kernport::cl::trap(); }
KERNPORT_INLINE void abort() { kernport::cl::trap(); }
#define __builtin_trap ::kernport::cl::trap
#define __builtin_debugtrap ::kernport::cl::trap

#endif
