// Checks on the host the arithmetic that the headers write out themselves. The processor's own
// rounding modes and half-precision type are the reference.
#include <hip/hip_bf16.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp16.h>

#include <cfenv>
#include <random>

static int failures;
#define CHECK(...) \
  if (!(__VA_ARGS__) && failures++ < 20) printf("line %d: %s\n", __LINE__, #__VA_ARGS__)

using __kp::bits_as;

template <class To, class From> static To by_processor(From x, __kp::direction d) {
  const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  volatile From from = x;
  fesetround(modes[d]);
  volatile To to = To(from);
  fesetround(FE_TONEAREST);
  return to;
}

static bool same(unsigned short got, _Float16 want) { return want != want ? (got & 0x7fff) > 0x7c00 : got == bits_as<unsigned short>(want); }

static void conversions(unsigned long long random) {
  const long long whole = (long long)random >> random % 64;
  const double real = ldexp(double(whole), int(random >> 8 & 127) - 100), huge = bits_as<double>(random);
  for (const __kp::direction d : {__kp::rn, __kp::rz, __kp::ru, __kp::rd}) {
    CHECK(__kp::to_real<float>(whole, d) == by_processor<float>(whole, d));
    CHECK(__kp::to_real<double>(whole, d) == by_processor<double>(whole, d));
    CHECK(__kp::to_real<float>(unsigned(whole), d) == by_processor<float>(unsigned(whole), d));
    CHECK(huge != huge || __kp::to_real<float>(huge, d) == by_processor<float>(huge, d));
    CHECK(same(__kp::round16<__kp::binary16>(real, d), by_processor<_Float16>(real, d)));
    CHECK(same(__kp::round16<__kp::binary16>(huge, d), by_processor<_Float16>(huge, d)));
  }
}

static void arithmetic(unsigned short x, unsigned short y, unsigned short z) {
  const __half a = __ushort_as_half(x), b = __ushort_as_half(y), c = __ushort_as_half(z);
  const __float128 p = bits_as<_Float16>(x), q = bits_as<_Float16>(y), r = bits_as<_Float16>(z);
  CHECK(same(x, _Float16(float(a))) && same(__half_as_ushort(float(a)), _Float16(p)));
  CHECK(same(__half_as_ushort(a + b), _Float16(p + q)));
  CHECK(same(__half_as_ushort(a / b), _Float16(p / q)));
  CHECK(same(__half_as_ushort(__hfma(a, b, c)), _Float16(p * q + r)));
}

int main() {
  std::mt19937_64 random;
  for (unsigned x = 0; x < 0x10000; x++) conversions(random()), arithmetic(x, random(), random());

  CHECK(__kp::to_integer<int>(3e9f, __kp::rz) == INT32_MAX && __kp::to_integer<unsigned>(-1.0, __kp::rd) == 0);
  CHECK(__kp::to_integer<int>(NAN, __kp::rn) == 0 && __half2int_rn(2.5) == 2 && __half2int_ru(2.5) == 3);
  const __half zero = 0.0f, one = 1.0f, nan = NAN;
  CHECK(__half_as_ushort(__hmin(zero, -zero)) == 0x8000 && __hmax(nan, one) == one && !__hne(nan, one));
  CHECK(float(__hip_bfloat16(257)) == 256 && float(__float2bfloat16_ru(257)) == 258);
  // The product is a tie, which an addend too small for a double decides.
  CHECK(float(__hfma(__hip_bfloat16(7), __hip_bfloat16(37), __hip_bfloat16(-1e-30f))) == 258);

  int3 v = 10 - int3(1, 2, 3) * 2;
  v %= int3(5, 4, 3);
  CHECK(v++ == int3(3, 2, 1) && v != int3(4, 3, 3) && -float2(1) == -1 && (uchar1(200) + 100).x == 44);
  CHECK(hipCdiv(hipCmul({1, 2}, {3, 4}), {3, 4}) == double2(1, 2) && hipCabsf({3, 4}) == 5);
  return failures != 0;
}
