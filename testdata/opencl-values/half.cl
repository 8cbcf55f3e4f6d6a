// Vectors of half, in the operations whose results are exact.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

uint mixed(uint hash, half4 v) {
  const uint4 bits = convert_uint4(as_ushort4(v));
  return hash * 31u + bits.x + 3 * bits.y + 7 * bits.z + 11 * bits.w;
}

__kernel void probe(__global int *out) {
  const int id = get_global_id(0);
  const float4 exact = (float4)(id * 0.37f - 9, 1e-6f * id, 1000.3f * id, 0.1f - id);
  half4 a = convert_half4(exact), b = (half4)(1.5h, a.xw, 0.25h);
  uint h = mixed(sizeof(half3), a);
  h = mixed(h, a + b), h = mixed(h, a * b), h = mixed(h, -a);
  h = mixed(h, a < b ? a : b.wzyx);
  h = mixed(h, fabs(a)), h = mixed(h, floor(a)), h = mixed(h, fmax(a, b));
  a.xz -= b.yy;
  h = mixed(h, a);
  out[id] = h + (int)convert_float4(b).y;
}
