// Vectors of half. PoCL has none, so it takes the branch that computes in float and rounds each result.
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half4 Small;
Small narrowed(float4 v) { return convert_half4(v); }
Small rounded(Small v) { return v; }
#else
typedef float4 Small;
Small narrowed(float4 v) {
  ushort4 bits;
  vstore_half4(v, 0, (half *)&bits);
  return vload_half4(0, (half *)&bits);
}
Small rounded(Small v) { return narrowed(v); }
#endif

uint mixed(uint hash, Small v) {
  const uint4 bits = as_uint4(convert_float4(rounded(v))) >> 13;
  return hash * 31u + bits.x + 3 * bits.y + 7 * bits.z + 11 * bits.w;
}

__kernel void probe(__global int *out) {
  const int id = get_global_id(0);
  Small a = narrowed((float4)(id * 0.375f - 9.01f, 1e-6f * id, 1000.3f * id, 0.1f - id)), b = (Small)(1.5f, a.xw, 0.25f);
  uint h = mixed(0, a);
  h = mixed(h, a + b), h = mixed(h, a * b), h = mixed(h, -a);
  h = mixed(h, a < b ? a : b.wzyx);
  h = mixed(h, fabs(a)), h = mixed(h, floor(a)), h = mixed(h, fmax(a, b)), h = mixed(h, sqrt(fabs(a)));
  a.xz -= b.yy;
  out[id] = mixed(h, a);
}
