// Lets the host reach a program-scope variable, for which OpenCL has no call.
// KERNPORT_SYMBOL(id, variable) defines a kernel that describes, reads or writes it.
#ifndef KERNPORT_CL_SYMBOLS_H
#define KERNPORT_CL_SYMBOLS_H

#if defined(__OPENCL_C_VERSION__) || defined(__OPENCL_CPP_VERSION__)

enum { KERNPORT_SYMBOL_DESCRIBE, KERNPORT_SYMBOL_READ, KERNPORT_SYMBOL_WRITE };

#define KERNPORT_SYMBOL_ACCESS(space, read_only, store)                                                          \
  static inline __attribute__((overloadable)) void kernport_access_symbol(                                       \
      const volatile space void *variable, ulong whole, __global uchar *bytes, ulong offset, ulong size, int access) { \
    if (access == KERNPORT_SYMBOL_DESCRIBE) {                                                                    \
      __global ulong *facts = (__global ulong *)bytes;                                                           \
      if (get_global_id(0) == 0) facts[0] = (ulong)variable, facts[1] = whole, facts[2] = read_only;             \
      return;                                                                                                    \
    }                                                                                                            \
    space uchar *part = (space uchar *)variable + offset;                                                        \
    for (ulong i = get_global_id(0); i < size; i += get_global_size(0)) {                                        \
      if (access == KERNPORT_SYMBOL_READ) bytes[i] = part[i];                                                    \
      else store;                                                                                                \
    }                                                                                                            \
  }
KERNPORT_SYMBOL_ACCESS(__global, 0, part[i] = bytes[i])
KERNPORT_SYMBOL_ACCESS(__constant, 1, return)
#undef KERNPORT_SYMBOL_ACCESS

#ifdef __cplusplus
#define KERNPORT_SYMBOL_ADDRESS(variable) __builtin_addressof(variable)
#else
#define KERNPORT_SYMBOL_ADDRESS(variable) &(variable)
#endif

// The parameters have prefixes so that they cannot hide the variable.
#define KERNPORT_SYMBOL(id, ...)                                                                                   \
  __kernel void kernport_symbol_##id(__global uchar *kernport_bytes, ulong kernport_offset, ulong kernport_size,   \
                                     int kernport_access) {                                                        \
    kernport_access_symbol(KERNPORT_SYMBOL_ADDRESS((__VA_ARGS__)), sizeof(__VA_ARGS__), kernport_bytes,            \
                           kernport_offset, kernport_size, kernport_access);                                       \
  }

#endif

#endif
