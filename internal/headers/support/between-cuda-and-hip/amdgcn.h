// HIP's own integer intrinsics, and AMD's builtins, for CUDA.
#ifndef KERNPORT_AMDGCN_H
#define KERNPORT_AMDGCN_H

#include <stdint.h>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#define KERNPORT_AMDGCN __device__ inline
#else
#define KERNPORT_AMDGCN inline
#endif

namespace kernport {
namespace amdgcn {

// Offsets and widths are taken modulo the word's width.
template <class T> KERNPORT_AMDGCN T extract(T x, unsigned offset, unsigned width) {
  return x >> offset % (8 * sizeof(T)) & ((T(1) << width % (8 * sizeof(T))) - 1);
}
template <class T> KERNPORT_AMDGCN T insert(T into, T field, unsigned offset, unsigned width) {
  const T mask = extract(~T(0), 0, width) << offset % (8 * sizeof(T));
  return (into & ~mask) | (field << offset % (8 * sizeof(T)) & mask);
}

KERNPORT_AMDGCN unsigned alignbit(unsigned hi, unsigned lo, unsigned n) { return unsigned((uint64_t(hi) << 32 | lo) >> n % 32); }
KERNPORT_AMDGCN unsigned alignbyte(unsigned hi, unsigned lo, unsigned n) { return alignbit(hi, lo, 8 * n); }

KERNPORT_AMDGCN int byte(unsigned word, int i, bool is_signed) {
  return is_signed ? int(int8_t(word >> 8 * i)) : int(uint8_t(word >> 8 * i));
}
KERNPORT_AMDGCN int sudot4(bool a_signed, int a, bool b_signed, int b, int c, bool clamp) {
  int64_t sum = c;
  for (int i = 0; i < 4; i++) sum += byte(a, i, a_signed) * byte(b, i, b_signed);
  return clamp && sum != int(sum) ? (sum < 0 ? INT32_MIN : INT32_MAX) : int(sum);
}
KERNPORT_AMDGCN int sdot4(int a, int b, int c, bool clamp) { return sudot4(true, a, true, b, c, clamp); }
KERNPORT_AMDGCN unsigned udot4(unsigned a, unsigned b, unsigned c, bool clamp) {
  const unsigned sum = c + sudot4(false, a, false, b, 0, false);
  return clamp && sum < c ? UINT32_MAX : sum;
}

// Nontemporal is only a hint, and __ldcs takes neither shared memory nor every type.
template <class T> KERNPORT_AMDGCN T nontemporal_load(const T* p) { return *p; }
template <class Value, class T> KERNPORT_AMDGCN void nontemporal_store(Value value, T* p) { *p = value; }

}  // namespace amdgcn
}  // namespace kernport

#if !defined(__HIP__)

// As templates, these lose to a function of the same name in the program.
template <class = void> KERNPORT_AMDGCN unsigned __bitextract_u32(unsigned x, unsigned offset, unsigned width) {
  return kernport::amdgcn::extract(x, offset, width);
}
template <class = void> KERNPORT_AMDGCN uint64_t __bitextract_u64(uint64_t x, unsigned offset, unsigned width) {
  return kernport::amdgcn::extract(x, offset, width);
}
template <class = void> KERNPORT_AMDGCN unsigned __bitinsert_u32(unsigned into, unsigned field, unsigned offset, unsigned width) {
  return kernport::amdgcn::insert(into, field, offset, width);
}
template <class = void> KERNPORT_AMDGCN uint64_t __bitinsert_u64(uint64_t into, uint64_t field, unsigned offset, unsigned width) {
  return kernport::amdgcn::insert(into, field, offset, width);
}

#if defined(__CUDACC__)
template <class = void> __device__ inline unsigned __lastbit_u32_u64(uint64_t x) { return __ffsll(x) - 1; }
template <class = void> __device__ inline long long __clock64() { return clock64(); }
template <class = void> __device__ inline long long __clock() { return clock64(); }

template <class = void> __device__ inline unsigned __smid() {
  unsigned id;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

// Ticks of 10 ns, as on AMD's GPUs with a 100 MHz wall clock.
template <class = void> __device__ inline long long wall_clock64() {
  unsigned long long ns;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
  return ns / 10;
}
#endif

#endif

#undef KERNPORT_AMDGCN
#endif
