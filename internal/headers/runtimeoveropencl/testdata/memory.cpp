#include "test.h"

#define UP API(MemcpyHostToDevice)
#define DOWN API(MemcpyDeviceToHost)
#define ACROSS API(MemcpyDeviceToDevice)

CASE(copies) {
  int host[6] = {1, 2, 3, 4, 5, 6}, back[6] = {};
  int *a = device_array<int>(6), *b = device_array<int>(6);
  EXPECT((size_t)a % 256 == 0);
  OK(MemcpyAsync(a, host, sizeof host, UP));
  host[1] = 0;
  OK(Memcpy(b + 1, a + 1, 4 * sizeof(int), ACROSS));
  OK(Memset(b + 2, 0x101, sizeof(int)));
  OK(Memcpy(b + 3, b + 4, 2 * sizeof(int), API(MemcpyDefault)));
  OK(Memcpy(back, b, sizeof back, API(MemcpyDefault)));
  const int want[] = {0, 2, 0x01010101, 5, 0, 0};
  EXPECT(!memcmp(back, want, sizeof want));
  OK(Memcpy(back, host, sizeof host, API(MemcpyHostToHost)));
  EXPECT(back[5] == 6);
#ifdef HIP
  OK(MemsetD32(a, -2, 6));
  OK(MemsetD16(a + 1, 3, 2));
  OK(MemcpyDtoH(back, a, sizeof back));
  EXPECT(back[0] == -2 && back[1] == 0x30003 && back[5] == -2);
#endif
}

CASE(pitched) {
  char *plane, text[3][4] = {"abc", "def", "ghi"}, back[3][3] = {};
  size_t pitch;
  OK(MallocPitch(&plane, &pitch, 3, 3));
  EXPECT(pitch >= 3 && pitch % 256 == 0);
  OK(Memcpy2D(plane, pitch, text, 4, 3, 3, UP));
  OK(Memset2D(plane + pitch + 1, pitch, '-', 1, 2));
  OK(Memcpy2DAsync(back, 3, plane, pitch, 3, 3, DOWN));
  EXPECT(!memcmp(back, "abcd-fg-i", 9));
  FAILS(ErrorInvalidPitchValue, Memcpy2D(plane, pitch, text, 2, 3, 1, UP));
  FAILS(ErrorInvalidValue, Memcpy2D(plane + pitch, pitch, text, 4, 3, 3, UP));

  API(PitchedPtr) box;
  OK(Malloc3D(&box, {3, 2, 3}));
  OK(Memset3D(box, '.', {3, 2, 3}));
  char flat[19] = "01234567";
  API(Memcpy3DParms) in = {}, out = {};
  in.srcPtr = {flat, 2, 2, 2}, in.dstPtr = box, in.dstPos = {1, 0, 1}, in.extent = {2, 2, 2}, in.kind = UP;
  out.srcPtr = box, out.dstPtr = {flat, 3, 3, 2}, out.extent = {3, 2, 3}, out.kind = DOWN;
  OK(Memcpy3D(&in));
  OK(Memcpy3D(&out));
  EXPECT(!strcmp(flat, ".......01.23.45.67"));
  in.dstPos.z = 2;
  FAILS(ErrorInvalidValue, Memcpy3D(&in));
}

