// Errors. What CUDA would refuse returns CUDA's code. What CUDA would do and this device cannot
// stops the program, since many programs never look at a code.
#ifndef KERNPORT_OPENCL_RUNTIME_STATUS_H
#define KERNPORT_OPENCL_RUNTIME_STATUS_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#include <CL/cl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// The functions through which a program reaches most of the runtime. `kernport run` compiles them once, and a unit only declares them.
#if defined(KERNPORT_DECLARE_ENTRIES)
#define KERNPORT_ENTRY
#define KERNPORT_ENTRY_BODY(...) ;
#elif defined(KERNPORT_DEFINE_ENTRIES)
#define KERNPORT_ENTRY __attribute__((used)) inline
#define KERNPORT_ENTRY_BODY(...) __VA_ARGS__
#else
#define KERNPORT_ENTRY inline
#define KERNPORT_ENTRY_BODY(...) __VA_ARGS__
#endif

// Each row has the name here, the number that both vendors use, their names, and CUDA's text.
#define KERNPORT_STATUSES(ROW)                                                                                         \
  ROW(success, 0, Success, Success, "no error")                                                                        \
  ROW(invalid_value, 1, ErrorInvalidValue, ErrorInvalidValue, "invalid argument")                                      \
  ROW(out_of_memory, 2, ErrorMemoryAllocation, ErrorOutOfMemory, "out of memory")                                      \
  ROW(invalid_configuration, 9, ErrorInvalidConfiguration, ErrorInvalidConfiguration, "invalid configuration argument") \
  ROW(invalid_pitch, 12, ErrorInvalidPitchValue, ErrorInvalidPitchValue, "invalid pitch argument")                     \
  ROW(invalid_symbol, 13, ErrorInvalidSymbol, ErrorInvalidSymbol, "invalid device symbol")                             \
  ROW(invalid_texture, 18, ErrorInvalidTexture, ErrorInvalidTexture, "invalid texture reference")                      \
  ROW(invalid_channels, 20, ErrorInvalidChannelDescriptor, ErrorInvalidChannelDescriptor, "invalid channel descriptor")\
  ROW(invalid_direction, 21, ErrorInvalidMemcpyDirection, ErrorInvalidMemcpyDirection,                                 \
      "invalid copy direction for memcpy")                                                                             \
  ROW(invalid_filter, 26, ErrorInvalidFilterSetting, ErrorInvalidFilterSetting,                                        \
      "linear filtering not supported for non-float type")                                                             \
  ROW(invalid_norm, 27, ErrorInvalidNormSetting, ErrorInvalidNormSetting,                                              \
      "read as normalized float not supported for 32-bit non float type")                                              \
  ROW(missing_configuration, 52, ErrorMissingConfiguration, ErrorMissingConfiguration,                                 \
      "__global__ function call is not configured")                                                                    \
  ROW(invalid_function, 98, ErrorInvalidDeviceFunction, ErrorInvalidDeviceFunction, "invalid device function")         \
  ROW(no_device, 100, ErrorNoDevice, ErrorNoDevice, "no OpenCL device is detected")                                    \
  ROW(invalid_device, 101, ErrorInvalidDevice, ErrorInvalidDevice, "invalid device ordinal")                           \
  ROW(unsupported_limit, 215, ErrorUnsupportedLimit, ErrorUnsupportedLimit,                                            \
      "limit is not supported on this architecture")                                                                   \
  ROW(invalid_handle, 400, ErrorInvalidResourceHandle, ErrorInvalidHandle, "invalid resource handle")                  \
  ROW(not_ready, 600, ErrorNotReady, ErrorNotReady, "device not ready")                                                \
  ROW(illegal_address, 700, ErrorIllegalAddress, ErrorIllegalAddress, "an illegal memory access was encountered")      \
  ROW(misaligned_address, 716, ErrorMisalignedAddress, ErrorMisalignedAddress, "misaligned address")                   \
  ROW(peer_enabled, 704, ErrorPeerAccessAlreadyEnabled, ErrorPeerAccessAlreadyEnabled,                                 \
      "peer access is already enabled")                                                                                \
  ROW(peer_not_enabled, 705, ErrorPeerAccessNotEnabled, ErrorPeerAccessNotEnabled, "peer access has not been enabled") \
  ROW(failed_assert, 710, ErrorAssert, ErrorAssert, "device-side assert triggered")                                    \
  ROW(trapped, 719, ErrorLaunchFailure, ErrorLaunchFailure, "unspecified launch failure")                              \
  ROW(already_registered, 712, ErrorHostMemoryAlreadyRegistered, ErrorHostMemoryAlreadyRegistered,                     \
      "part or all of the requested memory range is already mapped")                                                   \
  ROW(not_registered, 713, ErrorHostMemoryNotRegistered, ErrorHostMemoryNotRegistered,                                 \
      "pointer does not correspond to a registered memory region")

// Codes that this runtime never returns, and that programs return themselves.
#define KERNPORT_OTHER_STATUSES(ROW)                                                                                 \
  ROW(, 3, ErrorInitializationError, ErrorNotInitialized, "initialization error")                                    \
  ROW(, 17, ErrorInvalidDevicePointer, ErrorInvalidDevicePointer, "invalid device pointer")                          \
  ROW(, 701, ErrorLaunchOutOfResources, ErrorLaunchOutOfResources, "too many resources requested for launch")        \
  ROW(, 801, ErrorNotSupported, ErrorNotSupported, "operation not supported")                                        \
  ROW(, 999, ErrorUnknown, ErrorUnknown, "unknown error")

namespace kernport::runtime {

static_assert(sizeof(void *) == 8, "kernels expect 64-bit pointers and size_t");

#define KERNPORT_ROW(name, number, ...) name = number,
enum Status { KERNPORT_STATUSES(KERNPORT_ROW) };
#undef KERNPORT_ROW

inline thread_local Status last_error = success;

// `kernport run --lanes 64` keeps ROCm's limits, and the faults of 6.4 and 7.2.
#ifdef KERNPORT_ROCM_MODEL
constexpr bool models_rocm = true;
#else
constexpr bool models_rocm = false;
#endif

// Before HIP 7, a call that succeeds clears the last error.
inline Status record(Status status) {
  if ((status != success || models_rocm) && status != not_ready) last_error = status;
  return status;
}

// Destructors do not run, since they may call the runtime, whose lock is held.
[[noreturn]] __attribute__((format(printf, 1, 2))) inline void fatal(const char *format, ...) {
  fflush(nullptr);
  va_list values;
  va_start(values, format);
  fputs("kernport: ", stderr);
  vfprintf(stderr, format, values);
  fputs("\n", stderr);
  va_end(values);
  fflush(stderr);
  _Exit(1);
}

inline void check(cl_int error, const char *action) {
  if (error != CL_SUCCESS) fatal("OpenCL error %d while %s", error, action);
}

// One lock guards all of the runtime's state. Calls give it up while they wait for a stream.
inline pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;

struct Locked {
  Locked() { pthread_mutex_lock(&state_lock); }
  ~Locked() { pthread_mutex_unlock(&state_lock); }
};

struct Unlocked {
  Unlocked() { pthread_mutex_unlock(&state_lock); }
  ~Unlocked() { pthread_mutex_lock(&state_lock); }
};

}  // namespace kernport::runtime

#endif
