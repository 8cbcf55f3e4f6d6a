// Keeps the state of rand() and random() from the driver. One that is built on LLVM seeds glibc's and draws from it
// when it compiles kernels.
#ifndef KERNPORT_OPENCL_RUNTIME_RANDOM_H
#define KERNPORT_OPENCL_RUNTIME_RANDOM_H

#include "status.h"

namespace kernport::runtime {

// While one of these lives, the C library draws from a spare state.
class SpareRandom {
 public:
#if defined(__GLIBC__) && !defined(KERNPORT_OWN_RANDOM)
  SpareRandom() : kept(initstate(unsigned(size_t(this)), (char *)spare, sizeof spare)) {}
  ~SpareRandom() { setstate(kept); }

 private:
  int32_t spare[32];
  char *const kept;
#endif
};

// The program gets a state of its own, with glibc's sequence, which its other threads can use during a build too.
// A shared library of the program's would not see this state, so it is not the default.
#if defined(KERNPORT_OWN_RANDOM) && defined(__GLIBC__)
class Random {
 public:
  Random() {
    pthread_mutex_lock(&mutex);
    if (!data.state) initstate_r(1, (char *)first_state, sizeof first_state, &data);
  }
  Random(const Random &) = delete;
  ~Random() { pthread_mutex_unlock(&mutex); }

  long next() const {
    int32_t value;
    return random_r(&data, &value), value;
  }
  void seed(unsigned value) const { srandom_r(value, &data); }
  // These return the array that was in use. Its first word comes before the state.
  char *start(unsigned value, char *state, size_t size) const {
    char *old = (char *)(data.state - 1);
    return initstate_r(value, state, size, &data) ? nullptr : old;
  }
  char *resume(char *state) const {
    char *old = (char *)(data.state - 1);
    return setstate_r(state, &data) ? nullptr : old;
  }

 private:
  static inline pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static inline random_data data;
  static inline int32_t first_state[32];
};

// The symbols are hidden, so the driver still reaches the C library's.
#define KERNPORT_REPLACE(Result, name, parameters, body)                                    \
  __attribute__((weak, visibility("hidden"))) Result own_##name parameters __asm__(#name); \
  Result own_##name parameters { return Random().body; }
KERNPORT_REPLACE(int, rand, (), next())
KERNPORT_REPLACE(long, random, (), next())
KERNPORT_REPLACE(void, srand, (unsigned value), seed(value))
KERNPORT_REPLACE(void, srandom, (unsigned value), seed(value))
KERNPORT_REPLACE(char *, initstate, (unsigned value, char *state, size_t size), start(value, state, size))
KERNPORT_REPLACE(char *, setstate, (char *state), resume(state))
#undef KERNPORT_REPLACE
#endif

}  // namespace kernport::runtime

#endif
