// The warp functions of CUDA and HIP, for OpenCL C and C++ for OpenCL. They use local memory and
// work-group barriers, so they are defined on every device and for every shape of block.
//
// All work-items of a group must make each call together. One that would not have made it in the
// original clears its flag with kernport_set_active, and votes then leave it out.
#ifndef KERNPORT_CL_WARPS_H
#define KERNPORT_CL_WARPS_H

#ifndef KERNPORT_LANES
#define KERNPORT_LANES 32
#endif

// HIP's masks have 64 bits at either width.
#if KERNPORT_LANES == 64 || defined(KERNPORT_HIP)
typedef ulong kernport_mask;
#else
typedef uint kernport_mask;
#endif

typedef struct kernport_warps {
  ulong values[1024];
  kernport_mask ballots[1024 / KERNPORT_LANES];
  int total;
  uchar active[1024];
} kernport_warps;

#define KERNPORT_WARP static inline __attribute__((overloadable, unused))
#define KERNPORT_SCRATCH __local kernport_warps *w

KERNPORT_WARP int kernport_thread_rank(void) {
  return (int)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0));
}
KERNPORT_WARP int kernport_thread_count(void) { return (int)(get_local_size(0) * get_local_size(1) * get_local_size(2)); }
KERNPORT_WARP int kernport_lane(void) { return kernport_thread_rank() & (KERNPORT_LANES - 1); }
KERNPORT_WARP void kernport_meet(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

KERNPORT_WARP void kernport_set_active(KERNPORT_SCRATCH, bool active) { w->active[kernport_thread_rank()] = active; }
KERNPORT_WARP bool kernport_is_active(KERNPORT_SCRATCH) { return w->active[kernport_thread_rank()]; }

// Every exchange writes, meets, reads and meets again, so the next one may write at once.
KERNPORT_WARP void kernport_publish(KERNPORT_SCRATCH, ulong value) {
  w->values[kernport_thread_rank()] = value;
  kernport_meet();
}

// How many work-items of the group vote yes, active or not.
KERNPORT_WARP int kernport_tally(KERNPORT_SCRATCH, bool vote) {
  kernport_publish(w, vote);
  if (kernport_thread_rank() == 0) {
    int total = 0;
    for (int i = 0; i < kernport_thread_count(); i++) total += (int)w->values[i];
    w->total = total;
  }
  kernport_meet();
  return w->total;
}

KERNPORT_WARP bool kernport_any_active(KERNPORT_SCRATCH, bool active) { return kernport_tally(w, active) != 0; }
KERNPORT_WARP int kernport_syncthreads_count(KERNPORT_SCRATCH, int vote) { return kernport_tally(w, kernport_is_active(w) & (vote != 0)); }
KERNPORT_WARP int kernport_syncthreads_or(KERNPORT_SCRATCH, int vote) { return kernport_syncthreads_count(w, vote) != 0; }
KERNPORT_WARP int kernport_syncthreads_and(KERNPORT_SCRATCH, int vote) { return kernport_syncthreads_count(w, !vote) == 0; }

KERNPORT_WARP void kernport_syncwarp(KERNPORT_SCRATCH) { kernport_meet(); }
KERNPORT_WARP void kernport_syncwarp(KERNPORT_SCRATCH, kernport_mask mask) { kernport_meet(); }

KERNPORT_WARP kernport_mask kernport_ballot(KERNPORT_SCRATCH, int vote) {
  kernport_publish(w, kernport_is_active(w) & (vote != 0));
  if (kernport_lane() == 0) {
    const int first = kernport_thread_rank(), left = kernport_thread_count() - first;
    kernport_mask ballot = 0;
    for (int i = 0; i < KERNPORT_LANES && i < left; i++) ballot |= (kernport_mask)w->values[first + i] << i;
    w->ballots[first / KERNPORT_LANES] = ballot;
  }
  kernport_meet();
  return w->ballots[kernport_thread_rank() / KERNPORT_LANES];
}

KERNPORT_WARP kernport_mask kernport_activemask(KERNPORT_SCRATCH) { return kernport_ballot(w, 1); }
KERNPORT_WARP kernport_mask kernport_ballot_sync(KERNPORT_SCRATCH, kernport_mask mask, int vote) { return kernport_ballot(w, vote) & mask; }
KERNPORT_WARP int kernport_any_sync(KERNPORT_SCRATCH, kernport_mask mask, int vote) { return kernport_ballot_sync(w, mask, vote) != 0; }
KERNPORT_WARP int kernport_all_sync(KERNPORT_SCRATCH, kernport_mask mask, int vote) { return kernport_ballot_sync(w, mask, !vote) == 0; }
KERNPORT_WARP int kernport_uni_sync(KERNPORT_SCRATCH, kernport_mask mask, int vote) {
  const int some = kernport_any_sync(w, mask, vote);
  return some == kernport_all_sync(w, mask, vote);
}
KERNPORT_WARP int kernport_any(KERNPORT_SCRATCH, int vote) { return kernport_ballot(w, vote) != 0; }
KERNPORT_WARP int kernport_all(KERNPORT_SCRATCH, int vote) { return kernport_ballot(w, !vote) == 0; }

// The lane that each shuffle reads, among the `width` lanes around the caller. Past their edge it is
// the caller's own. NVIDIA's GPUs take a distance modulo 32, and AMD's do not.
KERNPORT_WARP int kernport_within(int width) { return (width - 1) & (KERNPORT_LANES - 1); }
KERNPORT_WARP int kernport_distance(uint operand) {
#ifdef KERNPORT_HIP
  return operand < KERNPORT_LANES ? (int)operand : KERNPORT_LANES;
#else
  return (int)(operand & (KERNPORT_LANES - 1));
#endif
}
KERNPORT_WARP int kernport_source_shfl(int lane, int width) {
  return (kernport_lane() & ~kernport_within(width)) | (lane & kernport_within(width));
}
KERNPORT_WARP int kernport_source_shfl_up(uint delta, int width) {
  const int own = kernport_lane(), source = own - kernport_distance(delta);
  return source >= (own & ~kernport_within(width)) ? source : own;
}
KERNPORT_WARP int kernport_source_shfl_down(uint delta, int width) {
  const int own = kernport_lane(), source = own + kernport_distance(delta);
  return source <= (own | kernport_within(width)) ? source : own;
}
KERNPORT_WARP int kernport_source_shfl_xor(int bits, int width) {
  const int own = kernport_lane(), source = own ^ kernport_distance((uint)bits);
  return source <= (own | kernport_within(width)) ? source : own;
}

// The bits that `lane` gives. A lane past the end of the block gives 0.
KERNPORT_WARP ulong kernport_read_lane(KERNPORT_SCRATCH, ulong bits, int lane) {
  kernport_publish(w, bits);
  const int source = kernport_thread_rank() - kernport_lane() + lane;
  bits = source < kernport_thread_count() ? w->values[source] : 0;
  kernport_meet();
  return bits;
}

// Those of `members` that give the same bits as the caller.
KERNPORT_WARP kernport_mask kernport_peers(KERNPORT_SCRATCH, kernport_mask members, ulong bits) {
  kernport_publish(w, bits);
  const int first = kernport_thread_rank() - kernport_lane();
  kernport_mask peers = 0;
  for (int i = 0; i < KERNPORT_LANES; i++)
    if ((members >> i & 1) && w->values[first + i] == bits) peers |= (kernport_mask)1 << i;
  kernport_meet();
  return peers;
}

#define KERNPORT_SHUFFLE(T, Bits, name, Operand)                                                                     \
  KERNPORT_WARP T kernport_##name(KERNPORT_SCRATCH, T value, Operand operand, int width) {                           \
    const Bits bits = (Bits)kernport_read_lane(w, __builtin_astype(value, Bits), kernport_source_##name(operand, width)); \
    return __builtin_astype(bits, T);                                                                                \
  }                                                                                                                  \
  KERNPORT_WARP T kernport_##name(KERNPORT_SCRATCH, T value, Operand operand) {                                      \
    return kernport_##name(w, value, operand, KERNPORT_LANES);                                                       \
  }                                                                                                                  \
  KERNPORT_WARP T kernport_##name##_sync(KERNPORT_SCRATCH, kernport_mask mask, T value, Operand operand, int width) { \
    return kernport_##name(w, value, operand, width);                                                                \
  }                                                                                                                  \
  KERNPORT_WARP T kernport_##name##_sync(KERNPORT_SCRATCH, kernport_mask mask, T value, Operand operand) {           \
    return kernport_##name(w, value, operand, KERNPORT_LANES);                                                       \
  }

