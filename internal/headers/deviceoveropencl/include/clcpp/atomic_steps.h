// Atomic operations on any type of 1, 2, 4 or 8 bytes, through a generic pointer.
#ifndef KERNPORT_CLCPP_ATOMIC_STEPS_H
#define KERNPORT_CLCPP_ATOMIC_STEPS_H

#include "core.h"

namespace kernport::cl {

constexpr memory_scope block_scope = memory_scope_work_group, device_scope = memory_scope_device,
                       system_scope = memory_scope_all_svm_devices;

template <memory_scope Scope> KERNPORT_INLINE void fence() {
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, Scope);
}

// Orders what happens in its lifetime. OpenCL's own orders cover one address space, and CUDA's all.
template <memory_scope Scope> struct ordered {
  KERNPORT_INLINE explicit ordered(int order) : fenced(order != __ATOMIC_RELAXED) {
    if (fenced) fence<Scope>();
  }
  KERNPORT_INLINE ~ordered() {
    if (fenced) fence<Scope>();
  }
  bool fenced;
};

template <size_t Size> struct sized;
template <> struct sized<1> { typedef uchar bits; typedef uint word; typedef int signed_word; };
template <> struct sized<2> { typedef ushort bits; typedef uint word; typedef int signed_word; };
template <> struct sized<4> { typedef uint bits, word; typedef int signed_word; };
template <> struct sized<8> { typedef ulong bits, word; typedef long signed_word; };

#define KERNPORT_AS_ATOMIC(T) KERNPORT_INLINE volatile atomic_##T *as_atomic(T *at) { return (volatile atomic_##T *)at; }
KERNPORT_AS_ATOMIC(int)
KERNPORT_AS_ATOMIC(uint)
KERNPORT_AS_ATOMIC(long)
KERNPORT_AS_ATOMIC(ulong)
#undef KERNPORT_AS_ATOMIC

// Every operation is relaxed, and gives the value that was there before.
template <class T, memory_scope Scope> class relaxed {
  typedef typename sized<sizeof(T)>::bits Bits;
  typedef typename sized<sizeof(T)>::word Word;
  static constexpr bool narrow = sizeof(T) < sizeof(Word), native = __is_integral(T) && !narrow;

  // A narrow value is changed together with the rest of its word.
  KERNPORT_INLINE uint offset() const { return narrow ? uintptr_t(at_) % sizeof(Word) : 0; }
  template <class As = Word> KERNPORT_INLINE auto word() const { return as_atomic((__generic As *)((const volatile char *)at_ - offset())); }
  KERNPORT_INLINE Word read() const { return atomic_load_explicit(word(), memory_order_relaxed, Scope); }
  KERNPORT_INLINE Bits part(Word whole) const { return Bits(whole >> 8 * offset()); }
  KERNPORT_INLINE bool replace(__private Word &seen, T value) const {
    const Word next = seen ^ Word(Bits(part(seen) ^ bits_as<Bits>(value))) << 8 * offset();
    return atomic_compare_exchange_strong_explicit(word(), (Word *)&seen, next, memory_order_relaxed, memory_order_relaxed, Scope);
  }

  const volatile void *at_;

 public:
  KERNPORT_INLINE explicit relaxed(const volatile void *at) : at_(at) {}

  template <class Next> KERNPORT_INLINE T update(Next next) const {
    Word seen = read();
    while (!replace(seen, next(bits_as<T>(part(seen))))) {
    }
    return bits_as<T>(part(seen));
  }

  KERNPORT_INLINE T load() const { return bits_as<T>(part(read())); }

  KERNPORT_INLINE T exchange(T value) const {
    if constexpr (narrow) return update([value](T) { return value; });
    else return bits_as<T>(atomic_exchange_explicit(word(), bits_as<Word>(value), memory_order_relaxed, Scope));
  }

  // Bits are compared, so that a NaN equals itself.
  KERNPORT_INLINE T compare_and_swap(T expected, T value) const {
    Word seen = narrow ? read() : bits_as<Bits>(expected);
    while (part(seen) == bits_as<Bits>(expected) && !replace(seen, value)) {
    }
    return bits_as<T>(part(seen));
  }

#define KERNPORT_FETCH(name, As, next)                                                                               \
  KERNPORT_INLINE T fetch_##name(T value) const {                                                                    \
    if constexpr (native) return T(atomic_fetch_##name##_explicit(word<As>(), As(value), memory_order_relaxed, Scope)); \
    else return update([value](T old) { return T(next); });                                                          \
  }
  template <bool Signed, class = void> struct ordering { typedef Word type; };
  template <class Unused> struct ordering<true, Unused> { typedef typename sized<sizeof(T)>::signed_word type; };
  typedef typename ordering<__is_signed(T)>::type Compared;
  KERNPORT_FETCH(add, Word, old + value)
  KERNPORT_FETCH(sub, Word, old - value)
  KERNPORT_FETCH(and, Word, old & value)
  KERNPORT_FETCH(or, Word, old | value)
  KERNPORT_FETCH(xor, Word, old ^ value)
  KERNPORT_FETCH(min, Compared, value < old ? value : old)
  KERNPORT_FETCH(max, Compared, value > old ? value : old)
#undef KERNPORT_FETCH

  // An increment goes to 0 after the limit, and a decrement to the limit after 0.
  KERNPORT_INLINE T increment(T limit) const { return update([limit](T old) { return old >= limit ? 0 : old + 1; }); }
  KERNPORT_INLINE T decrement(T limit) const { return update([limit](T old) { return old == 0 || old > limit ? limit : old - 1; }); }
};

}  // namespace kernport::cl

#endif
