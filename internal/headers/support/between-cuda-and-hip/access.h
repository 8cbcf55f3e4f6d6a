// Loads and stores that say how far they must be seen, as CUDA's cache operators do.
#ifndef KERNPORT_ACCESS_H
#define KERNPORT_ACCESS_H

#include <stddef.h>
#include <stdint.h>
#include <type_traits>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#define KERNPORT_ACCESS __device__ inline
#else
#include <string.h>
#define KERNPORT_ACCESS inline
#endif

namespace kernport {

enum class access {
  plain,
  streaming,  // likely used once
  uncached,   // volatile
  block,      // relaxed atomic, at this scope
  device,
  system
};

namespace accesses {

// A word may alias anything, since callers move every type through it.
template <size_t Size> struct word;
#if defined(__GNUC__) && !defined(__CUDACC__)
#define KERNPORT_WORD(size, ...) \
  template <> struct word<size> { typedef __VA_ARGS__ __attribute__((may_alias)) type; }
KERNPORT_WORD(16, uint32_t __attribute__((vector_size(16))));
constexpr size_t widest = 16;
#else
#define KERNPORT_WORD(size, ...) template <> struct word<size> { typedef __VA_ARGS__ type; }
constexpr size_t widest = 8;
#endif
KERNPORT_WORD(1, uint8_t);
KERNPORT_WORD(2, uint16_t);
KERNPORT_WORD(4, uint32_t);
KERNPORT_WORD(8, uint64_t);
#undef KERNPORT_WORD

// HIP's own memcpy moves single bytes.
template <size_t Size> KERNPORT_ACCESS void copy(void* to, const void* from) {
#if defined(__HIP__)
  __builtin_memcpy(to, from, Size);
#else
  memcpy(to, from, Size);
#endif
}

// Volatile serves where nothing cheaper does, and for words too wide to be atomic.
template <access How, size_t Size, bool Atomic = (How >= access::block && Size <= 8)> struct mover {
  typedef typename word<Size>::type type;
  static KERNPORT_ACCESS void load(void* to, const void* from) {
    type value = *static_cast<const volatile type*>(from);
    copy<Size>(to, &value);
  }
  static KERNPORT_ACCESS void store(void* to, const void* from) {
    type value;
    copy<Size>(&value, from);
    *static_cast<volatile type*>(to) = value;
  }
};

#if defined(__HIP_DEVICE_COMPILE__) && defined(__HIP__)
#define KERNPORT_MOVER(read, write)                                 \
  typedef typename word<Size>::type type;                           \
  static KERNPORT_ACCESS void load(void* to, const void* from) {    \
    const type* p = static_cast<const type*>(from);                 \
    type value = read;                                              \
    copy<Size>(to, &value);                                         \
  }                                                                 \
  static KERNPORT_ACCESS void store(void* to, const void* from) {   \
    type* p = static_cast<type*>(to);                               \
    type value;                                                     \
    copy<Size>(&value, from);                                       \
    write;                                                          \
  }

template <size_t Size> struct mover<access::plain, Size, false> { KERNPORT_MOVER(*p, *p = value) };

template <size_t Size> struct mover<access::streaming, Size, false> {
  KERNPORT_MOVER(__builtin_nontemporal_load(p), __builtin_nontemporal_store(value, p))
};

template <access How, size_t Size> struct mover<How, Size, true> {
  static constexpr int scope = How == access::block    ? __HIP_MEMORY_SCOPE_WORKGROUP
                               : How == access::device ? __HIP_MEMORY_SCOPE_AGENT
                                                       : __HIP_MEMORY_SCOPE_SYSTEM;
  KERNPORT_MOVER(__hip_atomic_load(p, __ATOMIC_RELAXED, scope),
                 __hip_atomic_store(p, value, __ATOMIC_RELAXED, scope))
};
#undef KERNPORT_MOVER
#endif

// The widest word that T's alignment allows.
template <class T> struct step {
  static constexpr size_t size = alignof(T) < widest ? alignof(T) : widest;
};

}  // namespace accesses

template <access How, class T> KERNPORT_ACCESS typename std::remove_cv<T>::type load(const T* from) {
  constexpr size_t step = accesses::step<T>::size;
  typename std::remove_cv<T>::type value;
  for (size_t i = 0; i < sizeof(T); i += step)
    accesses::mover<How, step>::load(reinterpret_cast<char*>(&value) + i, reinterpret_cast<const char*>(from) + i);
  return value;
}

template <access How, class T> KERNPORT_ACCESS void store(T* to, const typename std::remove_cv<T>::type& value) {
  constexpr size_t step = accesses::step<T>::size;
  for (size_t i = 0; i < sizeof(T); i += step)
    accesses::mover<How, step>::store(reinterpret_cast<char*>(to) + i, reinterpret_cast<const char*>(&value) + i);
}

}  // namespace kernport

#undef KERNPORT_ACCESS
#endif
