// What the test programs share. They are written as kernport writes host code, for either vendor.
#ifndef TEST_H
#define TEST_H

#ifdef HIP
#include "opencl/hip/hip_runtime.h"
#define API(name) hip##name
#define EITHER(cuda, hip) hip
#else
#include "opencl/cuda_runtime.h"
#define API(name) cuda##name
#define EITHER(cuda, hip) cuda
#endif

#define EXPECT(...) ((__VA_ARGS__) ? void() : (printf("%s:%d: failed: %s\n", __FILE__, __LINE__, #__VA_ARGS__), exit(3)))
#define OK(...) EXPECT(API(__VA_ARGS__) == API(Success))
// The error is also the last error, once.
#define FAILS(error, ...) (EXPECT(API(__VA_ARGS__) == API(error)), LAST(error))
#define LAST(error) (EXPECT(API(PeekAtLastError)() == API(error)), EXPECT(API(GetLastError)() == API(error)), OK(GetLastError()))
#define LAUNCH(kernel, ...) kernport::configure(__VA_ARGS__), kernel

// main runs the cases that its arguments name.
struct Case {
  Case(const char *name, void (*run)()) : name(name), run(run), next(first) { first = this; }
  static inline Case *first;
  const char *name;
  void (*run)();
  Case *next;
};
#define CASE(name)                             \
  static void name##_case();                   \
  static Case name##_entry(#name, name##_case); \
  static void name##_case()

template <class T> T *device_array(size_t count) {
  T *array;
  OK(Malloc(&array, count * sizeof(T)));
  OK(Memset(array, 0, count * sizeof(T)));
  return array;
}

template <class T> T fetch(const T *pointer) {
  T value;
  OK(Memcpy(&value, pointer, sizeof value, API(MemcpyDeviceToHost)));
  return value;
}

// Sets data[i] to data[i] * factor + term + i, for each thread i.
void scale(int *data, int factor, int term);

#endif
