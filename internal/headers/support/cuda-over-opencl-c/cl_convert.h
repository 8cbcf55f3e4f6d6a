// A conversion whose types come from macros that only the compiler is given. It saturates if it is from a floating type to an integer.
#ifndef KERNPORT_CL_CONVERT_H
#define KERNPORT_CL_CONVERT_H

// This does not evaluate x.
#define KERNPORT_IS_REAL(x) ((1 ? 1 : (x)) / 2 != 0)

// A narrow type is cut from 32 bits, as on a GPU.
#define KERNPORT_SATURATE(Type, x)                                                                 \
  (sizeof(Type) == 8 ? ((Type)-1 < 1 ? (Type)convert_long_sat(x) : (Type)convert_ulong_sat(x))     \
                     : ((Type)-1 < 1 ? (Type)convert_int_sat(x) : (Type)convert_uint_sat(x)))

// Only a bool makes 2 and 1 the same.
#define KERNPORT_CONVERT(Type, x) \
  ((Type)(KERNPORT_IS_REAL(x) && !KERNPORT_IS_REAL((Type)0) && (Type)2 != (Type)1 ? KERNPORT_SATURATE(Type, x) : (Type)(x)))

#endif
