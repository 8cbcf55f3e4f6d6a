// A unit in C that only calls the runtime.
#include "vendor.h"

float4* allocate(size_t count) {
  void* pointer = NULL;
  const float4 one = make_float4(1, 1, 1, 1);
  if (RT(Malloc)(&pointer, count * sizeof one) != RT(Success)) return NULL;
  RT(Memcpy)(pointer, &one, sizeof one, RT(MemcpyHostToDevice));
  return (float4*)pointer;
}