#define KERNPORT_EXCHANGES(T, Bits)                                                                                  \
  KERNPORT_SHUFFLE(T, Bits, shfl, int)                                                                               \
  KERNPORT_SHUFFLE(T, Bits, shfl_up, uint)                                                                           \
  KERNPORT_SHUFFLE(T, Bits, shfl_down, uint)                                                                         \
  KERNPORT_SHUFFLE(T, Bits, shfl_xor, int)                                                                           \
  KERNPORT_WARP kernport_mask kernport_match_any_sync(KERNPORT_SCRATCH, kernport_mask mask, T value) {               \
    return kernport_peers(w, kernport_ballot_sync(w, mask, 1), __builtin_astype(value, Bits));                       \
  }                                                                                                                  \
  KERNPORT_WARP kernport_mask kernport_match_all_sync(KERNPORT_SCRATCH, kernport_mask mask, T value, int *same) {    \
    const kernport_mask members = kernport_ballot_sync(w, mask, 1);                                                  \
    const bool equal = kernport_peers(w, members, __builtin_astype(value, Bits)) == members;                         \
    if (kernport_is_active(w)) *same = equal;                                                                        \
    return equal ? members : 0;                                                                                      \
  }                                                                                                                  \
  KERNPORT_WARP kernport_mask kernport_match_any(KERNPORT_SCRATCH, T value) {                                        \
    return kernport_match_any_sync(w, ~(kernport_mask)0, value);                                                     \
  }                                                                                                                  \
  KERNPORT_WARP kernport_mask kernport_match_all(KERNPORT_SCRATCH, T value, int *same) {                             \
    return kernport_match_all_sync(w, ~(kernport_mask)0, value, same);                                               \
  }
