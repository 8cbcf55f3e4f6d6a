// BlockReduce. Every algorithm combines in the order of CUB's default, so floats round as they do there.
#ifndef KERNPORT_CUB_BLOCK_REDUCE_H
#define KERNPORT_CUB_BLOCK_REDUCE_H

#include "base.h"

namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS,
  BLOCK_REDUCE_WARP_REDUCTIONS_NONDETERMINISTIC,
};

template <class T, int X, BlockReduceAlgorithm ALGORITHM = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1, int ARCH = 0>
class BlockReduce {
 public:
  struct TempStorage {
    T values[X * Y * Z];
    T totals[(X * Y * Z + 31) / 32];
    unsigned callers[(X * Y * Z + 31) / 32];
  };

#ifdef KERNPORT_DEVICE_CODE
  __device__ BlockReduce(TempStorage &given) : storage(&given) {}
  __device__ BlockReduce() {
    __shared__ TempStorage own_storage;
    storage = &own_storage;
  }

  __device__ T Sum(T input) { return reduce_threads(input, detail::Plus<T>(), X * Y * Z); }
  __device__ T Sum(T input, int valid) { return reduce_threads(input, detail::Plus<T>(), valid); }
  template <int N> __device__ T Sum(T (&input)[N]) {
    return reduce_threads(detail::combine_items<T>(detail::Plus<T>(), input[0], input, N), detail::Plus<T>(), X * Y * Z);
  }
  template <class Op> __device__ T Reduce(T input, Op op) { return reduce_threads(input, op, X * Y * Z); }
  template <class Op> __device__ T Reduce(T input, Op op, int valid) { return reduce_threads(input, op, valid); }
  template <int N, class Op> __device__ T Reduce(T (&input)[N], Op op) {
    return reduce_threads(detail::combine_items<T>(op, input[0], input, N), op, X * Y * Z);
  }

 private:
  TempStorage *storage;

  // Each 32 values are combined in pairs, and then their totals in a row. Only thread 0 gets the result.
  // Threads that do not make the call give no value.
  template <class Op> __device__ T reduce_threads(T input, Op op, int valid) {
    const int thread = RowMajorTid(X, Y, Z), count = min(valid, X * Y * Z), row = thread / 32;
    if (thread == 0)
      for (int i = 0; 32 * i < count; i++) storage->callers[i] = 0;
    __syncthreads();
    if (thread < count) {
      storage->values[thread] = input;
      atomicOr(&storage->callers[row], 1u << thread % 32);
    }
    __syncthreads();
    if (thread < count && (storage->callers[row] & ((1u << thread % 32) - 1)) == 0)
      storage->totals[row] = reduce_row(&storage->values[32 * row], min(count - 32 * row, 32), storage->callers[row], op);
    __syncthreads();
    if (thread == 0 && count > 0) {
      input = storage->totals[0];
      for (int i = 1; 32 * i < count; i++)
        if (storage->callers[i] != 0) input = detail::combine<T>(op, input, storage->totals[i]);
    }
    return input;
  }

  template <class Op> __device__ T reduce_row(T *values, int count, unsigned given, Op op) {
    for (int gap = 1; gap < 32; gap *= 2)
      for (int i = 0; i + gap < count; i += 2 * gap) {
        if ((given >> (i + gap) & 1) == 0) continue;
        if (given >> i & 1) values[i] = detail::combine<T>(op, values[i], values[i + gap]);
        else values[i] = values[i + gap];
        given |= 1u << i;
      }
    return values[0];
  }
#endif
};

}  // namespace cub

#endif
