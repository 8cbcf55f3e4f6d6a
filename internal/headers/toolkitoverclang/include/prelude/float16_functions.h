// Arithmetic on the types of float16_types.h, which is read just before. The includer also defines
// __KP_OPERATORS and __KP_PAIR_OPERATORS, as 1 if the type and its pair have operators.
//
// A float has over twice the bits of either format, so rounding its sum, product, quotient or root
// again gives the correctly rounded result.

// Each defines a function on the type, and its twin on both halves of a pair.
#define __KP_UNARY16(where, name, name2, ...)                                  \
  where __KP_ONE16 name(__KP_ONE16 a) { return __VA_ARGS__; }                  \
  where __KP_TWO16 name2(__KP_TWO16 a) { return {name(a.x), name(a.y)}; }
#define __KP_BINARY16(name, name2, ...)                                                              \
  __KP_BOTH __KP_ONE16 name(__KP_ONE16 a, __KP_ONE16 b) { return __VA_ARGS__; }                      \
  __KP_BOTH __KP_TWO16 name2(__KP_TWO16 a, __KP_TWO16 b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define __KP_TERNARY16(name, name2, ...)                                                             \
  __KP_BOTH __KP_ONE16 name(__KP_ONE16 a, __KP_ONE16 b, __KP_ONE16 c) { return __VA_ARGS__; }        \
  __KP_BOTH __KP_TWO16 name2(__KP_TWO16 a, __KP_TWO16 b, __KP_TWO16 c) { return {name(a.x, b.x, c.x), name(a.y, b.y, c.y)}; }

__KP_BOTH bool __hisnan(__KP_ONE16 a) { return __builtin_isnan(__KP_WIDEN(a)); }
__KP_BOTH __KP_TWO16 __hisnan2(__KP_TWO16 a) { return {__KP_NARROW(__hisnan(a.x)), __KP_NARROW(__hisnan(a.y))}; }
#ifdef __HIP__
__KP_BOTH bool __hisinf(__KP_ONE16 a) { return __builtin_isinf(__KP_WIDEN(a)); }
#else
__KP_BOTH int __hisinf(__KP_ONE16 a) { return __builtin_isinf_sign(__KP_WIDEN(a)); }
#endif

#define __KP_COMPARE16(name, test)                                                                                   \
  __KP_BOTH bool __h##name(__KP_ONE16 a, __KP_ONE16 b) {                                                             \
    const float x = __KP_WIDEN(a), y = __KP_WIDEN(b);                                                                \
    return test;                                                                                                     \
  }                                                                                                                  \
  __KP_BOTH bool __hb##name##2(__KP_TWO16 a, __KP_TWO16 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }    \
  __KP_BOTH __KP_TWO16 __h##name##2(__KP_TWO16 a, __KP_TWO16 b) {                                                    \
    return {__KP_NARROW(__h##name(a.x, b.x)), __KP_NARROW(__h##name(a.y, b.y))};                                     \
  }                                                                                                                  \
  __KP_BOTH unsigned __h##name##2_mask(__KP_TWO16 a, __KP_TWO16 b) {                                                 \
    return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u;                                        \
  }
__KP_COMPARE16(eq, x == y)
__KP_COMPARE16(ne, x < y || x > y)
__KP_COMPARE16(lt, x < y)
__KP_COMPARE16(le, x <= y)
__KP_COMPARE16(gt, x > y)
__KP_COMPARE16(ge, x >= y)
__KP_COMPARE16(equ, !(x < y || x > y))
__KP_COMPARE16(neu, x != y)
__KP_COMPARE16(ltu, !(x >= y))
__KP_COMPARE16(leu, !(x > y))
__KP_COMPARE16(gtu, !(x <= y))
__KP_COMPARE16(geu, !(x < y))

namespace __kp {

__KP_BOTH __KP_ONE16 saturated(__KP_ONE16 a) { return __KP_WIDEN(a) > 1 ? __KP_NARROW(1) : __KP_OF_BITS(__KP_WIDEN(a) > 0 ? a.__x : 0); }

// -0 is less than +0, and a NaN is passed over.
__KP_BOTH __KP_ONE16 extreme(__KP_ONE16 a, __KP_ONE16 b, bool greater) {
  if (__hisnan(a)) return __KP_OF_BITS(__hisnan(b) ? 0x7fff : b.__x);
  return __hisnan(b) || (__heq(a, b) ? a.__x < b.__x : __hgt(a, b)) == greater ? a : b;
}

}  // namespace __kp

