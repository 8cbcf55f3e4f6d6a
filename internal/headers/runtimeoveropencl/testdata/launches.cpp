#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "test.h"

static kernport::Program &program() {
  static kernport::Program kernels("kernels.cu", {"#define EARLIER_PIECE 2\n",
#include "kernels.cl"
                                                 },
                                   kernport::needs_double);
  return kernels;
}

struct Mixed {
  char tag;
  double weight;
  short list[3];
};
struct Empty {};

__global__ void scale(int *__restrict__ data, int factor, int term) { kernport::launch(program(), "scale", data, factor, term); }
__global__ void __launch_bounds__(1) arguments(double *out, bool flag, Mixed mixed, Empty empty, size_t size, const int *null, float2 pair) {
  kernport::launch(program(), "arguments", out, flag, mixed, empty, size, null, pair);
}
template <class T, int> __global__ void shape(T *out) { kernport::launch(program(), "shape", out); }
static void reverse(int *data, int count) { kernport::launch(program(), "reverse", data, count); }
static void roomy(int *data) { kernport::launch(program(), "roomy", data); }
static void slow(int *out, int rounds) { kernport::launch(program(), "slow", out, rounds); }
static void greet(int number) { kernport::launch(program(), "greet", number); }

CASE(launches) {
  double *out = device_array<double>(1);
  LAUNCH(arguments, 1, 1)(out, true, {2, 0.5, {0, 0, 4}}, {}, size_t(1) << 40, nullptr, make_float2(0, 8));
  EXPECT(fetch(out) == 1 + 2 + 0.5 + 4 + double(size_t(1) << 40) + 8 + 2 * KERNPORT_LANES);

  int *cells = device_array<int>(2 * 3 * 4 * 5);
#ifdef HIP
  hipLaunchKernelGGL(HIP_KERNEL_NAME(shape<int, 1>), dim3(2, 1, 3), dim3(4, 5), 0, 0, cells);
#else
  LAUNCH((shape<int, 1>), dim3(2, 1, 3), dim3(4, 5))(cells);
#endif
  EXPECT(fetch(cells) == 2 && fetch(cells + 119) == 242);

  int *data = device_array<int>(64);
  auto inner = [&] { return LAUNCH(scale, 1, 64)(data, 0, 0), 2; };
  LAUNCH(scale, 1, 2)(data, inner(), 100);
  EXPECT(fetch(data + 1) == 103 && fetch(data + 63) == 63);
  LAUNCH(reverse, 1, 64, 64 * sizeof(int))(data, 64);
  LAUNCH(reverse, 1, 64)(data, 0);
  EXPECT(fetch(data) == 63 && fetch(data + 63) == 100);
  LAUNCH(scale, 1, 2)(data + 32, 0, 500);
  EXPECT(fetch(data + 31) == 32 && fetch(data + 33) == 501);

  int factor = 0, term = 9;
  void *list[] = {&data, &factor, &term};
  OK(LaunchKernel(scale, 2, 2, list, 0, 0));
  EXPECT(fetch(data + 3) == 12);
  FAILS(ErrorInvalidConfiguration, LaunchKernel(scale, 1, 2048, list));
  FAILS(ErrorInvalidDeviceFunction, LaunchKernel(+[] {}, 1, 1, list));
}

CASE(unaligned_pointer) {
  int *data = device_array<int>(8);
  LAUNCH(scale, 1, 2)(data + 3, 0, 5);
  EXPECT(fetch(data + 2) == 0 && fetch(data + 4) == 6);
}

CASE(bad_launches) {
  int *data = device_array<int>(2048);
  const dim3 shapes[][2] = {{1, 1025}, {1, {32, 33}}, {0, 1}, {1, {1, 0}}, {0x80000000u, 1}, {1, {65536, 65536}},
                            {1, {1, 1, EITHER(65, 1025)}}, {{1, EITHER(65536, 0)}, 1}};
  for (auto &bad : shapes) {
    LAUNCH(scale, bad[0], bad[1])(data, 1, 1);
    OK(DeviceSynchronize());
    LAST(ErrorInvalidConfiguration);
  }
  LAUNCH(reverse, 1, 1, EITHER(48, 64) * 1024 + 1)(data, 1);
  LAST(ErrorInvalidValue);
  LAUNCH(roomy, 1, 1, EITHER(48, 64) * 1024)(data);
  LAST(ErrorInvalidValue);
  LAUNCH(scale, 1, 1, 0, (API(Stream_t))data)(data, 1, 1);
  LAST(ErrorInvalidResourceHandle);
  scale(data, 1, 1);
  LAST(ErrorMissingConfiguration);
  EXPECT(fetch(data) == 0 && fetch(data + 1) == 0);
}

