// Work-group and sub-group functions, and asynchronous copies.
uint mixed(uint hash, long value) { return hash * 31u + (uint)value + (uint)(value >> 32) * 7u; }

#define COLLECTIVES(op, x)                                                                                       \
  h = mixed(h, work_group_reduce_##op(x)), h = mixed(h, work_group_scan_inclusive_##op(x));                      \
  h = mixed(h, sub_group_reduce_##op(x)), h = mixed(h, sub_group_scan_inclusive_##op(x));

__global float4 source[128];
__global float4 results[128];

__kernel void probe(__global int *out) {
  __local float4 tile[40];
  const uint own = get_local_id(0), group = get_group_id(0);
  const int n = (get_global_id(0) * 37 + 5) % 23 - 11;
  const long wide = n * 0x100000001L;
  const float real = n * 0.5f;
  uint h = 0;
  COLLECTIVES(add, n)
  COLLECTIVES(min, wide)
  COLLECTIVES(max, real)
  h = mixed(h, work_group_scan_exclusive_add(wide));
  h = mixed(h, work_group_scan_exclusive_min(n));
  h = mixed(h, work_group_scan_exclusive_max((uint)n));
  h = mixed(h, sub_group_scan_exclusive_add(n));
  h = mixed(h, as_int(sub_group_scan_exclusive_min(real)));
  h = mixed(h, work_group_broadcast(wide, 7));
  h = mixed(h, sub_group_broadcast(real, 3));
  h = mixed(h, sub_group_shuffle(n, own * 5 % 32));
  h = mixed(h, sub_group_shuffle_xor(n, 6));
  h = mixed(h, work_group_any(n == 11) != 0);
  h = mixed(h, work_group_all(n > -11) != 0);
  h = mixed(h, sub_group_any(n > 20) != 0);
  h = mixed(h, sub_group_all(n < 20) != 0);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  h = mixed(h, get_sub_group_size() + 100 * get_sub_group_local_id() + 10000 * get_num_sub_groups() + get_sub_group_id());

  source[64 * group + own] = (float4)(n, 1, 2, own);
  source[64 * group + own + 32] = (float4)(3, n, own, 4);
  barrier(CLK_GLOBAL_MEM_FENCE);
  event_t copied = async_work_group_copy(tile, source + 64 * group, 35, 0);
  copied = async_work_group_strided_copy(tile + 35, source + 64 * group, 5, 9, copied);
  wait_group_events(1, &copied);
  h = mixed(h, dot(tile[own + 8], (float4)(1, 10, 100, 1000)));
  copied = async_work_group_strided_copy(results + 64 * group, tile + 8, 32, 2, 0);
  wait_group_events(1, &copied);
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[get_global_id(0)] = mixed(h, results[64 * group + 62 - 2 * own].x);
}
