// The atomics that each vendor provides, for the simulator. Only one thread runs
// at a time, so plain accesses do; `trace` records orders, scopes and fences.
#ifndef MODEL_H
#define MODEL_H

#include <string>

inline std::string trace;
inline void __threadfence_block() { trace += "block-fence "; }
inline void __threadfence() { trace += "device-fence "; }
inline void __threadfence_system() { trace += "system-fence "; }

#define CHECK_TRACE(call, want) (trace.clear(), call, CHECK(trace == want, true))

template <class Value>
Value replace(Value* address, typename std::remove_cv<Value>::type value, const std::string& note) {
  trace += note;
  Value old = *address;
  *address = value;
  return old;
}

#ifdef MODEL_CUDA

#undef __HIP__
#define __CUDACC__ 1

#define MODEL(name, Value, next)                                                            \
  inline Value name(Value* a, Value v) { return replace(a, next, "device "); }              \
  inline Value name##_system(Value* a, Value v) { return replace(a, next, "system "); }
#define MODEL_INTEGER(Value)                                                                \
  MODEL(atomicMin, Value, std::min(*a, v))                                                  \
  MODEL(atomicMax, Value, std::max(*a, v))                                                  \
  MODEL(atomicAnd, Value, *a & v) MODEL(atomicOr, Value, *a | v) MODEL(atomicXor, Value, *a ^ v)
#define MODEL_WORD(Value)                                                                   \
  MODEL(atomicAdd, Value, *a + v) MODEL(atomicExch, Value, v)                               \
  inline Value atomicCAS(Value* a, Value c, Value v) { return replace(a, *a == c ? v : *a, "device "); } \
  inline Value atomicCAS_system(Value* a, Value c, Value v) { return replace(a, *a == c ? v : *a, "system "); }
MODEL_INTEGER(int)
MODEL_INTEGER(unsigned)
MODEL_INTEGER(long long)
MODEL_INTEGER(unsigned long long)
MODEL_WORD(int)
MODEL_WORD(unsigned)
MODEL_WORD(unsigned long long)
MODEL(atomicSub, int, *a - v)
MODEL(atomicSub, unsigned, *a - v)
MODEL(atomicAdd, float, *a + v)
MODEL(atomicAdd, double, *a + v)

#else

enum { __HIP_MEMORY_SCOPE_WORKGROUP = 3, __HIP_MEMORY_SCOPE_AGENT, __HIP_MEMORY_SCOPE_SYSTEM };

inline std::string note(int order, int scope) {
  const char* orders[] = {"relaxed", "consume", "acquire", "release", "acq_rel", "seq_cst"};
  const char* scopes[] = {"-block ", "-device ", "-system "};
  return std::string(orders[order]) + scopes[scope - __HIP_MEMORY_SCOPE_WORKGROUP];
}

#define MODEL(name, next)                                                                   \
  template <class Value>                                                                    \
  Value name(Value* a, Value v, int order, int scope) { return replace(a, next, note(order, scope)); }
MODEL(__hip_atomic_store, v)
MODEL(__hip_atomic_exchange, v)
MODEL(__hip_atomic_fetch_add, *a + v)
MODEL(__hip_atomic_fetch_and, *a & v)
MODEL(__hip_atomic_fetch_or, *a | v)
MODEL(__hip_atomic_fetch_xor, *a ^ v)
MODEL(__hip_atomic_fetch_min, std::min(*a, v))
MODEL(__hip_atomic_fetch_max, std::max(*a, v))

template <class Value>
Value __hip_atomic_load(Value* a, int order, int scope) { return replace(a, *a, note(order, scope)); }

// Waits for the other lanes first, so that all but one of them lose the race.
template <class Value>
bool __hip_atomic_compare_exchange_strong(Value* a, Value* expected, Value v, int order, int, int scope) {
  __builtin_amdgcn_wave_barrier();
  bool equal = *a == *expected;
  *expected = replace(a, equal ? v : *a, note(order, scope));
  return equal;
}

struct float2 { float x, y; };
struct float4 { float x, y, z, w; };
inline float2 make_float2(float x, float y) { return {x, y}; }
inline float4 make_float4(float x, float y, float z, float w) { return {x, y, z, w}; }
inline float atomicAdd(float* a, float v) { return replace(a, *a + v, "relaxed-device "); }
inline float atomicAdd_system(float* a, float v) { return replace(a, *a + v, "relaxed-system "); }
struct __half { unsigned short bits; };
struct __half2 { unsigned bits; };

#endif

#endif
