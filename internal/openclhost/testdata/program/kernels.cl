#include "shape.h"

/* A string in main.c has a kernel and a function of the same names. */
int amount(void) { return STEP; }
__kernel void add(__global int *x) { x[get_global_id(0)] += amount(); }

__kernel void place(__global int *out) {
  size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
  out[y * get_global_size(0) + x] = (get_work_dim() * SPREAD + get_global_id(1)) * SPREAD + get_global_id(0);
}

__kernel void reverse(__local int *tile, __global int *x, Shape shape, __global int *absent) {
  tile[get_local_id(0)] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)] * shape.scale + shape.count + shape.tag + (absent != 0);
}

__kernel __attribute__((reqd_work_group_size(4, 1, 1))) void pair(__local char *a, __global int *x, __local int *b, int4 v) {
  size_t i = get_local_id(0);
  a[i] = i;
  b[i] = v.w * i;
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] = a[3 - i] + b[3 - i];
}

__kernel void shift(__read_only image2d_t in, sampler_t sampler, __write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, sampler, (int2)(at.x + 1, at.y)));
}
