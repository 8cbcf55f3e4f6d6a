#ifdef KERNPORT_EMBED
R"kernport(
#endif
#include "../kernport/absent.h"

__kernel void scale(__global int *data, int factor, int term) {
  const int i = get_global_id(0);
  data[i] = data[i] * factor + term + i;
}

typedef struct { char tag; double weight; short list[3]; } Mixed;
typedef struct { char nothing; } Empty;

__kernel void arguments(__global double *out, uchar flag, Mixed mixed, Empty empty, ulong size, __global const int *null, float2 pair) {
  out[0] = flag + mixed.tag + mixed.weight + mixed.list[2] + size + (null ? 1000 : 0) + pair.y + EARLIER_PIECE * KERNPORT_LANES;
}

__kernel void shape(__global int *out) {
  const size_t i = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
  out[i] = 100 * get_group_id(2) + 10 * get_local_id(1) + get_num_groups(0);
}

__kernel void reverse(__global int *data, int count, __local int *dynamic) {
  const int i = get_local_id(0);
  if (i < count) dynamic[i] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i < count) data[i] = dynamic[count - 1 - i];
}

__kernel void roomy(__global int *data, __local int *dynamic) {
  __local volatile int tile[7 * 1024];
  tile[data[0]] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[1] = tile[data[0]];
}

__kernel void slow(__global uint *out, int rounds) {
  uint x = 1;
  for (int i = 0; i < rounds; i++) x = x * x + 12345;
  out[1] = x;
  out[0] = 7;
}

__kernel void greet(int number) { printf("device %d\n", number); }
#ifdef KERNPORT_EMBED
)kernport"
#endif