CASE(bad_memory) {
  int host[4], *data = device_array<int>(4), *none = host;
  FAILS(ErrorMemoryAllocation, Malloc(&none, size_t(1) << 50));
  FAILS(ErrorMemoryAllocation, MallocManaged(&none, ~size_t(0)));
  FAILS(ErrorMemoryAllocation, MallocHost(&none, size_t(1) << 50));
  size_t pitch;
  FAILS(ErrorMemoryAllocation, MallocPitch(&none, &pitch, size_t(1) << 40, size_t(1) << 40));
  OK(Malloc(&none, 0));
  EXPECT(!none);
  FAILS(ErrorInvalidValue, Malloc((void **)nullptr, 4));
  FAILS(ErrorInvalidValue, Memcpy(host, data, 4, UP));
  FAILS(ErrorInvalidValue, Memcpy(data, nullptr, 4, UP));
  FAILS(ErrorInvalidValue, Memcpy(data + 1, host, sizeof host, UP));
  FAILS(ErrorInvalidValue, Memcpy(host, data, ~size_t(0), DOWN));
  FAILS(ErrorInvalidMemcpyDirection, Memcpy(host, data, 4, API(MemcpyKind)(7)));
  FAILS(ErrorInvalidValue, Memset(host, 0, 4));
  FAILS(ErrorInvalidValue, Memset(data, 0, 17));
  FAILS(ErrorInvalidValue, Free(data + 1));
  FAILS(ErrorInvalidValue, Free(host));
  FAILS(ErrorInvalidValue, FreeHost(data));
  FAILS(ErrorHostMemoryNotRegistered, HostUnregister(host));
  OK(Memcpy(nullptr, nullptr, 0, UP));
  OK(Free(nullptr));
  OK(Free(data));
  EXPECT(API(Free)(data) == API(ErrorInvalidValue));
  OK(DeviceSynchronize());
  LAST(ErrorInvalidValue);
  FAILS(ErrorInvalidValue, Memcpy(host, data, 4, DOWN));
  EXPECT(!strcmp(API(GetErrorName)(API(ErrorMemoryAllocation)), EITHER("cudaErrorMemoryAllocation", "hipErrorOutOfMemory")));
  EXPECT(!strcmp(API(GetErrorString)(API(ErrorInvalidValue)), "invalid argument"));
}

static void use_from_both_sides(int *host, int *device) {
  int *other = device_array<int>(2);
  host[0] = host[33] = 3;
  LAUNCH(scale, 1, 1)(device, 2, 1);
  LAUNCH(scale, 1, 2)(device + 32, 10, 0);
  OK(DeviceSynchronize());
  EXPECT(host[0] == 7 && host[33] == 31);
  OK(Memcpy(other, host, sizeof(int), API(MemcpyDefault)));
  OK(Memset(device, 0, sizeof(int)));
  OK(Memcpy(host + 1, other, sizeof(int), API(MemcpyDefault)));
  EXPECT(host[0] == 0 && host[1] == 7);
}

CASE(host_memory) {
  int *managed, *pinned, *mapped, *alias;
  static int plain[64];
  OK(MallocManaged(&managed, sizeof plain));
  OK(MemPrefetchAsync(managed, sizeof plain, 0));
  OK(MemAdvise(managed, sizeof plain, API(MemAdviseSetReadMostly), 0));
  use_from_both_sides(managed, managed);
  OK(MallocHost(&pinned, sizeof plain));
  use_from_both_sides(pinned, pinned);
  OK(HostAlloc(&mapped, sizeof plain, EITHER(cudaHostAllocMapped, hipHostMallocMapped)));
  OK(HostGetDevicePointer(&alias, mapped, 0));
  use_from_both_sides(mapped, alias);
  OK(HostRegister(plain, sizeof plain, API(HostRegisterMapped)));
  FAILS(ErrorHostMemoryAlreadyRegistered, HostRegister(plain + 1, 4, 0));
  OK(HostGetDevicePointer(&alias, plain, 0));
  use_from_both_sides(plain, alias);

  EITHER(cudaPointerAttributes, hipPointerAttribute_t) attributes;
  OK(PointerGetAttributes(&attributes, managed + 1));
  EXPECT(EITHER(attributes.type == cudaMemoryTypeManaged, attributes.isManaged) && attributes.hostPointer == managed + 1);
  OK(HostUnregister(plain));
  OK(FreeHost(mapped));
  OK(FreeHost(pinned));
  OK(Free(managed));
}

struct Links {
  int *direct;
  int **indirect;
};

static void follow(Links links) {
  static kernport::Program program("links.cu", {R"(
    typedef struct { __global int *direct; __global int *__global *indirect; } Links;
    __kernel void follow(Links links) { **links.indirect += *links.direct; })"},
                                   kernport::needs_svm);
  kernport::launch(program, "follow", links);
}

