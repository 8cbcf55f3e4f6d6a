// How the files of this folder define the calls that the toolkit's headers declare. They serve
// both vendors: __KP(Malloc) is cudaMalloc or hipMalloc.
#ifndef KERNPORT_OPENCL_CALLS_DEFINE_H
#define KERNPORT_OPENCL_CALLS_DEFINE_H

#include "../runtime/failures.h"

namespace kernport::runtime {

template <class Body> __KP(Error_t) call_regardless(Body body) {
  Locked locked;
  return (__KP(Error_t))record(body());
}

// A kernel's failure takes the place of the call, or of its result.
template <class Body> __KP(Error_t) call(Body body) {
  return call_regardless([&] {
    const Status status = failures().status ? success : body(), failure = known_failure();
    return failure ? failure : status;
  });
}

}  // namespace kernport::runtime

// The first takes a KERNPORT_BODY or the like, and the second a body in braces.
#define KERNPORT_CALL(name, ...) KERNPORT_ENTRY __KP(Error_t) __KP(name)(__VA_ARGS__)
#define KERNPORT_INLINE_CALL(name, ...) inline __KP(Error_t) __KP(name)(__VA_ARGS__)

// A call's body, which runs under the lock and returns a Status.
#define KERNPORT_BODY_THROUGH(caller, ...)                                                \
  {                                                                                       \
    namespace rt = ::kernport::runtime;                                                   \
    return rt::caller([&]() -> rt::Status __VA_ARGS__);                                   \
  }
#define KERNPORT_BODY(...) KERNPORT_ENTRY_BODY(KERNPORT_BODY_THROUGH(call, __VA_ARGS__))
#define KERNPORT_RETURN(...) KERNPORT_BODY({ return __VA_ARGS__; })

// The same for a call that still works after a kernel has failed.
#define KERNPORT_BODY_REGARDLESS(...) KERNPORT_ENTRY_BODY(KERNPORT_BODY_THROUGH(call_regardless, __VA_ARGS__))
#define KERNPORT_RETURN_REGARDLESS(...) KERNPORT_BODY_REGARDLESS({ return __VA_ARGS__; })

#endif
