// Prints the result of each host operation on 16-bit floats, complex numbers and vectors, for edge values.
// Its translation must print the same over ROCm's headers. A line is an operation's place, the operands' bits, and the result's.
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include <functional>

template <class To, class From> To with_bits(From from) {
  To to;
  memcpy((void *)&to, &from, sizeof to);
  return to;
}

// One NaN is as good as another.
void print16(unsigned x, unsigned infinity) { printf(" %x", (x & 0x7fff) > infinity ? 0x7fff : x & 0xffff); }
template <class Integer> void print(Integer x) { printf(" %lld", (long long)x); }
void print(double x) { printf(" %a", x != x ? NAN : x); }
void print(float x) { print(double(x)); }
void print(float2 x) { print(x.x), print(x.y); }
void print(double2 x) { print(x.x), print(x.y); }
void print(int4 x) { print(x.x), print(x.y), print(x.z), print(x.w); }
void print(__half x) { print16(with_bits<unsigned short>(x), 0x7c00); }
void print(__nv_bfloat16 x) { print16(with_bits<unsigned short>(x), 0x7f80); }
void print(__half2 x) { print(__low2half(x)), print(__high2half(x)); }
void print(__nv_bfloat162 x) { print(x.x), print(x.y); }

template <class A, class B, class Result> void show(int line, int number, A a, B b, Result result) {
  printf("line %d, operation %d:", line, number), print(a), print(b), printf(" ->"), print(result), puts("");
}
#define SHOW(...) show(__LINE__, __COUNTER__ - first, a, b, __VA_ARGS__)
#define AT_MOST(x, y) ((x) <= (y))

// Headers may have used the counter, and a translation has more lines above.
const int first = __COUNTER__;
#line 41

template <class T> void operators(T a, T b) {
  SHOW(a + b); SHOW(a - b); SHOW(a * b); SHOW(a / b); SHOW(a == b);
  SHOW(a != b); SHOW(a < b); SHOW(a <= b); SHOW(a > b); SHOW(a >= b);
  SHOW(-a); SHOW(+a); SHOW(AT_MOST(a, b)); SHOW(std::greater_equal<T>()(a, b));
  T c = a;
  SHOW(c += b); SHOW(c -= a); SHOW(c *= b); SHOW(c /= a);
  SHOW(c++); SHOW(++c); SHOW(c--); SHOW(--c);
}

template <class T> void scalars(T a, T b) {
  operators(a, b);
  SHOW(__heq(a, b)); SHOW(__hne(a, b)); SHOW(__hlt(a, b)); SHOW(__hle(a, b));
  SHOW(__hgt(a, b)); SHOW(__hge(a, b)); SHOW(__hequ(a, b)); SHOW(__hneu(a, b));
  SHOW(__hltu(a, b)); SHOW(__hleu(a, b)); SHOW(__hgtu(a, b)); SHOW(__hgeu(a, b));
  SHOW(__hadd(a, b)); SHOW(__hsub(a, b)); SHOW(__hmul(a, b)); SHOW(__hdiv(a, b));
  SHOW(__hadd_rn(a, b)); SHOW(__hsub_rn(a, b)); SHOW(__hmul_rn(a, b)); SHOW(__hadd_sat(a, b));
  SHOW(__hsub_sat(a, b)); SHOW(__hmul_sat(a, b)); SHOW(__hmax(a, b)); SHOW(__hmin(a, b));
  SHOW(__hneg(a)); SHOW(__habs(a)); SHOW(__hisnan(a)); SHOW(__hisinf(a));
}

template <class T> void pairs(T a, T b) {
  operators(a, b);
  SHOW(__heq2(a, b)); SHOW(__hbeq2(a, b)); SHOW(__heq2_mask(a, b));
  SHOW(__hne2(a, b)); SHOW(__hbne2(a, b)); SHOW(__hne2_mask(a, b));
  SHOW(__hlt2(a, b)); SHOW(__hblt2(a, b)); SHOW(__hlt2_mask(a, b));
  SHOW(__hle2(a, b)); SHOW(__hble2(a, b)); SHOW(__hle2_mask(a, b));
  SHOW(__hgt2(a, b)); SHOW(__hbgt2(a, b)); SHOW(__hgt2_mask(a, b));
  SHOW(__hge2(a, b)); SHOW(__hbge2(a, b)); SHOW(__hge2_mask(a, b));
  SHOW(__hequ2(a, b)); SHOW(__hbequ2(a, b)); SHOW(__hequ2_mask(a, b));
  SHOW(__hneu2(a, b)); SHOW(__hbneu2(a, b)); SHOW(__hneu2_mask(a, b));
  SHOW(__hltu2(a, b)); SHOW(__hbltu2(a, b)); SHOW(__hltu2_mask(a, b));
  SHOW(__hleu2(a, b)); SHOW(__hbleu2(a, b)); SHOW(__hleu2_mask(a, b));
  SHOW(__hgtu2(a, b)); SHOW(__hbgtu2(a, b)); SHOW(__hgtu2_mask(a, b));
  SHOW(__hgeu2(a, b)); SHOW(__hbgeu2(a, b)); SHOW(__hgeu2_mask(a, b));
  SHOW(__hadd2(a, b)); SHOW(__hsub2(a, b)); SHOW(__hmul2(a, b));
  SHOW(__h2div(a, b)); SHOW(__hadd2_rn(a, b)); SHOW(__hsub2_rn(a, b));
  SHOW(__hmul2_rn(a, b)); SHOW(__hadd2_sat(a, b)); SHOW(__hsub2_sat(a, b));
  SHOW(__hmul2_sat(a, b)); SHOW(__hmax2(a, b)); SHOW(__hmin2(a, b));
  SHOW(__hneg2(a)); SHOW(__habs2(a)); SHOW(__hisnan2(a));
  SHOW(__low2float(a)); SHOW(__high2float(a)); SHOW(__lowhigh2highlow(a));
}

