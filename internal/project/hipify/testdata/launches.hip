#include <hip/hip_runtime.h>

__global__ void none() {}
template <typename T, int N> __global__ void fill(T *p) { *p = N; }
template <int A, int B> int sum() { return A + B; }

#define GRID 1, 2
#define LAUNCH(kernel, ...) kernel<<<1, 2>>>(__VA_ARGS__);
#define FILL(p) do { fill<int, 3><<<1, 2>>>(p); } while (0)

void launch(int *p, hipStream_t stream) {
  none<<<1, 2>>>();
  none <<< dim3(1, 2), 3, 4 >>> ();
  fill<int, 2><<<dim3{1, 2}, sum<1, 2>(), 0, stream>>>(p);
  if (p)
    fill<int, 1><<<{1, 2}, 2>>>(
        p);
  else
    fill<int, 4><<<1, 2>>>
        (p);
  none<<<GRID>>>();
  (none<<<1, 2>>>(), none<<<1, 2>>>());
  LAUNCH(none)
  FILL(p);
}
