// How the files of this folder define the calls that the toolkit's headers declare. They serve
// both vendors: __KP(Malloc) is cudaMalloc or hipMalloc.
#ifndef KERNPORT_OPENCL_CALLS_DEFINE_H
#define KERNPORT_OPENCL_CALLS_DEFINE_H

#include "../runtime/status.h"

namespace kernport::runtime {

template <class Body> __KP(Error_t) call(Body body) {
  Locked locked;
  return (__KP(Error_t))record(body());
}

}  // namespace kernport::runtime

#define KERNPORT_CALL(name, ...) inline __KP(Error_t) __KP(name)(__VA_ARGS__)

// A call's body, which runs under the lock and returns a Status.
#define KERNPORT_BODY(...)                                                                \
  {                                                                                       \
    namespace rt = ::kernport::runtime;                                                   \
    return rt::call([&]() -> rt::Status __VA_ARGS__);                                     \
  }
#define KERNPORT_RETURN(...) KERNPORT_BODY({ return __VA_ARGS__; })

#endif