CASE(kernel_queries) {
  API(FuncAttributes) attributes;
  OK(FuncGetAttributes(&attributes, roomy));
  EXPECT(attributes.sharedSizeBytes == 28 * 1024 && attributes.maxThreadsPerBlock == 1024);
  int blocks, grid, block;
  OK(OccupancyMaxActiveBlocksPerMultiprocessor(&blocks, arguments, 256, 0));
  EXPECT(blocks == 8);
  OK(OccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, 256, 1 << 20));
  EXPECT(blocks == 0);
  OK(OccupancyMaxPotentialBlockSize(&grid, &block, shape<int, 1>, 0, 512));
  EXPECT(block == 512 && grid >= 4);
  OK(FuncSetCacheConfig(scale, API(FuncCachePreferL1)));
  FAILS(ErrorInvalidValue, FuncSetAttribute(reverse, API(FuncAttributeMaxDynamicSharedMemorySize), 1 << 20));
}

CASE(much_shared) {
  int *data = device_array<int>(2);
  OK(FuncSetAttribute(reverse, API(FuncAttributeMaxDynamicSharedMemorySize), 64 * 1024));
  LAUNCH(scale, 1, 2)(data, 0, 0);
  LAUNCH(reverse, 1, 2, 64 * 1024)(data, 2);
  EXPECT(fetch(data) == 1);
}

// Long enough that a command which fails to wait gets ahead.
static int rounds() { return getenv("ROUNDS") ? atoi(getenv("ROUNDS")) : 20000000; }

CASE(streams) {
  API(Stream_t) blocking, free;
  OK(StreamCreate(&blocking));
  OK(StreamCreateWithPriority(&free, API(StreamNonBlocking), -1));
  int *data = device_array<int>(6);
  LAUNCH(slow, 1, 1, 0, blocking)(data, rounds());
  EXPECT(fetch(data) == 7);
  LAUNCH(slow, 1, 1)(data + 2, rounds());
  LAUNCH(scale, 1, 1, 0, blocking)(data + 2, 2, 0);
  OK(StreamSynchronize(blocking));
  OK(StreamQuery(blocking));
  EXPECT(fetch(data + 2) == 14);

  API(Event_t) start, end, untimed;
  float time;
  OK(EventCreate(&start));
  OK(EventCreate(&end));
  OK(EventCreateWithFlags(&untimed, API(EventDisableTiming)));
  OK(EventQuery(start));
  FAILS(ErrorInvalidResourceHandle, EventElapsedTime(&time, start, end));
  OK(EventRecord(start));
  LAUNCH(slow, 1, 1)(data + 4, rounds());
  OK(EventRecord(end));
  OK(StreamWaitEvent(free, end, 0));
  LAUNCH(scale, 1, 1, 0, free)(data + 4, 3, 0);
  OK(EventRecord(untimed, free));
  while (API(EventQuery)(untimed) == API(ErrorNotReady)) OK(GetLastError());
  OK(EventSynchronize(end));
  OK(StreamQuery(free));
  OK(StreamQuery(0));
  EXPECT(fetch(data + 4) == 21);
  OK(EventElapsedTime(&time, start, end));
  EXPECT(time > 0 && time < 600000);
  FAILS(ErrorInvalidResourceHandle, EventElapsedTime(&time, start, untimed));

  int *pinned;
  OK(MallocHost(&pinned, sizeof(int)));
  OK(MemcpyAsync(pinned, data + 4, sizeof(int), API(MemcpyDeviceToHost), free));
  OK(LaunchHostFunc(free, [](void *value) { *(int *)value += 1; }, pinned));
  OK(StreamAddCallback(free, [](API(Stream_t), API(Error_t), void *value) { *(int *)value *= 2; }, pinned, 0));
  OK(MemcpyAsync(data, pinned, sizeof(int), API(MemcpyHostToDevice), free));
  OK(StreamDestroy(free));
  OK(DeviceSynchronize());
  EXPECT(fetch(data) == 44);
  FAILS(ErrorInvalidResourceHandle, StreamSynchronize(free));
  OK(EventDestroy(end));
  FAILS(ErrorInvalidResourceHandle, EventRecord(end));
  OK(StreamSynchronize(API(StreamPerThread)));
  OK(StreamDestroy(blocking));
}

