// Types, names and lanes that macros make.
#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)
#ifdef NARROW
#define LANES 2
#else
#define LANES 8
#endif
#define SCALE 3
#define VECTOR(T) PASTE(T, LANES)
#define CONVERT(T, x) PASTE(convert_, VECTOR(T))(x)
#define LANE(v, i) v.s##i
#define PICK(v, lanes) v.lanes
#define SWAP(a, b) { float2 kept = a; a = b; b = kept; }
#define SUM(T) \
  T sum_##T(T##4 v) { \
    return v.x + v.y + v.z + v.w; \
  }
SUM(uchar)
SUM(long)

#if LANES == 8
typedef float8 Row;
#else
typedef float2 Row;
#endif

enum Step { FIRST, SECOND, THIRD };

__constant float table[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};

__kernel void probe(__global int *out) {
  if (get_global_id(0) != 0) return;
  VECTOR(float) v = PASTE(vload, LANES)(0, table + 1) * SCALE;
  VECTOR(int) over = v > 10.0f, whole = CONVERT(int, v);
  out[0] = LANE(over, 1), out[1] = LANE(over, 2), out[2] = LANE(whole, 7), out[3] = PICK(whole, s52).y;
  SWAP(v.s01, v.s76)
  out[4] = v.s0, out[5] = v.s6;
  out[6] = sum_uchar((uchar4)(100)), out[7] = sum_long((long4)(1L << 40)) >> 39;
  Row row = v;
  out[8] = row.hi.s1, out[9] = row.odd.s0, out[10] = vec_step(Row);
  out[11] = (int4)(1, 2, 3, 4).z;
  whole.s13++, --whole.s02;
  out[12] = whole.s1 * 100 + whole.s2;
  for (enum Step step = FIRST; step != THIRD; step++) out[13] += step + 1;
}