template <class T> void casts(T a, int b) {
  SHOW((bool)a); SHOW((char)a); SHOW((signed char)a); SHOW((unsigned char)a);
  SHOW((long)a); SHOW((unsigned long)a); SHOW((float)a); SHOW((short)a);
  SHOW((unsigned short)a); SHOW((int)a); SHOW((unsigned)a); SHOW((long long)a);
  SHOW((unsigned long long)a); SHOW(static_cast<__half>(a)); SHOW(__nv_bfloat16(a));
}

template <class From> void conversions(From a, int b = 0) {
  __nv_bfloat16 assigned;
  assigned = a;
  SHOW(__half(a)); SHOW(static_cast<__nv_bfloat16>(a)); SHOW(assigned);
}

void halves(__half a, __half b) {
  scalars(a, b);
  SHOW(__hmax_nan(a, b)); SHOW(__hmin_nan(a, b)); SHOW(__half2float(a));
  SHOW((unsigned char)a); SHOW(int(a)); SHOW(__half2short_rz(a));
  SHOW(__half2ushort_rz(a)); SHOW(__half2int_rz(a)); SHOW(__half2uint_rz(a));
  SHOW(__half2ll_rz(a)); SHOW(__half2ull_rz(a)); SHOW(__half2char_rz(a));
  SHOW(__half2uchar_rz(a)); SHOW(__hmax2_nan(make_half2(a, b), __half2half2(b))); SHOW(__hmin2_nan(__halves2half2(b, a), __half2half2(b)));
}

void bfloats(__nv_bfloat16 a, __nv_bfloat16 b) {
  scalars(a, b);
  SHOW(__bfloat162float(a)); SHOW(short(a)); SHOW(__bfloat1622float2(make_bfloat162(a, b)));
  SHOW(__bfloat162short_rz(a)); SHOW(__bfloat162ushort_rz(a)); SHOW(__bfloat162int_rz(a));
  SHOW(__bfloat162uint_rz(a)); SHOW(__bfloat162ll_rz(a)); SHOW(__bfloat162ull_rz(a));
  SHOW(__bfloat162char_rz(a)); SHOW(__bfloat162uchar_rz(a));
}

void reals(double a, float b) {
  conversions(a), conversions(b);
  SHOW(__double2half(a)); SHOW(__double2bfloat16(a)); SHOW(__nv_bfloat16(a));
  SHOW(__float2half(b)); SHOW(__float2half_rn(b)); SHOW(__float2half_rz(b));
  SHOW(__float2half_ru(b)); SHOW(__float2half_rd(b)); SHOW(__float2bfloat16(b));
  SHOW(__float2bfloat16_rn(b)); SHOW(__float2bfloat16_rz(b)); SHOW(__float2bfloat16_ru(b));
  SHOW(__float2bfloat16_rd(b)); SHOW(__floats2half2_rn(b, -b)); SHOW(__floats2bfloat162_rn(b, -b));
}

void integers(long long a, int b) {
  conversions(a), conversions((unsigned long long)a), conversions(b), conversions(unsigned(b)), conversions(short(b));
  SHOW(__short2half_rn(a)); SHOW(__short2half_rz(a)); SHOW(__short2half_ru(a)); SHOW(__short2half_rd(a));
  SHOW(__ushort2half_rn(a)); SHOW(__ushort2half_rz(a)); SHOW(__ushort2half_ru(a)); SHOW(__ushort2half_rd(a));
  SHOW(__int2half_rn(a)); SHOW(__int2half_rz(a)); SHOW(__int2half_ru(a)); SHOW(__int2half_rd(a));
  SHOW(__uint2half_rn(a)); SHOW(__uint2half_rz(a)); SHOW(__uint2half_ru(a)); SHOW(__uint2half_rd(a));
  SHOW(__ll2half_rn(a)); SHOW(__ll2half_rz(a)); SHOW(__ll2half_ru(a)); SHOW(__ll2half_rd(a));
  SHOW(__ull2half_rn(a)); SHOW(__ull2half_rz(a)); SHOW(__ull2half_ru(a)); SHOW(__ull2half_rd(a));
  SHOW(__short2bfloat16_rn(a)); SHOW(__ushort2bfloat16_rn(a)); SHOW(__int2bfloat16_rn(a)); SHOW(__uint2bfloat16_rn(a));
  SHOW(__ll2bfloat16_rn(a)); SHOW(__ull2bfloat16_rn(a)); SHOW(max(b, 1u)); SHOW(min(a, 1ull));
  SHOW(max(a, 1ll << 40));
}

