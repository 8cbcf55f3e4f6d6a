// The warp's match functions. clang's __clang_cuda_intrinsics.h includes this file by name.
#ifndef __KP_CRT_SM_70_RT_HPP
#define __KP_CRT_SM_70_RT_HPP

#define __KP_MATCH(Value, Bits, width)                                                     \
  __KP_DEVICE unsigned __match_any_sync(unsigned mask, Value value) {                      \
    return __match##width##_any_sync(mask, __builtin_bit_cast(Bits, value));               \
  }                                                                                        \
  __KP_DEVICE unsigned __match_all_sync(unsigned mask, Value value, int* same) {           \
    return __match##width##_all_sync(mask, __builtin_bit_cast(Bits, value), same);         \
  }
__KP_MATCH(int, unsigned, 32)
__KP_MATCH(unsigned, unsigned, 32)
__KP_MATCH(float, unsigned, 32)
__KP_MATCH(long, unsigned long long, 64)
__KP_MATCH(unsigned long, unsigned long long, 64)
__KP_MATCH(long long, unsigned long long, 64)
__KP_MATCH(unsigned long long, unsigned long long, 64)
__KP_MATCH(double, unsigned long long, 64)

#endif
