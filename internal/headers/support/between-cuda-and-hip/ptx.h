// PTX's registers and integer instructions, for translated inline assembly.
#ifndef KERNPORT_PTX_H
#define KERNPORT_PTX_H

#include <stdint.h>
#include <string.h>
#include <type_traits>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#define KERNPORT_PTX __device__ inline
#else
#define KERNPORT_PTX inline
#endif

namespace kernport {
namespace ptx {

template <bool Condition, class T = int> using when = typename std::enable_if<Condition, T>::type;

// Reinterprets the low bytes of a value. Every GPU is little-endian.
template <class To, class From> KERNPORT_PTX To low_bytes(From from) {
  To to;
#if defined(__HIP__)
  __builtin_memcpy(&to, &from, sizeof to);
#else
  memcpy(&to, &from, sizeof to);
#endif
  return to;
}

// A value's bits, extended by its sign if it has one.
KERNPORT_PTX uint64_t bits(float x) { return low_bytes<uint32_t>(x); }
KERNPORT_PTX uint64_t bits(double x) { return low_bytes<uint64_t>(x); }
template <class T> KERNPORT_PTX uint64_t bits(T* x) { return reinterpret_cast<uintptr_t>(x); }
template <class T> KERNPORT_PTX uint64_t bits(T x) { return static_cast<uint64_t>(x); }

// A register read as T. It takes the bits of any scalar, and gives its bits to any scalar.
template <class T> struct reg {
  T value;

  KERNPORT_PTX reg() : value() {}
  template <class U> KERNPORT_PTX reg(reg<U> from) : value(low_bytes<T>(bits(from.value))) {}
  template <class U> KERNPORT_PTX reg(U from) : value(low_bytes<T>(bits(from))) {}
  template <class U, when<std::is_scalar<U>::value> = 0> KERNPORT_PTX operator U() const {
    return low_bytes<U>(bits(value));
  }
};

typedef reg<uint8_t> b8;
typedef reg<uint16_t> b16;
typedef reg<uint32_t> b32;
typedef reg<uint64_t> b64;

template <class T> struct traits {
  static constexpr uint32_t width = 8 * sizeof(T);
  static constexpr bool is_signed = std::is_signed<T>::value;
  static constexpr uint64_t ones = ~uint64_t(0) >> (64 - width);
  static constexpr T max = T(ones >> is_signed);
  static constexpr T min = T(~(ones >> is_signed));
  typedef typename std::conditional<
      sizeof(T) == 2, typename std::conditional<is_signed, int32_t, uint32_t>::type,
      typename std::conditional<is_signed, int64_t, uint64_t>::type>::type wide;
};
template <class T> using wide = reg<typename traits<T>::wide>;

template <class T> KERNPORT_PTX bool negative(T x) { return std::is_signed<T>::value && bits(x) >> 63; }
KERNPORT_PTX uint64_t low_mask(uint32_t n) { return n >= 64 ? ~uint64_t(0) : (uint64_t(1) << n) - 1; }

// Packing, lowest part first.
template <class T> KERNPORT_PTX reg<T> pack(b64 a, b64 b) {
  return (a.value & low_mask(4 * sizeof(T))) | b.value << 4 * sizeof(T);
}
template <class T> KERNPORT_PTX reg<T> pack(b64 a, b64 b, b64 c, b64 d) {
  typedef typename std::conditional<sizeof(T) == 8, uint32_t, uint16_t>::type half;
  return pack<T>(pack<half>(a, b), pack<half>(c, d));
}
template <class T, class... Parts> KERNPORT_PTX void unpack(reg<T> whole, Parts&&... parts) {
  const uint32_t width = 8 * sizeof(T) / sizeof...(Parts);
  uint32_t next = 0;
  const int in_order[] = {(parts = b64(bits(whole.value) >> width * next++ & low_mask(width)), 0)...};
  (void)in_order;
}

// Arithmetic is done on unsigned bits, because PTX wraps where C++ is undefined.
template <class T> KERNPORT_PTX reg<T> add(reg<T> a, reg<T> b) { return bits(a.value) + bits(b.value); }
template <class T> KERNPORT_PTX reg<T> sub(reg<T> a, reg<T> b) { return bits(a.value) - bits(b.value); }
template <class T> KERNPORT_PTX reg<T> neg(reg<T> a) { return 0 - bits(a.value); }
template <class T> KERNPORT_PTX reg<T> abs(reg<T> a) { return a.value < 0 ? neg(a) : a; }
template <class T> KERNPORT_PTX reg<T> minimum(reg<T> a, reg<T> b) { return a.value < b.value ? a : b; }
template <class T> KERNPORT_PTX reg<T> maximum(reg<T> a, reg<T> b) { return a.value > b.value ? a : b; }
template <class T> KERNPORT_PTX reg<T> mul_lo(reg<T> a, reg<T> b) { return bits(a.value) * bits(b.value); }
template <class T> KERNPORT_PTX wide<T> mul_wide(reg<T> a, reg<T> b) { return bits(a.value) * bits(b.value); }

template <class T> KERNPORT_PTX reg<T> mul_hi(reg<T> a, reg<T> b) {
  const uint64_t x = bits(a.value), y = bits(b.value), low = 0xffffffff;
  if (sizeof(T) < 8) return x * y >> traits<T>::width % 64;
  const uint64_t middle = (x >> 32) * (y & low) + ((x & low) * (y & low) >> 32);
  const uint64_t high = (x >> 32) * (y >> 32) + (middle >> 32) + (((x & low) * (y >> 32) + (middle & low)) >> 32);
  return high - (negative(a.value) ? y : 0) - (negative(b.value) ? x : 0);
}

template <class T> KERNPORT_PTX reg<T> mad_lo(reg<T> a, reg<T> b, reg<T> c) { return add(mul_lo(a, b), c); }
template <class T> KERNPORT_PTX reg<T> mad_hi(reg<T> a, reg<T> b, reg<T> c) { return add(mul_hi(a, b), c); }
template <class T> KERNPORT_PTX wide<T> mad_wide(reg<T> a, reg<T> b, wide<T> c) { return add(mul_wide(a, b), c); }
template <class T> KERNPORT_PTX reg<T> sad(reg<T> a, reg<T> b, reg<T> c) {
  return add(sub(maximum(a, b), minimum(a, b)), c);
}

// Chains of carries. The flag comes in, and goes out changed.
template <class T> KERNPORT_PTX reg<T> addc(reg<T> a, reg<T> b, bool& carry) {
  const uint64_t x = bits(a.value) & traits<T>::ones, sum = (x + bits(b.value) + carry) & traits<T>::ones;
  carry = carry ? sum <= x : sum < x;
  return sum;
}
template <class T> KERNPORT_PTX reg<T> subc(reg<T> a, reg<T> b, bool& borrow) {
  const uint64_t x = bits(a.value) & traits<T>::ones, y = bits(b.value) & traits<T>::ones, rest = x - y - borrow;
  borrow = borrow ? x <= y : x < y;
  return rest;
}

template <class To, class From> KERNPORT_PTX reg<To> cvt(reg<From> a) { return static_cast<To>(a.value); }
template <class To, class From> KERNPORT_PTX reg<To> cvt_sat(reg<From> a) {
  if (negative(a.value)) return int64_t(a.value) < int64_t(traits<To>::min) ? To(traits<To>::min) : To(a.value);
  return bits(a.value) > uint64_t(traits<To>::max) ? To(traits<To>::max) : To(a.value);
}
KERNPORT_PTX b32 add_sat(reg<int32_t> a, reg<int32_t> b) { return cvt_sat<int32_t, int64_t>(int64_t(a.value) + b.value); }
KERNPORT_PTX b32 sub_sat(reg<int32_t> a, reg<int32_t> b) { return cvt_sat<int32_t, int64_t>(int64_t(a.value) - b.value); }

// Comparison and selection, of floats too.
template <class T> KERNPORT_PTX bool eq(reg<T> a, reg<T> b) { return a.value == b.value; }
template <class T> KERNPORT_PTX bool ne(reg<T> a, reg<T> b) { return a.value < b.value || a.value > b.value; }
template <class T> KERNPORT_PTX bool lt(reg<T> a, reg<T> b) { return a.value < b.value; }
template <class T> KERNPORT_PTX bool le(reg<T> a, reg<T> b) { return a.value <= b.value; }
template <class T> KERNPORT_PTX bool gt(reg<T> a, reg<T> b) { return a.value > b.value; }
template <class T> KERNPORT_PTX bool ge(reg<T> a, reg<T> b) { return a.value >= b.value; }
template <class T> KERNPORT_PTX bool ordered(reg<T> a, reg<T> b) { return le(a, b) || gt(a, b); }
template <class T> KERNPORT_PTX reg<T> selp(reg<T> a, reg<T> b, bool first) { return first ? a : b; }

// Logic. A shift by the width or more shifts everything out.
template <class T> KERNPORT_PTX reg<T> bit_and(reg<T> a, reg<T> b) { return a.value & b.value; }
template <class T> KERNPORT_PTX reg<T> bit_or(reg<T> a, reg<T> b) { return a.value | b.value; }
template <class T> KERNPORT_PTX reg<T> bit_xor(reg<T> a, reg<T> b) { return a.value ^ b.value; }
template <class T> KERNPORT_PTX reg<T> bit_not(reg<T> a) { return ~a.value; }
template <class T> KERNPORT_PTX reg<T> shl(reg<T> a, b32 n) {
  return n.value < traits<T>::width ? bits(a.value) << n.value : 0;
}
template <class T> KERNPORT_PTX reg<T> shr(reg<T> a, b32 n) {
  return n.value < traits<T>::width ? T(a.value >> n.value) : T(negative(a.value) ? -1 : 0);
}

KERNPORT_PTX uint32_t wrap(b32 n) { return n.value & 31; }
KERNPORT_PTX uint32_t clamp(b32 n) { return n.value < 32 ? n.value : 32; }
KERNPORT_PTX b32 shf_l(b32 lo, b32 hi, uint32_t n) { return pack<uint64_t>(lo, hi).value << n >> 32; }
KERNPORT_PTX b32 shf_r(b32 lo, b32 hi, uint32_t n) { return pack<uint64_t>(lo, hi).value >> n; }

KERNPORT_PTX uint32_t choose(uint32_t mask, uint32_t set, uint32_t clear) { return clear ^ (mask & (set ^ clear)); }
KERNPORT_PTX uint32_t lop1(uint32_t c, uint32_t table) { return choose(c, 0 - (table >> 1 & 1), 0 - (table & 1)); }
KERNPORT_PTX uint32_t lop2(uint32_t b, uint32_t c, uint32_t table) { return choose(b, lop1(c, table >> 2), lop1(c, table)); }
KERNPORT_PTX b32 lop3(b32 a, b32 b, b32 c, b32 table) {
  return choose(a.value, lop2(b.value, c.value, table.value >> 4), lop2(b.value, c.value, table.value));
}

// Bit fields.
template <class T> KERNPORT_PTX b32 popc(reg<T> a) {
#if defined(__CUDACC__)
  return __popcll(a.value);
#else
  return __builtin_popcountll(a.value);
#endif
}

template <class T> KERNPORT_PTX b32 clz(reg<T> a) {
#if defined(__CUDACC__)
  return __clzll(a.value) - (64 - traits<T>::width);
#else
  return (a.value ? __builtin_clzll(a.value) : 64) - (64 - traits<T>::width);
#endif
}

template <class T> KERNPORT_PTX reg<T> brev(reg<T> a) {
#if defined(__HIP__) || defined(__CUDACC__)
  return sizeof(T) == 4 ? __brev(uint32_t(a.value)) : __brevll(a.value);
#else
  T reversed = 0;
  for (uint32_t i = 0; i < traits<T>::width; i++) reversed = reversed << 1 | (a.value >> i & 1);
  return reversed;
#endif
}

template <class T> KERNPORT_PTX b32 bfind(reg<T> a) {
  return 63 - clz<uint64_t>(negative(a.value) ? ~a.value : a.value).value;
}
template <class T> KERNPORT_PTX b32 bfind_shiftamt(reg<T> a) {
  const uint32_t position = bfind(a).value;
  return position == ~0u ? position : traits<T>::width - 1 - position;
}

// The 32-bit forms read only the low byte of a position or length.
template <class T> KERNPORT_PTX uint32_t field_size(b32 n) { return sizeof(T) == 4 ? n.value & 0xff : n.value; }

template <class T> KERNPORT_PTX reg<T> bfe(reg<T> a, b32 position, b32 length) {
  const uint32_t n = field_size<T>(length);
  if (n == 0) return 0;
  const uint32_t unused = n < traits<T>::width ? traits<T>::width - n : 0;
  return shr(shl(shr(a, field_size<T>(position)), unused), unused);
}

template <class T> KERNPORT_PTX reg<T> bfi(reg<T> field, reg<T> into, b32 position, b32 length) {
  const T mask = shl<T>(low_mask(field_size<T>(length)), field_size<T>(position)).value;
  return (into.value & ~mask) | (shl(field, field_size<T>(position)).value & mask);
}

// Each nibble of the selector picks a byte of b:a, or with its top bit that byte's sign.
KERNPORT_PTX b32 prmt(b32 a, b32 b, b32 selector) {
  uint32_t result = 0;
  for (int i = 0; i < 4; i++) {
    const uint32_t nibble = selector.value >> 4 * i, byte = pack<uint64_t>(a, b).value >> 8 * (nibble & 7) & 0xff;
    result |= (nibble & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

// A mode is four selectors, of which the operand's low two bits pick one.
#define KERNPORT_PRMT(mode, selectors) \
  KERNPORT_PTX b32 prmt_##mode(b32 a, b32 b, b32 c) { return prmt(a, b, selectors >> 16 * (c.value & 3)); }
KERNPORT_PRMT(f4e, 0x6543543243213210u)
KERNPORT_PRMT(b4e, 0x0123701267015670u)
KERNPORT_PRMT(rc8, 0x3333222211110000u)
KERNPORT_PRMT(ecl, 0x3333322232113210u)
KERNPORT_PRMT(ecr, 0x3210221011100000u)
KERNPORT_PRMT(rc16, 0x3232101032321010u)
#undef KERNPORT_PRMT

// Part i of a word of Width-bit parts, which are signed if T is.
template <class T, int Width> KERNPORT_PTX int32_t part(b32 a, int i) { return bfe<T>(a, Width * i, Width).value; }

template <class A, class B> KERNPORT_PTX b32 dp4a(b32 a, b32 b, b32 c) {
  for (int i = 0; i < 4; i++) c.value += part<A, 8>(a, i) * part<B, 8>(b, i);
  return c;
}
template <class A, class B> KERNPORT_PTX b32 dp2a_lo(b32 a, b32 b, b32 c) {
  for (int i = 0; i < 2; i++) c.value += part<A, 16>(a, i) * part<B, 8>(b, i);
  return c;
}
template <class A, class B> KERNPORT_PTX b32 dp2a_hi(b32 a, b32 b, b32 c) { return dp2a_lo<A, B>(a, b.value >> 16, c); }

template <class T> KERNPORT_PTX b32 vabsdiff4(b32 a, b32 b) {
  uint32_t result = 0;
  for (int i = 0; i < 4; i++) result |= sad<int32_t>(part<T, 8>(a, i), part<T, 8>(b, i), 0).value << 8 * i;
  return result;
}
template <class T> KERNPORT_PTX b32 vabsdiff4_add(b32 a, b32 b, b32 c) { return dp4a<uint32_t, uint32_t>(vabsdiff4<T>(a, b), 0x01010101, c); }

#if defined(__HIP__) || defined(__CUDACC__)
// HIP 5.2 declares wall_clock64 only while it compiles for the device.
template <class = void> KERNPORT_PTX uint64_t globaltimer() {
  uint64_t nanoseconds = 0;
#if defined(__CUDACC__)
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
#elif defined(__HIP_DEVICE_COMPILE__)
  nanoseconds = wall_clock64() * 10;
#endif
  return nanoseconds;
}
#endif

}  // namespace ptx
}  // namespace kernport

#endif