CASE(stored_pointers) {
  int *device = device_array<int>(4), **table = device_array<int *>(1), *managed;
  OK(MallocManaged(&managed, sizeof(int)));
  *managed = 30;
  OK(Memcpy(table, &managed, sizeof managed, UP));
  LAUNCH(scale, 1, 4)(device, 0, 9);
  LAUNCH(follow, 1, 1)({device + 3, table});
  OK(DeviceSynchronize());
  EXPECT(*managed == 42);
  OK(Free(managed));
}

CASE(stored_host_pointer) {
  static int plain = 5;
  int *alias, **table = device_array<int *>(1);
  OK(HostRegister(&plain, sizeof plain, API(HostRegisterMapped)));
  OK(HostGetDevicePointer(&alias, &plain, 0));
  OK(Memcpy(table, &alias, sizeof alias, UP));
  LAUNCH(follow, 1, 1)({alias, table});
  OK(DeviceSynchronize());
  EXPECT(plain == 10);
}

CASE(pools) {
  size_t before, after, total;
  uint64_t used, threshold = 77;
  API(MemPool_t) pool;
  int *data;
  OK(MemGetInfo(&before, &total));
  OK(DeviceGetDefaultMemPool(&pool, 0));
  OK(MemPoolSetAttribute(pool, API(MemPoolAttrReleaseThreshold), &threshold));
  OK(MallocAsync(&data, 4096, pool, 0));
  OK(MemGetInfo(&after, &total));
  EXPECT(before - after == 4096);
  OK(FreeAsync(data, 0));
  const uint64_t wanted[][2] = {{API(MemPoolAttrReleaseThreshold), 77}, {API(MemPoolAttrUsedMemCurrent), 0}, {API(MemPoolAttrUsedMemHigh), 4096}};
  for (auto &row : wanted) {
    OK(MemPoolGetAttribute(pool, API(MemPoolAttr)(row[0]), &used));
    EXPECT(used == row[1]);
  }
}

CASE(properties) {
  EITHER(cudaDeviceProp, hipDeviceProp_t) p;
  int count, lanes;
  size_t limit;
  OK(GetDeviceCount(&count));
  OK(GetDeviceProperties(&p, 0));
  OK(DeviceGetAttribute(&lanes, EITHER(cudaDevAttrWarpSize, hipDeviceAttributeWarpSize), 0));
  EXPECT(*p.name && p.warpSize == EITHER(32, 64) && lanes == p.warpSize && p.maxThreadsPerBlock == 1024 && p.multiProcessorCount > 0);
  FAILS(ErrorInvalidDevice, SetDevice(count));
  FAILS(ErrorInvalidDevice, GetDeviceProperties(&p, -1));
  OK(DeviceSetLimit(API(LimitMallocHeapSize), 123));
  OK(DeviceGetLimit(&limit, API(LimitMallocHeapSize)));
  EXPECT(limit == 123);
}

CASE(device_count) {
  int count = -1;
  const API(Error_t) error = API(GetDeviceCount)(&count);
  printf("%d %d\n", count, error);
  API(GetLastError)();
}

CASE(two_devices) {
  int *first = device_array<int>(1), can;
  LAUNCH(scale, 1, 1)(first, 0, 4);
  OK(SetDevice(1));
  int *second = device_array<int>(1);
  OK(MemcpyPeer(second, 1, first, 0, sizeof(int)));
  LAUNCH(scale, 1, 1)(second, 2, 0);
  EXPECT(fetch(second) == 8);
  OK(DeviceCanAccessPeer(&can, 1, 0));
  EXPECT(can);
  OK(DeviceEnablePeerAccess(0, 0));
  FAILS(ErrorPeerAccessAlreadyEnabled, DeviceEnablePeerAccess(0, 0));
  OK(DeviceReset());
  OK(SetDevice(0));
  EXPECT(fetch(first) == 4);
}

static struct Global {
  int *data = getenv("GLOBAL_OBJECT") ? device_array<int>(1) : nullptr;
  ~Global() {
    if (!data) return;
    printf("after main %d\n", fetch(data));
    OK(Free(data));
  }
} global;

CASE(global_object) { LAUNCH(scale, 1, 1)(global.data, 0, 6); }