// A host function holds its stream, and neither the caller nor a stream that does not block.
CASE(held_stream) {
  static std::atomic<bool> released;
  API(Stream_t) held;
  OK(StreamCreateWithFlags(&held, API(StreamNonBlocking)));
  int *data = device_array<int>(1);
  OK(DeviceSynchronize());
  OK(LaunchHostFunc(held, [](void *) { while (!released) std::this_thread::yield(); }, nullptr));
  LAUNCH(scale, 1, 1, 0, held)(data, 0, 5);
  EXPECT(API(StreamQuery)(held) == API(ErrorNotReady) && fetch(data) == 0);
  released = true;
  OK(StreamSynchronize(held));
  EXPECT(fetch(data) == 5);
}

CASE(threads) {
  std::vector<std::thread> workers;
  for (int id = 1; id <= 4; id++)
    workers.emplace_back([id] {
      API(Stream_t) stream;
      OK(StreamCreate(&stream));
      for (int round = 0; round < 10; round++) {
        int *data = device_array<int>(1);
        for (int i = 0; i < 20; i++) LAUNCH(scale, 1, 1, 0, stream)(data, 1, id);
        EXPECT(fetch(data) == 20 * id);
        OK(Free(data));
      }
      OK(StreamDestroy(stream));
    });
  for (auto &worker : workers) worker.join();
}

CASE(printing) {
  puts("host 1");
  LAUNCH(greet, 1, 1)(2);
  OK(DeviceSynchronize());
  puts("host 3");
  LAUNCH(greet, 1, 1)(4);
}

static void run_source(const char *source, unsigned needs = 0) {
  static kernport::Program kernels("user.cu", {source}, needs);
  kernport::configure(1, 1);
  kernport::launch(kernels, "k", 1.0);
}

CASE(windows_lines) {
  run_source("\r\n#endif\r\n  # include \"kernport/absent.h\"\r\n__kernel void k(long x) { printf(\"line %d\\n\", __LINE__); }\r\n"
             "#ifdef KERNPORT_EMBED\r\n");
}
CASE(random_numbers) {
  srand(5);
  const int first = rand(), second = rand();
  srand(5);
  EXPECT(rand() == first);
  run_source("__kernel void k(long x) {}");
  EXPECT(rand() == second);
}
CASE(broken_kernel) { run_source("#line 41 \"user.cu\"\n__kernel void k(long x) { undeclared = x; }"); }
CASE(wrong_size) { run_source("__kernel void k(int x) {}"); }
CASE(wrong_count) { run_source("__kernel void k() {}"); }
CASE(needs_much) { run_source("", kernport::needs_svm | kernport::needs_generic | kernport::needs_globals | kernport::needs_variables); }

// Prints the time of a launch divided by that of a bare enqueue, which sets the same arguments.
CASE(launch_cost) {
  namespace rt = kernport::runtime;
  int *data = device_array<int>(1);
  LAUNCH(scale, 1, 1)(data, 1, 1);
  cl_kernel kernel = clCreateKernel(rt::built(program(), 0).handle, "scale", nullptr);
  cl_command_queue queue = clCreateCommandQueue(rt::platform().context, rt::platform().devices[0], 0, nullptr);
  auto seconds = [&](auto launch) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < 2000; i++) launch();
    clFinish(queue);
    OK(DeviceSynchronize());
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  std::vector<double> ratios;
  for (int round = 0; round < 51; round++) {
    const double bare = seconds([&] {
      const size_t one[] = {1, 1, 1};
      const int number = 1;
      clSetKernelArgSVMPointer(kernel, 0, data);
      clSetKernelArg(kernel, 1, sizeof number, &number);
      clSetKernelArg(kernel, 2, sizeof number, &number);
      clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, one, one, 0, nullptr, nullptr);
    });
    ratios.push_back(seconds([&] { LAUNCH(scale, 1, 1)(data, 1, 1); }) / bare);
  }
  std::sort(ratios.begin(), ratios.end());
  printf("%f\n", ratios[ratios.size() / 2]);
}
