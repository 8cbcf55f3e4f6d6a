// Checks the headers' rounding against the processor's own rounding modes.
#include <fenv.h>
#include <stdio.h>

#include "conversions.h"
#include "directed_rounding.h"
#include "float16.h"
#include "operands.h"

using namespace kernport;

int failures;

template <class T> void expect(T got, T want, const char *call, uint64_t round) {
  if (memcmp(&got, &want, sizeof got) && !(got != got && want != want) && failures++ < 20)
    printf("%s in round %d: got %La, want %La\n", call, int(round), (long double)got, (long double)want);
}

#define EXPECT(call, want) expect<decltype(call)>(call, want, #call, in.round)
#define IN_MODE(mode, call, ...)                         \
  {                                                      \
    fesetround(mode);                                    \
    const volatile decltype(call) want = __VA_ARGS__;    \
    fesetround(FE_TONEAREST);                            \
    EXPECT(call, want);                                  \
  }
#define DIRECTED(name, arguments, ...)                     \
  IN_MODE(FE_TOWARDZERO, name##_rz arguments, __VA_ARGS__) \
  IN_MODE(FE_UPWARD, name##_ru arguments, __VA_ARGS__)     \
  IN_MODE(FE_DOWNWARD, name##_rd arguments, __VA_ARGS__)
#define EVERY(name, arguments, ...) DIRECTED(name, arguments, __VA_ARGS__) IN_MODE(FE_TONEAREST, name##_rn arguments, __VA_ARGS__)

template <class I> I saturated(long double x, long double least, long double most) {
  x = rintl(x);
  return I(x < least ? least : x > most ? most : x);
}
#define TO_INTEGERS(T, x)                                                         \
  if (x == x) {                                                                   \
    EVERY(T##2int, (x), saturated<int>(x, INT32_MIN, INT32_MAX))                  \
    EVERY(T##2uint, (x), saturated<unsigned>(x, 0, UINT32_MAX))                   \
    EVERY(T##2ll, (x), saturated<long long>(x, INT64_MIN, INT64_MAX))             \
    EVERY(T##2ull, (x), saturated<unsigned long long>(x, 0, UINT64_MAX))          \
  }

// The upper half of a float is a bfloat16.
struct Upper {
  uint16_t bits;
};
template <> struct fp::format<Upper> {
  static constexpr int fraction = 7;
  static float widen(Upper x) { return cast<float>(uint32_t(x.bits) << 16); }
};

// A fused multiply-add whose last bit says whether anything was lost.
double odd_fma(volatile double a, double b, double c) {
  fesetround(FE_TOWARDZERO);
  feclearexcept(FE_INEXACT);
  const volatile double result = fma(a, b, c);
  const bool lost = fetestexcept(FE_INEXACT);
  fesetround(FE_TONEAREST);
  return cast<double>(fp::bits(double(result)) | lost);
}

void check(const Numbers &in) {
  // In every other round the third operand nearly cancels the product.
  const volatile float a = in.f(0), b = in.f(1), c = in.round % 2 ? in.f(2) : -a * b;
  const volatile double x = in.d(0), y = in.d(1), z = in.round % 2 ? in.d(2) : -x * y;
  EVERY(fadd, (a, b), a + b)
  EVERY(fsub, (a, b), a - b)
  EVERY(fmul, (a, b), a * b)
  EVERY(fdiv, (a, b), a / b)
  EVERY(frcp, (a), 1 / a)
  EVERY(fsqrt, (a), sqrtf(a))
  EXPECT(frsqrt_rn(a), 1 / sqrtl(a));
  DIRECTED(fmaf, (a, b, c), ::fmaf(a, b, c))
  EVERY(dadd, (x, y), x + y)
  EVERY(dsub, (x, y), x - y)
  EVERY(dmul, (x, y), x * y)
  DIRECTED(ddiv, (x, y), x / y)
  DIRECTED(drcp, (x), 1 / x)
  DIRECTED(dsqrt, (x), sqrt(x))
  DIRECTED(fma, (x, y, z), ::fma(x, y, z))

  const volatile int i = in.i32(0);
  const volatile unsigned u = in.u32(0);
  const volatile long long ll = in.i64(0);
  const volatile unsigned long long ull = in.u64(0);
  DIRECTED(double2float, (x), float(x))
  DIRECTED(int2float, (i), float(i))
  DIRECTED(uint2float, (u), float(u))
  DIRECTED(ll2float, (ll), float(ll))
  DIRECTED(ull2float, (ull), float(ull))
  DIRECTED(ll2double, (ll), double(ll))
  DIRECTED(ull2double, (ull), double(ull))
  TO_INTEGERS(float, a)
  TO_INTEGERS(double, x)

  // Two roundings in one direction are one, and in any direction a tie must stay a tie.
  EXPECT(fp::round16(fp::sticky(ll), 7, fp::ru), fp::round16(ll2double_ru(ll), 7, fp::ru));
  EXPECT(fp::round16(fp::sticky(ull), 7, fp::rd), fp::round16(ull2double_rd(ull), 7, fp::rd));
  const Upper p = {uint16_t(in.number(0, 16, 7))}, q = {uint16_t(in.number(1, 16, 7))}, r = {uint16_t(in.number(2, 16, 7))};
  EXPECT(fp::fused16(p, q, r).bits, fp::round16(odd_fma(fp::widen(p), fp::widen(q), fp::widen(r)), 7, fp::rn));
}

int main() {
  for (uint64_t round = 0; round < ROUNDS; round++) check({round});
  const Numbers in = {};
  EXPECT(float2int_rn(NAN), 0);
  EXPECT(float2ll_rz(NAN), INT64_MIN);
  EXPECT(double2int_rd(NAN), INT32_MIN);
  EXPECT(saturatef(NAN), 0);
  return failures != 0;
}
