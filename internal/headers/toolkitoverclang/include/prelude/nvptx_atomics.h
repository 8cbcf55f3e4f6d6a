// CUDA's atomic functions, which are relaxed, at device, block and system scope.
#ifndef __KP_NVPTX_ATOMICS_H
#define __KP_NVPTX_ATOMICS_H

// Block and system scope are written in PTX: LLVM 19 compares unsigned values as signed there.
#define __KP_ATOM(name, scope, op, Value, reg)                                                                     \
  static __KP_DEVICE Value name(Value* address, Value value) {                                                     \
    Value old;                                                                                                     \
    asm volatile("atom" scope op " %0, [%1], %2;" : "=" reg(old) : "l"(address), reg(value) : "memory");           \
    return old;                                                                                                    \
  }
#define __KP_ATOM_CAS(name, scope, op, Value, reg)                                                                 \
  static __KP_DEVICE Value name(Value* address, Value expected, Value value) {                                     \
    Value old;                                                                                                     \
    asm volatile("atom" scope op " %0, [%1], %2, %3;" : "=" reg(old) : "l"(address), reg(expected), reg(value) : "memory"); \
    return old;                                                                                                    \
  }

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
#define __KP_SCOPES(define, name, ...) define(name##_block, ".cta", __VA_ARGS__) define(name##_system, ".sys", __VA_ARGS__)
#else
#define __KP_SCOPES(define, name, ...)
#endif

// At device scope a built-in lets the optimiser find the address space.
#define __KP_ATOMIC(name, op, Value, reg, builtin, Operand)                                          \
  static __KP_DEVICE Value name(Value* address, Value value) {                                       \
    return __builtin_bit_cast(Value, __nvvm_atom_##builtin((Operand*)address, __builtin_bit_cast(Operand, value))); \
  }                                                                                                  \
  __KP_SCOPES(__KP_ATOM, name, op, Value, reg)
#define __KP_BITWISE(name, op, builtin)                                                \
  __KP_ATOMIC(name, op ".b32", int, "r", builtin##_i, int)                         \
  __KP_ATOMIC(name, op ".b32", unsigned, "r", builtin##_i, int)                    \
  __KP_ATOMIC(name, op ".b64", long long, "l", builtin##_ll, long long)            \
  __KP_ATOMIC(name, op ".b64", unsigned long long, "l", builtin##_ll, long long)
#define __KP_EXTREME(name, op)                                                         \
  __KP_ATOMIC(name, "." #op ".s32", int, "r", op##_gen_i, int)                         \
  __KP_ATOMIC(name, "." #op ".u32", unsigned, "r", op##_gen_ui, unsigned)              \
  __KP_ATOMIC(name, "." #op ".s64", long long, "l", op##_gen_ll, long long)            \
  __KP_ATOMIC(name, "." #op ".u64", unsigned long long, "l", op##_gen_ull, unsigned long long)

__KP_ATOMIC(atomicAdd, ".add.s32", int, "r", add_gen_i, int)
__KP_ATOMIC(atomicAdd, ".add.u32", unsigned, "r", add_gen_i, int)
__KP_ATOMIC(atomicAdd, ".add.u64", unsigned long long, "l", add_gen_ll, long long)
__KP_ATOMIC(atomicAdd, ".add.f32", float, "f", add_gen_f, float)
// For older devices, programs define this one themselves.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__KP_ATOMIC(atomicAdd, ".add.f64", double, "d", add_gen_d, double)
#endif
__KP_ATOMIC(atomicExch, ".exch.b32", int, "r", xchg_gen_i, int)
__KP_ATOMIC(atomicExch, ".exch.b32", unsigned, "r", xchg_gen_i, int)
__KP_ATOMIC(atomicExch, ".exch.b32", float, "f", xchg_gen_i, int)
__KP_ATOMIC(atomicExch, ".exch.b64", unsigned long long, "l", xchg_gen_ll, long long)
__KP_ATOMIC(atomicInc, ".inc.u32", unsigned, "r", inc_gen_ui, unsigned)
__KP_ATOMIC(atomicDec, ".dec.u32", unsigned, "r", dec_gen_ui, unsigned)
__KP_BITWISE(atomicAnd, ".and", and_gen)
__KP_BITWISE(atomicOr, ".or", or_gen)
__KP_BITWISE(atomicXor, ".xor", xor_gen)
__KP_EXTREME(atomicMin, min)
__KP_EXTREME(atomicMax, max)

#define __KP_SUB(name, scope, Value)                                                             \
  static __KP_DEVICE Value atomicSub##name(Value* address, Value value) { return atomicAdd##name(address, Value(0u - value)); }
__KP_SUB(, , int)
__KP_SUB(, , unsigned)
__KP_SCOPES(__KP_SUB, , int)
__KP_SCOPES(__KP_SUB, , unsigned)

#define __KP_CAS(op, Value, reg, builtin, Operand)                                               \
  static __KP_DEVICE Value atomicCAS(Value* address, Value expected, Value value) {              \
    return __nvvm_atom_##builtin((Operand*)address, expected, value);                            \
  }                                                                                              \
  __KP_SCOPES(__KP_ATOM_CAS, atomicCAS, op, Value, reg)
__KP_CAS(".cas.b32", int, "r", cas_gen_i, int)
__KP_CAS(".cas.b32", unsigned, "r", cas_gen_i, int)
__KP_CAS(".cas.b64", unsigned long long, "l", cas_gen_ll, long long)
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
__KP_ATOM_CAS(atomicCAS, "", ".cas.b16", unsigned short, "h")
#endif

#endif
