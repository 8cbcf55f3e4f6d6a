// What a program may count on, and the names that it may take for itself. It includes every header first.
using namespace std;
namespace cg = cooperative_groups;

int read, write, open, close, link, sleep, pipe, sync, mmap, optarg, vector, map, list, count, rt, runtime, success, fatal, Stream, Status;
enum { MAP_FILE, PROT_READ, O_RDONLY };

struct __align__(16) Padded {
  char c;
};
__host__ __device__ __forceinline__ int twice(int x) { return 2 * x; }

static_assert(alignof(Padded) == 16 && sizeof(float3) == 12);
static_assert(max(-1, 1u) == 4294967295u && min(1, 2.5) == 1.0 && min(2, 3) == 2 && min<float>(2, 3.0) == 2 && ullmax(1, 2) == 2);

int main() { return !(rsqrtf(4) == 0.5f && max(NAN, 1.0) == 1 && strlen("ab") == 2 && __half2float(__float2half(1.5f)) == 1.5f && twice(1) == 2); }