#define __KP_ARITHMETIC16(name, op)                                                                        \
  __KP_BINARY16(__h##name, __h##name##2, __KP_NARROW(__KP_WIDEN(a) op __KP_WIDEN(b)))                      \
  __KP_BINARY16(__h##name##_rn, __h##name##2_rn,                                                           \
                __KP_OF_BITS(__kp::settled(__h##name(__KP_OF_BITS(__kp::settled(a.__x)), __KP_OF_BITS(__kp::settled(b.__x))).__x))) \
  __KP_BINARY16(__h##name##_sat, __h##name##2_sat, __kp::saturated(__h##name(a, b)))
__KP_ARITHMETIC16(add, +)
__KP_ARITHMETIC16(sub, -)
__KP_ARITHMETIC16(mul, *)
__KP_BINARY16(__hdiv, __h2div, __KP_NARROW(__KP_WIDEN(a) / __KP_WIDEN(b)))
__KP_BINARY16(__hmax, __hmax2, __kp::extreme(a, b, true))
__KP_BINARY16(__hmin, __hmin2, __kp::extreme(a, b, false))
__KP_BINARY16(__hmax_nan, __hmax2_nan, __hisnan(a) || __hisnan(b) ? __KP_OF_BITS(0x7fff) : __hmax(a, b))
__KP_BINARY16(__hmin_nan, __hmin2_nan, __hisnan(a) || __hisnan(b) ? __KP_OF_BITS(0x7fff) : __hmin(a, b))
__KP_TERNARY16(__hfma, __hfma2, __KP_OF_BITS(__KP_FORMAT::fuse(a.__x, b.__x, c.__x)))
__KP_TERNARY16(__hfma_sat, __hfma2_sat, __kp::saturated(__hfma(a, b, c)))
__KP_TERNARY16(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(a, b, c), __KP_OF_BITS(0)))
__KP_UNARY16(__KP_BOTH, __hneg, __hneg2, __KP_OF_BITS(a.__x ^ 0x8000))
__KP_UNARY16(__KP_BOTH, __habs, __habs2, __KP_OF_BITS(a.__x & 0x7fff))

// Pairs as complex numbers.
__KP_BOTH __KP_TWO16 __hcmadd(__KP_TWO16 a, __KP_TWO16 b, __KP_TWO16 c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define __KP_ASSIGNING16(Type, op, function)                                                   \
  __KP_BOTH Type operator op(const Type& a, const Type& b) { return function(a, b); }          \
  __KP_BOTH Type& operator op##=(Type& a, const Type& b) { return a = function(a, b); }
#define __KP_STEP16(Type, op, function, one)                                                   \
  __KP_BOTH Type& operator op(Type& a) { return a = function(a, one); }                        \
  __KP_BOTH Type operator op(Type& a, int) {                                                   \
    const Type before = a;                                                                     \
    return op a, before;                                                                       \
  }
#define __KP_RELATION16(Type, op, function) \
  __KP_BOTH bool operator op(const Type& a, const Type& b) { return function(a, b); }
#define __KP_OPERATORS16(Type, all, pair, divide, one)                   \
  __KP_ASSIGNING16(Type, +, __hadd##pair)                                \
  __KP_ASSIGNING16(Type, -, __hsub##pair)                                \
  __KP_ASSIGNING16(Type, *, __hmul##pair)                                \
  __KP_ASSIGNING16(Type, /, divide)                                      \
  __KP_STEP16(Type, ++, __hadd##pair, one)                               \
  __KP_STEP16(Type, --, __hsub##pair, one)                               \
  __KP_BOTH Type operator+(const Type& a) { return a; }                  \
  __KP_BOTH Type operator-(const Type& a) { return __hneg##pair(a); }    \
  __KP_RELATION16(Type, ==, __h##all##eq##pair)                          \
  __KP_RELATION16(Type, !=, __h##all##neu##pair)                         \
  __KP_RELATION16(Type, <, __h##all##lt##pair)                           \
  __KP_RELATION16(Type, <=, __h##all##le##pair)                          \
  __KP_RELATION16(Type, >, __h##all##gt##pair)                           \
  __KP_RELATION16(Type, >=, __h##all##ge##pair)
#if __KP_OPERATORS
__KP_OPERATORS16(__KP_ONE16, , , __hdiv, __KP_NARROW(1))
#endif
#if __KP_PAIR_OPERATORS
__KP_OPERATORS16(__KP_TWO16, b, 2, __h2div, __KP_NAMED(__float2, 2_rn)(1))
#endif

#ifdef __KP_GPU

#define __KP_MATH16(name) __KP_UNARY16(__KP_DEVICE, h##name, h2##name, __KP_NARROW(name##f(__KP_WIDEN(a))))
__KP_MATH16(ceil)
__KP_MATH16(floor)
__KP_MATH16(rint)
__KP_MATH16(trunc)
__KP_MATH16(sqrt)
__KP_MATH16(rsqrt)
__KP_MATH16(sin)
__KP_MATH16(cos)
__KP_MATH16(tanh)
__KP_MATH16(exp)
__KP_MATH16(exp2)
__KP_MATH16(exp10)
__KP_MATH16(log)
__KP_MATH16(log2)
__KP_MATH16(log10)
__KP_UNARY16(__KP_DEVICE, hrcp, h2rcp, __KP_NARROW(1 / __KP_WIDEN(a)))

#ifdef __HIP__
#define __KP_SHUFFLE16(Type, Bits, name, Operand)                                                \
  __KP_DEVICE Type name(__KP_UNSET Type a, Operand operand, int width = warpSize) {              \
    return __kp::bits_as<Type>((Bits)name(unsigned(__kp::bits_as<Bits>(a)), operand, width));    \
  }
#define __KP_LOAD16(Type, Bits)
#else
#define __KP_SHUFFLE16(Type, Bits, name, Operand)                                                             \
  __KP_DEVICE Type name##_sync(unsigned mask, Type a, Operand operand, int width = warpSize) {                \
    return __kp::bits_as<Type>((Bits)name##_sync(mask, unsigned(__kp::bits_as<Bits>(a)), operand, width));    \
  }
#define __KP_LOAD16(Type, Bits) \
  __KP_DEVICE Type __ldg(const Type* from) { return __kp::bits_as<Type>(__ldg((const Bits*)from)); }
#endif
#define __KP_MOVES16(Type, Bits)                      \
  __KP_SHUFFLE16(Type, Bits, __shfl, int)             \
  __KP_SHUFFLE16(Type, Bits, __shfl_up, unsigned)     \
  __KP_SHUFFLE16(Type, Bits, __shfl_down, unsigned)   \
  __KP_SHUFFLE16(Type, Bits, __shfl_xor, int)         \
  __KP_LOAD16(Type, Bits)
__KP_MOVES16(__KP_ONE16, unsigned short)
__KP_MOVES16(__KP_TWO16, unsigned)

// An atomic sum for devices without the instruction.
#define __KP_SUM16(name, Type, Bits, add, swap_if)                                                          \
  __KP_DEVICE Type name(Type* address, Type value) {                                                        \
    for (Bits old = *(volatile Bits*)address;;) {                                                           \
      const Bits seen = swap_if((Bits*)address, old, __kp::bits_as<Bits>(add(__kp::bits_as<Type>(old), value))); \
      if (seen == old) return __kp::bits_as<Type>(old);                                                     \
      old = seen;                                                                                           \
    }                                                                                                       \
  }
#define __KP_ATOM16(Type, Bits, format, reg)                                                                \
  __KP_DEVICE Type atomicAdd(Type* address, Type value) {                                                   \
    Bits old;                                                                                               \
    asm volatile("atom.add.noftz." format " %0, [%1], %2;" : "=" reg(old) : "l"(address), reg(__kp::bits_as<Bits>(value)) : "memory"); \
    return __kp::bits_as<Type>(old);                                                                        \
  }
#ifdef __HIP__
__KP_SUM16(unsafeAtomicAdd, __KP_ONE16, unsigned short, __hadd, __kp::swap_if<__HIP_MEMORY_SCOPE_AGENT>)
__KP_SUM16(unsafeAtomicAdd, __KP_TWO16, unsigned, __hadd2, __kp::swap_if<__HIP_MEMORY_SCOPE_AGENT>)
#endif

#endif
