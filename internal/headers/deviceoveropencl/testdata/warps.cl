#include "check.h"
#include "cl_warps.h"

#define WARP(name, ...) kernport_##name(&scratch, __VA_ARGS__)
#define WARP0(name) kernport_##name(&scratch)
#define SET_ACTIVE(active) kernport_set_active(&scratch, active)
#define ANY_ACTIVE(active) kernport_any_active(&scratch, active)

__kernel void test(__global int *out, __local int *dynamic) {
  __local kernport_warps scratch;
#include "warps.h"
}
