// CUDA's intrinsics that clang's headers leave to the SDK.
#ifndef __KP_NVPTX_INTRINSICS_H
#define __KP_NVPTX_INTRINSICS_H

#define __KP_SPACE(Name, test, space)                                                                           \
  static __KP_DEVICE unsigned __is##Name(const void* pointer) { return __nvvm_isspacep_##test(pointer); }       \
  static __KP_DEVICE size_t __cvta_generic_to_##space(const void* pointer) {                                    \
    return __nv_cvta_generic_to_##space##_impl(pointer);                                                        \
  }                                                                                                             \
  static __KP_DEVICE void* __cvta_##space##_to_generic(size_t address) { return __nv_cvta_##space##_to_generic_impl(address); }
__KP_SPACE(Global, global, global)
__KP_SPACE(Shared, shared, shared)
__KP_SPACE(Constant, const, constant)
__KP_SPACE(Local, local, local)

static __KP_DEVICE void __nanosleep(unsigned nanoseconds) { asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds)); }

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 610
#define __KP_DOT(name, op, Word, Left, Right)                                            \
  static __KP_DEVICE Word name(Word a, Word b, Word sum) {                               \
    asm(op " %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));                             \
    return sum;                                                                          \
  }                                                                                      \
  static __KP_DEVICE Word name(Left a, Right b, Word sum) {                              \
    return name(__builtin_bit_cast(Word, a), __builtin_bit_cast(Word, b), sum);          \
  }
__KP_DOT(__dp4a, "dp4a.s32.s32", int, char4, char4)
__KP_DOT(__dp4a, "dp4a.u32.u32", unsigned, uchar4, uchar4)
__KP_DOT(__dp2a_lo, "dp2a.lo.s32.s32", int, short2, char4)
__KP_DOT(__dp2a_lo, "dp2a.lo.u32.u32", unsigned, ushort2, uchar4)
__KP_DOT(__dp2a_hi, "dp2a.hi.s32.s32", int, short2, char4)
__KP_DOT(__dp2a_hi, "dp2a.hi.u32.u32", unsigned, ushort2, uchar4)
#endif

namespace __kp {

template <class Value> struct same { typedef Value type; };

}  // namespace __kp

// Loads and stores with a cache operator.
#define __KP_LOAD(op)                                                                                              \
  template <class Value> static __KP_DEVICE Value __ld##op(const Value* from) {                                    \
    static_assert(alignof(Value) == sizeof(Value), "one access cannot move this type");                            \
    unsigned long long x, y = 0;                                                                                   \
    if (sizeof(Value) == 16) asm volatile("ld.global." #op ".v2.u64 {%0, %1}, [%2];" : "=l"(x), "=l"(y) : "l"(from) : "memory"); \
    else asm volatile("ld.global." #op ".u%2 %0, [%1];" : "=l"(x) : "l"(from), "n"(8 * sizeof(Value)) : "memory"); \
    const unsigned long long words[] = {x, y};                                                                     \
    Value value;                                                                                                   \
    __builtin_memcpy((void*)&value, words, sizeof value);                                                          \
    return value;                                                                                                  \
  }
#define __KP_STORE(op)                                                                                             \
  template <class Value> static __KP_DEVICE void __st##op(Value* to, typename __kp::same<Value>::type value) {     \
    static_assert(alignof(Value) == sizeof(Value), "one access cannot move this type");                            \
    unsigned long long words[2] = {};                                                                              \
    __builtin_memcpy(words, (const void*)&value, sizeof value);                                                    \
    if (sizeof(Value) == 16) asm volatile("st.global." #op ".v2.u64 [%0], {%1, %2};" ::"l"(to), "l"(words[0]), "l"(words[1]) : "memory"); \
    else asm volatile("st.global." #op ".u%2 [%0], %1;" ::"l"(to), "l"(words[0]), "n"(8 * sizeof(Value)) : "memory"); \
  }
__KP_LOAD(ca)
__KP_LOAD(cg)
__KP_LOAD(cs)
__KP_LOAD(lu)
__KP_LOAD(cv)
__KP_STORE(wb)
__KP_STORE(cg)
__KP_STORE(cs)
__KP_STORE(wt)

#endif