KERNPORT_EXCHANGES(int, uint)
KERNPORT_EXCHANGES(uint, uint)
KERNPORT_EXCHANGES(long, ulong)
KERNPORT_EXCHANGES(ulong, ulong)
KERNPORT_EXCHANGES(float, uint)
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
KERNPORT_EXCHANGES(double, ulong)
#endif

#define KERNPORT_REDUCTION(T, name, identity, combined)                                                              \
  KERNPORT_WARP T kernport_reduce_##name##_sync(KERNPORT_SCRATCH, kernport_mask mask, T value) {                     \
    const kernport_mask members = kernport_ballot_sync(w, mask, 1);                                                  \
    kernport_publish(w, (uint)value);                                                                                \
    const int first = kernport_thread_rank() - kernport_lane();                                                      \
    T a = identity;                                                                                                  \
    for (int i = 0; i < KERNPORT_LANES; i++) {                                                                       \
      if (!(members >> i & 1)) continue;                                                                             \
      const T b = (T)w->values[first + i];                                                                           \
      a = (T)(combined);                                                                                             \
    }                                                                                                                \
    kernport_meet();                                                                                                 \
    return a;                                                                                                        \
  }
KERNPORT_REDUCTION(int, add, 0, (uint)a + (uint)b)
KERNPORT_REDUCTION(int, min, INT_MAX, a < b ? a : b)
KERNPORT_REDUCTION(int, max, INT_MIN, a < b ? b : a)
KERNPORT_REDUCTION(uint, add, 0, a + b)
KERNPORT_REDUCTION(uint, min, UINT_MAX, a < b ? a : b)
KERNPORT_REDUCTION(uint, max, 0, a < b ? b : a)
KERNPORT_REDUCTION(uint, and, UINT_MAX, a & b)
KERNPORT_REDUCTION(uint, or, 0, a | b)
KERNPORT_REDUCTION(uint, xor, 0, a ^ b)

#undef KERNPORT_REDUCTION
#undef KERNPORT_EXCHANGES
#undef KERNPORT_SHUFFLE
#undef KERNPORT_SCRATCH
#undef KERNPORT_WARP

#endif
