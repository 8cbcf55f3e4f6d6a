// The same awkward operands on every platform.
#include "float_bits.h"

using kernport::fp::cast;

struct Numbers {
  uint64_t round;

  KERNPORT_FP uint64_t random(uint64_t stream) const {
    uint64_t x = (round * 64 + stream + 1) * 0x9e3779b97f4a7c15;
    for (int i = 0; i < 3; i++) x = (x ^ x >> 31) * 0xd6e8feb86659fd93;
    return x ^ x >> 32;
  }

  // Rounding goes wrong at the ends of the range, on ties and under cancellation: favour those.
  __attribute__((noinline)) KERNPORT_FP uint64_t number(int i, int width, int fraction) const {
    const uint64_t r = random(i), top = (1ull << (width - 1 - fraction)) - 1, all = (1ull << fraction) - 1;
    const uint64_t edges[] = {0, 0, 1, top / 2, top / 2 - 1, top - 1, top, top};
    const uint64_t exponents[] = {r >> 8, top / 2 - 2 + (r >> 8) % 5, top / 2 - 30 + (r >> 8) % 97, edges[r >> 8 & 7]};
    const uint64_t digits = random(i + 8), cut = (r >> 24) % fraction;
    const uint64_t fractions[] = {digits, digits, digits << cut, digits << cut, 0, all, 1ull << cut, random(16)};
    return (r & 1) << (width - 1) | (exponents[round % 5 < 4 ? round % 5 : r >> 1 & 3] & top) << fraction | (fractions[r >> 3 & 7] & all);
  }

  KERNPORT_FP float f(int i) const { return cast<float>(uint32_t(number(i, 32, 23))); }
  KERNPORT_FP double d(int i) const { return cast<double>(number(i, 64, 52)); }

  __attribute__((noinline)) KERNPORT_FP uint64_t integer(int i, int width) const {
    const uint64_t r = random(i), x = (random(i + 8) >> (64 - width) >> r % width << (r >> 8) % width) + (r >> 16) % 3 - 1;
    return r >> 24 & 1 ? x : ~x;
  }
  KERNPORT_FP short i16(int i) const { return short(integer(i, 16)); }
  KERNPORT_FP unsigned short u16(int i) const { return (unsigned short)integer(i, 16); }
  KERNPORT_FP int i32(int i) const { return int(integer(i, 32)); }
  KERNPORT_FP unsigned u32(int i) const { return unsigned(integer(i, 32)); }
  KERNPORT_FP long long i64(int i) const { return (long long)integer(i, 64); }
  KERNPORT_FP unsigned long long u64(int i) const { return integer(i, 64); }
};
