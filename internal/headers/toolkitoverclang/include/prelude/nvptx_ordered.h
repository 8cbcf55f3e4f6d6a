// Atomic accesses with a memory order and a scope, as PTX has them from sm_70. Scopes are the
// numbers of cuda::thread_scope, and orders are the compiler's.
#ifndef __KP_NVPTX_ORDERED_H
#define __KP_NVPTX_ORDERED_H

namespace __kp {
namespace ordered {

// Each runs `emit` with the text of one qualifier. Optimisation leaves one branch.
#define __KP_AT_SCOPE(emit, ...)                   \
  if (scope == 0) emit(".sys", __VA_ARGS__);       \
  else if (scope == 1) emit(".gpu", __VA_ARGS__);  \
  else emit(".cta", __VA_ARGS__)
#define __KP_IN_ORDER(emit, ...)                                                       \
  if (order == __ATOMIC_SEQ_CST) fence(order, scope);                                  \
  if (order == __ATOMIC_RELAXED) __KP_AT_SCOPE(emit, ".relaxed", __VA_ARGS__);         \
  else if (order == __ATOMIC_RELEASE) __KP_AT_SCOPE(emit, ".release", __VA_ARGS__);    \
  else if (order == __ATOMIC_ACQ_REL) __KP_AT_SCOPE(emit, ".acq_rel", __VA_ARGS__);    \
  else __KP_AT_SCOPE(emit, ".acquire", __VA_ARGS__)

#define __KP_FENCE(scope, order) asm volatile("fence" order scope ";" ::: "memory")
__KP_DEVICE void fence(int order, int scope) {
  if (order == __ATOMIC_RELAXED) return;
  if (order == __ATOMIC_SEQ_CST) __KP_AT_SCOPE(__KP_FENCE, ".sc");
  else __KP_AT_SCOPE(__KP_FENCE, ".acq_rel");
}

#define __KP_LD(scope, order, type, reg) asm volatile("ld" order scope type " %0, [%1];" : "=" reg(old) : "l"(address) : "memory")
#define __KP_ST(scope, order, type, reg) asm volatile("st" order scope type " [%0], %1;" ::"l"(address), reg(value) : "memory")
#define __KP_RMW(scope, order, op, type, reg) \
  asm volatile("atom" op order scope type " %0, [%1], %2;" : "=" reg(old) : "l"(address), reg(value) : "memory")
#define __KP_SWAP_IF(scope, order, type, reg) \
  asm volatile("atom.cas" order scope type " %0, [%1], %2, %3;" : "=" reg(old) : "l"(address), reg(expected), reg(value) : "memory")

#define __KP_ORDERED(name, Value, op, type, reg)                                \
  __KP_DEVICE Value name(Value* address, Value value, int order, int scope) {   \
    Value old;                                                                  \
    __KP_IN_ORDER(__KP_RMW, op, type, reg);                                     \
    return old;                                                                 \
  }
#define __KP_WORD(Word, Signed, bits, reg)                                                          \
  __KP_DEVICE Word load(const Word* address, int order, int scope) {                                \
    Word old;                                                                                       \
    if (order == __ATOMIC_SEQ_CST) fence(order, scope);                                             \
    if (order == __ATOMIC_RELAXED) __KP_AT_SCOPE(__KP_LD, ".relaxed", ".b" bits, reg);              \
    else __KP_AT_SCOPE(__KP_LD, ".acquire", ".b" bits, reg);                                        \
    return old;                                                                                     \
  }                                                                                                 \
  __KP_DEVICE void store(Word* address, Word value, int order, int scope) {                         \
    if (order == __ATOMIC_SEQ_CST) fence(order, scope);                                             \
    if (order == __ATOMIC_RELEASE) __KP_AT_SCOPE(__KP_ST, ".release", ".b" bits, reg);              \
    else __KP_AT_SCOPE(__KP_ST, ".relaxed", ".b" bits, reg);                                        \
  }                                                                                                 \
  __KP_DEVICE Word swap_if(Word* address, Word expected, Word value, int order, int scope) {        \
    Word old;                                                                                       \
    __KP_IN_ORDER(__KP_SWAP_IF, ".b" bits, reg);                                                    \
    return old;                                                                                     \
  }                                                                                                 \
  __KP_ORDERED(exchange, Word, ".exch", ".b" bits, reg)                                             \
  __KP_ORDERED(fetch_add, Word, ".add", ".u" bits, reg)                                             \
  __KP_ORDERED(fetch_and, Word, ".and", ".b" bits, reg)                                             \
  __KP_ORDERED(fetch_or, Word, ".or", ".b" bits, reg)                                               \
  __KP_ORDERED(fetch_xor, Word, ".xor", ".b" bits, reg)                                             \
  __KP_ORDERED(fetch_min, Word, ".min", ".u" bits, reg)                                             \
  __KP_ORDERED(fetch_max, Word, ".max", ".u" bits, reg)                                             \
  __KP_ORDERED(fetch_min, Signed, ".min", ".s" bits, reg)                                           \
  __KP_ORDERED(fetch_max, Signed, ".max", ".s" bits, reg)
__KP_WORD(unsigned, int, "32", "r")
__KP_WORD(unsigned long, long, "64", "l")
__KP_ORDERED(fetch_add, float, ".add", ".f32", "f")
__KP_ORDERED(fetch_add, double, ".add", ".f64", "d")

}  // namespace ordered
}  // namespace __kp

#endif
