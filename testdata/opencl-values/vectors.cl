// Vector literals, swizzles, operators and memory.
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))
#define ORIGIN (float4)(0, 0, 0, 1)
typedef struct { char tag; float3 at; double4 far; } Body;
__constant float4 corners[2] = {(float4)(1, 2, 3, 4), ORIGIN};
__constant int3 ones = (int3)(1);

#define DEFINE_SAME(name, T) int name(T a, T b) { T one = (T)(1); return all(a + one == b); }
DEFINE_SAME(follows, int2)

float4 twice(float4 v) { return 2 * v; }
int digits(int4 v) { return v.x * 1000 + v.y * 100 + v.z * 10 + v.w; }

__kernel void probe(__global int *out) {
  if (get_global_id(0) != 0) return;
  int n = 8, k = 3;
  float4 v = corners[0], zero = 0;
  int4 m = (int4)((int2)(1, 2), k, 4);
  out[n++] = digits(m.wzyx) + digits((int4)(k)) + digits((int4)k);
  v.xz = v.wy * 2.0f;
  v.hi += 1.0f;
  v.lo.y = 7;
  out[n++] = digits(convert_int4(v));
  out[n++] = digits(v > 5.0f) + digits(!m) + digits(m && m - 1);
  out[n++] = digits(m == 3 ? m : -m);
  out[n++] = digits(SMALLER(m, m.s3210)) + SMALLER(k, 2);
  out[n++] = digits(select((int4)(1), (int4)(9), (int4)(1, -1, 0, INT_MIN)));
  out[n++] = any(m > 3) + 2 * all(m > 0) + 4 * any(m);
  out[n++] = digits(m << 33) + digits(m << (m + 30) >> 30);
  out[n++] = digits(convert_int4(twice(1.5f) + zero + corners[1]));
  int8 wide = (int8)(m, m * 2);
  wide.odd = wide.even + 1;
  wide.s7 = 0;
  wide++;
  out[n++] = digits(wide.lo) + digits(wide.hi) + wide.S4;
  int16 widest = (int16)(wide, -wide);
  out[n++] = widest.sF + widest.hi.lo.y + digits(widest.s0A5f);
  uchar4 bytes = (uchar4)(250, 1, 128, 7);
  bytes += (uchar4)(10);
  bytes = bytes << (uchar)9;
  out[n++] = as_int(bytes);
  out[n++] = as_int(convert_uchar4_sat((int4)(-4, 300, 5, 255)));
  out[n++] = sizeof(float3) + 100 * sizeof(Body) + 100000 * vec_step(int3);
  int3 triple = ones + k;
  triple.zx = (int2)(8, 9);
  triple *= 2;
  vstore3(triple, 1, out);
  out[n++] = digits(vload4(0, out + 2)) + vload3(1, out).z;
  out[n++] = digits(shuffle(m, (uint4)(3, 6, 1, 0))) + digits(shuffle2(m, m + 4, (uint4)(7, 0, 12, 1)));
  out[n++] = follows(m.xy, m.yz) + 2 * follows(m.xy, m.yw);
  long2 big = (long2)(1L << 40, -1);
  out[n++] = (big >> 38).x + (big < 0).y + abs(big).y;
  uint2 u = -(uint2)(1, 2);
  out[n++] = u.y >> 28;
  float2 braces = {k, 2};
  out[n++] = (k > 0 ? braces : 0.0f).x + (10 - braces).y + (6 / braces).x;
  out[n++] = digits(max(m, 2)) + digits(rotate(m, (int4)(32))) + digits(as_int4(abs(-m)));
}
