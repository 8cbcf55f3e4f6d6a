// Integer built-ins, shifts and conversions, on every pair of edge values.
__constant long edges[] = {0, 1, -1, 2, 7, 33, 65, 127, -128, 255, 32767, -32768, 65535, 16777217,
                           INT_MAX, INT_MIN, UINT_MAX, 0x123456789abcdefL, LONG_MAX, LONG_MIN};
__constant float reals[] = {0.0f, 0.5f, -0.5f, 1.5f, 2.5f, -2.5f, 127.5f, 255.5f, -129.0f, 3e9f, -3e9f, 1e20f, -1e20f};

void note(__global int *to, ulong value) { *to = (uint)*to * 31u + (uint)value + (uint)(value >> 32) * 7u; }

#define ALL_INTEGER(T, at)                                                        \
  {                                                                               \
    T a = edges[i], b = edges[j], c = edges[(i + 2 * j) % 20];                    \
    note(at, abs(a)), note(at, abs_diff(a, b)), note(at, clz(a)), note(at, popcount(a)); \
    note(at + 1, add_sat(a, b)), note(at + 1, sub_sat(a, b));                     \
    note(at + 2, hadd(a, b)), note(at + 2, rhadd(a, b)), note(at + 2, rotate(a, b)); \
    note(at + 3, mul_hi(a, b)), note(at + 3, mad_sat(a, b, c));                   \
    note(at + 4, min(a, b)), note(at + 4, max(a, b)), note(at + 4, bitselect(a, b, c)), note(at + 4, select(a, b, c)); \
    note(at + 5, a << b), note(at + 5, a >> b);                                   \
    note(at + 6, convert_char_sat(a)), note(at + 6, convert_uint_sat(a)), note(at + 6, convert_long_sat(a)); \
    note(at + 6, as_int(convert_float_rtz(a))), note(at + 6, as_int(convert_float_rtp(a))); \
  }

__kernel void probe(__global int *out) {
  if (get_global_id(0) != 0) return;
  for (int i = 0; i < 20; i++)
    for (int j = 0; j < 20; j++) {
      ALL_INTEGER(char, out)
      ALL_INTEGER(ushort, out + 7)
      ALL_INTEGER(int, out + 14)
      ALL_INTEGER(uint, out + 21)
      ALL_INTEGER(long, out + 28)
      ALL_INTEGER(ulong, out + 35)

      int s = edges[i], t = edges[j];
      uint u = s, v = t;
      ulong w = edges[i];
      char narrow = s;
      note(out + 42, abs(s)), note(out + 42, abs(s) - 6 > 0), note(out + 42, abs(narrow));
      note(out + 43, clz(s)), note(out + 43, clz(u) - 33), note(out + 43, popcount(s) - 33), note(out + 43, popcount(u));
      note(out + 44, mul_hi(s, t)), note(out + 44, mul_hi(u, v)), note(out + 44, mul_hi(w, w));
      note(out + 45, mul24(s % 4000, t % 4000)), note(out + 45, mad24(u % 4000, v % 4000, u));
      note(out + 46, clamp(s, -5, 300)), note(out + 46, min(u, v)), note(out + 46, max(w, 9UL));
      note(out + 47, u << t), note(out + 47, s >> t), note(out + 47, w << t), note(out + 47, narrow << t), note(out + 47, u << 33);
      u <<= t, w >>= t + 0L;
      note(out + 48, u), note(out + 48, w), note(out + 48, 1L << i * 4), note(out + 48, 1u << j);
      note(out + 49, upsample(narrow, (uchar)t)), note(out + 49, upsample(s, v)), note(out + 49, narrow < 0);
    }
  for (int i = 0; i < 13; i++) {
    float x = reals[i];
    note(out + 50, convert_uchar_sat(x)), note(out + 50, convert_int_sat_rte(x)), note(out + 50, convert_ulong_sat_rtp(x));
    note(out + 51, convert_short_sat_rtn(x)), note(out + 51, as_uint(x)), note(out + 51, as_ulong((double)x));
    if (fabs(x) < 1000) note(out + 52, convert_int(x)), note(out + 52, convert_int_rte(x)), note(out + 52, convert_int_rtn(x));
  }
}
