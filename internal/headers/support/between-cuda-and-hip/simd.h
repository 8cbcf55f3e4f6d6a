// CUDA's SIMD intrinsics: arithmetic on the bytes or halves of a 32-bit word.
#ifndef KERNPORT_SIMD_H
#define KERNPORT_SIMD_H

#include <stdint.h>

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#define KERNPORT_LANEWISE __host__ __device__ inline
#else
#define KERNPORT_LANEWISE inline
#endif

// As templates, the intrinsics lose to a function of the same name in HIP or in the program.
// A name in parentheses is safe from a macro of the program's.
#define KERNPORT_SIMD template <class = void> KERNPORT_LANEWISE

namespace kernport {
namespace lanes {

// An argument that converts worse than any number does. A program's own __vadd4(int, int) wins against it in every call.
struct word {
  template <class T> KERNPORT_LANEWISE word(T value) : bits(value) {}
  KERNPORT_LANEWISE operator unsigned() const { return bits; }
  unsigned bits;
};

template <class T> KERNPORT_LANEWISE T least(T a, T b) { return a < b ? a : b; }
template <class T> KERNPORT_LANEWISE T most(T a, T b) { return a > b ? a : b; }
KERNPORT_LANEWISE int magnitude(int a) { return a < 0 ? -a : a; }
template <class Lane> KERNPORT_LANEWISE int get(unsigned word, int i) { return Lane(word >> 8 * sizeof(Lane) * i); }
template <class Lane> KERNPORT_LANEWISE unsigned put(int value, int i) {
  return (value & ((1u << 8 * sizeof(Lane)) - 1)) << 8 * sizeof(Lane) * i;
}
template <class Lane> KERNPORT_LANEWISE int saturate(int value) {
  const int count = 1 << 8 * sizeof(Lane), low = Lane(count / 2) == count / 2 ? 0 : -count / 2;
  return least(most(value, low), low + count - 1);
}

// Adds the products of A's lanes in a and the first of B's lanes in b to sum.
template <class A, class B> KERNPORT_LANEWISE unsigned dot(unsigned a, unsigned b, unsigned sum) {
  for (int i = 0; i < int(4 / sizeof(A)); i++) sum += get<A>(a, i) * get<B>(b, i);
  return sum;
}
template <class V> KERNPORT_LANEWISE unsigned halves(V v) { return put<uint16_t>(v.x, 0) | put<uint16_t>(v.y, 1); }
template <class V> KERNPORT_LANEWISE unsigned bytes(V v) {
  return put<uint8_t>(v.x, 0) | put<uint8_t>(v.y, 1) | put<uint8_t>(v.z, 2) | put<uint8_t>(v.w, 3);
}

}  // namespace lanes

namespace simd {

// The body of an intrinsic whose lanes are an expression of a, b and c, the lanes of x, y and z.
#define KERNPORT_EACH(type, x, y, z, ...)                                          \
  {                                                                                \
    using namespace lanes;                                                         \
    typedef type Lane;                                                             \
    unsigned result = 0;                                                           \
    for (int i = 0; i < int(4 / sizeof(Lane)); i++) {                              \
      const int a = get<Lane>(x, i), b = get<Lane>(y, i), c = get<Lane>(z, i);     \
      (void)b, (void)c;                                                            \
      result |= put<Lane>(__VA_ARGS__, i);                                         \
    }                                                                              \
    return result;                                                                 \
  }
#define KERNPORT_UNARY(name, ...)                                                              \
  KERNPORT_SIMD unsigned (name##2)(lanes::word x) KERNPORT_EACH(int16_t, x, 0, 0, __VA_ARGS__) \
  KERNPORT_SIMD unsigned (name##4)(lanes::word x) KERNPORT_EACH(int8_t, x, 0, 0, __VA_ARGS__)
#define KERNPORT_BINARY(name, sign, ...)                                                                         \
  KERNPORT_SIMD unsigned (name##2)(lanes::word x, lanes::word y) KERNPORT_EACH(sign##16_t, x, y, 0, __VA_ARGS__) \
  KERNPORT_SIMD unsigned (name##4)(lanes::word x, lanes::word y) KERNPORT_EACH(sign##8_t, x, y, 0, __VA_ARGS__)
#define KERNPORT_EITHER_SIGN(name, ...) \
  KERNPORT_BINARY(name##s, int, __VA_ARGS__) KERNPORT_BINARY(name##u, uint, __VA_ARGS__)

KERNPORT_UNARY(__vabs, magnitude(a))
KERNPORT_UNARY(__vabsss, saturate<Lane>(magnitude(a)))
KERNPORT_UNARY(__vneg, -a)
KERNPORT_UNARY(__vnegss, saturate<Lane>(-a))
KERNPORT_BINARY(__vadd, uint, a + b)
KERNPORT_BINARY(__vaddss, int, saturate<Lane>(a + b))
KERNPORT_BINARY(__vaddus, uint, saturate<Lane>(a + b))
KERNPORT_BINARY(__vsub, uint, a - b)
KERNPORT_BINARY(__vsubss, int, saturate<Lane>(a - b))
KERNPORT_BINARY(__vsubus, uint, saturate<Lane>(a - b))
KERNPORT_BINARY(__vhaddu, uint, (a + b) >> 1)
KERNPORT_BINARY(__vcmpeq, uint, -(a == b))
KERNPORT_BINARY(__vcmpne, uint, -(a != b))
KERNPORT_BINARY(__vseteq, uint, a == b)
KERNPORT_BINARY(__vsetne, uint, a != b)
KERNPORT_EITHER_SIGN(__vavg, (a + b + (a + b >= 0)) >> 1)
KERNPORT_EITHER_SIGN(__vabsdiff, magnitude(a - b))
KERNPORT_EITHER_SIGN(__vmax, most(a, b))
KERNPORT_EITHER_SIGN(__vmin, least(a, b))
KERNPORT_EITHER_SIGN(__vcmpge, -(a >= b))
KERNPORT_EITHER_SIGN(__vcmpgt, -(a > b))
KERNPORT_EITHER_SIGN(__vcmple, -(a <= b))
KERNPORT_EITHER_SIGN(__vcmplt, -(a < b))
KERNPORT_EITHER_SIGN(__vsetge, a >= b)
KERNPORT_EITHER_SIGN(__vsetgt, a > b)
KERNPORT_EITHER_SIGN(__vsetle, a <= b)
KERNPORT_EITHER_SIGN(__vsetlt, a < b)

KERNPORT_SIMD unsigned (__vsads2)(lanes::word x, lanes::word y) { return lanes::dot<uint16_t, uint16_t>((__vabsdiffs2)(x, y), 0x10001, 0); }
KERNPORT_SIMD unsigned (__vsadu2)(lanes::word x, lanes::word y) { return lanes::dot<uint16_t, uint16_t>((__vabsdiffu2)(x, y), 0x10001, 0); }
KERNPORT_SIMD unsigned (__vsads4)(lanes::word x, lanes::word y) { return lanes::dot<uint8_t, uint8_t>((__vabsdiffs4)(x, y), 0x1010101, 0); }
KERNPORT_SIMD unsigned (__vsadu4)(lanes::word x, lanes::word y) { return lanes::dot<uint8_t, uint8_t>((__vabsdiffu4)(x, y), 0x1010101, 0); }

// The dynamic-programming family. Sums wrap, and relu clamps at zero.
#define KERNPORT_EXTREME_OF(name, pick, s, T, Half)                                                        \
  KERNPORT_SIMD T __vi##name##3_##s##32(T a, T b, T c) { return lanes::pick(lanes::pick(a, b), c); }       \
  KERNPORT_SIMD T __viadd##name##_##s##32(T a, T b, T c) { return lanes::pick(T(unsigned(a) + b), c); }    \
  KERNPORT_SIMD T __vib##name##_##s##32(T a, T b, bool* first) {                                           \
    *first = lanes::pick(a, b) == a;                                                                       \
    return lanes::pick(a, b);                                                                              \
  }                                                                                                        \
  KERNPORT_SIMD unsigned __vi##name##3_##s##16x2(unsigned x, unsigned y, unsigned z)                       \
      KERNPORT_EACH(Half, x, y, z, pick(pick(a, b), c))                                                    \
  KERNPORT_SIMD unsigned __viadd##name##_##s##16x2(unsigned x, unsigned y, unsigned z)                     \
      KERNPORT_EACH(Half, x, y, z, pick<int>(Lane(a + b), c))                                              \
  KERNPORT_SIMD unsigned __vib##name##_##s##16x2(unsigned x, unsigned y, bool* first_hi, bool* first_lo) { \
    const unsigned picked = __v##name##s##2(x, y);                                                         \
    *first_hi = (picked ^ x) >> 16 == 0;                                                                   \
    *first_lo = (picked ^ x) << 16 == 0;                                                                   \
    return picked;                                                                                         \
  }
#define KERNPORT_RELU(name)                                                                           \
  KERNPORT_SIMD int name##_s32_relu(int a, int b, int c) { return lanes::most(name##_s32(a, b, c), 0); } \
  KERNPORT_SIMD unsigned name##_s16x2_relu(unsigned x, unsigned y, unsigned z) { return __vmaxs2(name##_s16x2(x, y, z), 0); }
#define KERNPORT_EXTREME(name, pick)                                                                  \
  KERNPORT_EXTREME_OF(name, pick, s, int, int16_t)                                                    \
  KERNPORT_EXTREME_OF(name, pick, u, unsigned, uint16_t)                                              \
  KERNPORT_RELU(__vi##name##3)                                                                        \
  KERNPORT_RELU(__viadd##name)                                                                        \
  KERNPORT_SIMD int __vi##name##_s32_relu(int a, int b) { return lanes::most(lanes::pick(a, b), 0); } \
  KERNPORT_SIMD unsigned __vi##name##_s16x2_relu(unsigned x, unsigned y) { return __vmaxs2(__v##name##s2(x, y), 0); }

KERNPORT_EXTREME(max, most)
KERNPORT_EXTREME(min, least)

#if defined(__gfx906__) || defined(__gfx908__) || defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx1030__)
KERNPORT_SIMD int (__dp4a)(int a, int b, int c) { return __builtin_amdgcn_sdot4(a, b, c, false); }
KERNPORT_SIMD unsigned (__dp4a)(unsigned a, unsigned b, unsigned c) { return __builtin_amdgcn_udot4(a, b, c, false); }
#else
KERNPORT_SIMD int (__dp4a)(int a, int b, int c) { return lanes::dot<int8_t, int8_t>(a, b, c); }
KERNPORT_SIMD unsigned (__dp4a)(unsigned a, unsigned b, unsigned c) { return lanes::dot<uint8_t, uint8_t>(a, b, c); }
#endif
KERNPORT_SIMD int (__dp2a_lo)(int a, int b, int c) { return lanes::dot<int16_t, int8_t>(a, b, c); }
KERNPORT_SIMD int (__dp2a_hi)(int a, int b, int c) { return lanes::dot<int16_t, int8_t>(a, b >> 16, c); }
KERNPORT_SIMD unsigned (__dp2a_lo)(unsigned a, unsigned b, unsigned c) { return lanes::dot<uint16_t, uint8_t>(a, b, c); }
KERNPORT_SIMD unsigned (__dp2a_hi)(unsigned a, unsigned b, unsigned c) { return lanes::dot<uint16_t, uint8_t>(a, b >> 16, c); }

#if defined(__HIP__)
#define KERNPORT_VECTOR_DOT(name, A, pack)                                                                       \
  KERNPORT_SIMD int (name)(A a, char4 b, int c) { return (name)(int(lanes::pack(a)), int(lanes::bytes(b)), c); } \
  KERNPORT_SIMD unsigned (name)(u##A a, uchar4 b, unsigned c) { return (name)(lanes::pack(a), lanes::bytes(b), c); }
KERNPORT_VECTOR_DOT(__dp4a, char4, bytes)
KERNPORT_VECTOR_DOT(__dp2a_lo, short2, halves)
KERNPORT_VECTOR_DOT(__dp2a_hi, short2, halves)
#undef KERNPORT_VECTOR_DOT
#endif

}  // namespace simd
}  // namespace kernport

#if !defined(__CUDACC__)
using namespace kernport::simd;
#endif

#undef KERNPORT_EXTREME
#undef KERNPORT_RELU
#undef KERNPORT_EXTREME_OF
#undef KERNPORT_EITHER_SIGN
#undef KERNPORT_BINARY
#undef KERNPORT_UNARY
#undef KERNPORT_EACH
#undef KERNPORT_SIMD
#undef KERNPORT_LANEWISE
#endif
