// Floating built-ins. Results are rounded to three places, so that the last bits do not count.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define PUT(x) out[n++] = convert_int_rte((x) * 1000)

__kernel void probe(__global int *out) {
  if (get_global_id(0) != 0) return;
  int n = 0, exponent;
  float x = 0.3f + out[63], y = -2.25f, whole;
  double d = 1.7;
  float3 a = (float3)(1, 2, 2), b = (float3)(x, y, 4.0f);
  PUT(sqrt(x)); PUT(rsqrt(x)); PUT(rsqrt(d)); PUT(exp10(x)); PUT(pow(y, 2)); PUT(fmax(y, 0)); PUT(mad(x, y, 1.0f));
  PUT(native_sin(x)); PUT(native_exp(x)); PUT(native_divide(x, y)); PUT(native_recip(y)); PUT(half_sqrt(x));
  PUT(clamp(y, -1.0f, 1.0f)); PUT(mix(x, y, 0.25f)); PUT(step(x, y)); PUT(step(y, x)); PUT(smoothstep(0.0f, 1.0f, x));
  PUT(sign(y)); PUT(degrees(x)); PUT(radians(y)); PUT(pown(y, 3)); PUT(rootn(y, 3)); PUT(powr(x, y));
  PUT(fract(y, &whole)); PUT(whole); PUT(sincos(x, &whole)); PUT(whole); PUT(modf(y, &whole)); PUT(frexp(y, &exponent));
  PUT(maxmag(x, y)); PUT(minmag(x, y)); PUT(atan2pi(x, y)); PUT(tanpi(x)); PUT(cospi(x)); PUT(M_PI_F); PUT(min(x, y));
  PUT(dot(a, b)); PUT(length(a)); PUT(distance(a, b)); PUT(normalize(b).y); PUT(cross(a, b).z); PUT(fast_normalize(a).x);
  PUT(length(a * 1e30f) / 1e30f); PUT(normalize(a * 1e-30f).z); PUT(normalize((float2)(INFINITY, 1.0f)).x);
  PUT(fmax(b, 0.5f).x); PUT(clamp(b, 0.0f, 1.0f).z); PUT(mix(a, b, 0.5f).y); PUT(sqrt(a).y); PUT(ldexp(b, 2).y);
  out[n++] = sizeof(pow(y, 2)) + 10 * sizeof(rsqrt(x)) + 100 * sizeof(M_PI_F) + 1000 * sizeof(fmin(d, 1));
  out[n++] = isnan(NAN) + 2 * isinf(y) + 4 * signbit(y) + 8 * isnormal(FLT_MIN / 2) + 16 * isless(y, x);
  out[n++] = isnan((float2)(NAN, 1.0f)).x + 2 * signbit(b).y;
  out[n++] = MAXFLOAT == FLT_MAX && exponent == 2;
}