void complexes(cuFloatComplex a, cuFloatComplex b) {
  SHOW(cuCaddf(a, b)); SHOW(cuCsubf(a, b)); SHOW(cuCmulf(a, b)); SHOW(cuCdivf(a, b));
  SHOW(cuCabsf(a)); SHOW(cuConjf(a)); SHOW(cuCfmaf(a, b, a)); SHOW(cuComplexFloatToDouble(a));
}

void complexes(cuDoubleComplex a, cuDoubleComplex b) {
  SHOW(cuCadd(a, b)); SHOW(cuCsub(a, b)); SHOW(cuCmul(a, b)); SHOW(cuCdiv(a, b));
  SHOW(cuCabs(a)); SHOW(cuConj(a)); SHOW(cuCfma(a, b, a)); SHOW(cuComplexDoubleToFloat(a));
}

struct Padded { char tag; double4 value; float3 three; char2 two; longlong4 wide; short4 narrow; };
int sign_of(char) { return 0; }
int sign_of(signed char) { return 1; }

void vectors(int a, int b) {
  int4 one = {a}, two{a, b}, named = {.y = a, .w = b};
  cuComplex real{2};
  char4 bytes = make_char4(a, b, 0, 0);
  __half_raw raw = {0x3c00};
  __half2_raw raws = {0x3c00, 0x4000};
  SHOW(one); SHOW(two); SHOW(named); SHOW(real);
  SHOW(bytes.x); SHOW(sign_of(bytes.y)); SHOW(__half(raw)); SHOW(__half2(raws));
  SHOW(sizeof(Padded)); SHOW(offsetof(Padded, value)); SHOW(offsetof(Padded, three)); SHOW(offsetof(Padded, two));
  SHOW(offsetof(Padded, wide)); SHOW(offsetof(Padded, narrow));
}

int main() {
  // Zeros, the least numbers, numbers near 1, the ends of the integers' ranges, the greatest numbers, infinities and a NaN.
  const unsigned short half_bits[] = {0, 0x8000, 1, 0x3bff, 0x3c00, 0x3c01, 0xbe00, 0x5cb0, 0xd900, 0x7bff, 0x7c00, 0xfc00, 0x7e00};
  const unsigned short bfloat_bits[] = {0, 0x8000, 1, 0x3f7f, 0x3f80, 0x3f81, 0xbfc0, 0x4396, 0xcf01, 0x7f7f, 0x7f80, 0xff80, 0x7fc0};
  for (int i = 0; i < 13; i++) {
    casts(with_bits<__half>(half_bits[i]), 0);
    casts(with_bits<__nv_bfloat16>(bfloat_bits[i]), 0);
    for (int j = 0; j < 13; j++) {
      const __half a = with_bits<__half>(half_bits[i]), b = with_bits<__half>(half_bits[j]), one = 1.0f;
      const __nv_bfloat16 c = with_bits<__nv_bfloat16>(bfloat_bits[i]), d = with_bits<__nv_bfloat16>(bfloat_bits[j]), unit = 1.0f;
      halves(a, b);
      bfloats(c, d);
      pairs(__half2(a, b), __half2(b, a)), pairs(__half2(a, a), __half2(b, one)), pairs(__half2(one, a), __half2(one, b));
      pairs(__nv_bfloat162(c, d), __nv_bfloat162(d, c)), pairs(__nv_bfloat162(c, c), __nv_bfloat162(d, unit));
      pairs(__nv_bfloat162(unit, c), __nv_bfloat162(unit, d));
    }
  }
  // Among these are ties, and numbers just beside them that a float cannot tell apart.
  const double numbers[] = {0, 1, 3e-25, 4e20, 1e-170, 1e170, 65520, 0x1p-25, 0x1.002p0, 0x1.0020000001p0, 0x1.01p0, 0x1.0100000001p0, 0x1.02ffffffffp0, INFINITY, NAN};
  for (double x : numbers) {
    reals(x, x), reals(-x, -x);
    for (double y : numbers) {
      complexes(make_cuFloatComplex(x, -y), make_cuFloatComplex(y, x));
      complexes(make_cuDoubleComplex(x, -y), make_cuDoubleComplex(y, x));
    }
  }
  const long long whole[] = {0, 1, 257, 2049, 65519, 65520, 0x1010001, 0x7fffffff, 0x1010000000000001, 0x7fffffffffffffff};
  for (long long n : whole) integers(n, n), integers(-n, -n);
  vectors(-120, 7);
}
