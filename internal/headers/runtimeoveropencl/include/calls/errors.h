// The calls for errors and versions.
#ifndef KERNPORT_OPENCL_CALLS_ERRORS_H
#define KERNPORT_OPENCL_CALLS_ERRORS_H

#include "../runtime/devices.h"
#include "define.h"

#define KERNPORT_QUOTED(name) #name
#define KERNPORT_NAME_OF(name) KERNPORT_QUOTED(name)

inline const char *__KP(GetErrorName)(__KP(Error_t) error) {
#define KERNPORT_ROW(name, number, cuda_name, hip_name, text) \
  if (error == number) return KERNPORT_NAME_OF(__KP_PICK(cuda##cuda_name, hip##hip_name));
  KERNPORT_STATUSES(KERNPORT_ROW)
  KERNPORT_OTHER_STATUSES(KERNPORT_ROW)
#undef KERNPORT_ROW
  return "unrecognized error code";
}

inline const char *__KP(GetErrorString)(__KP(Error_t) error) {
#define KERNPORT_ROW(name, number, cuda_name, hip_name, text) \
  if (error == number) return text;
  KERNPORT_STATUSES(KERNPORT_ROW)
  KERNPORT_OTHER_STATUSES(KERNPORT_ROW)
#undef KERNPORT_ROW
  return "unrecognized error code";
}

#undef KERNPORT_QUOTED
#undef KERNPORT_NAME_OF

// A kernel's failure is never cleared.
KERNPORT_INLINE_CALL(PeekAtLastError) {
  namespace rt = kernport::runtime;
  rt::Locked locked;
  return (__KP(Error_t))(rt::failures().status ? rt::failures().status : rt::last_error);
}

KERNPORT_INLINE_CALL(GetLastError) {
  const __KP(Error_t) error = __KP(PeekAtLastError)();
  kernport::runtime::last_error = kernport::runtime::success;
  return error;
}

KERNPORT_CALL(RuntimeGetVersion, int *version) KERNPORT_RETURN_REGARDLESS(rt::give(version, __KP_PICK(CUDART_VERSION, HIP_VERSION)))
KERNPORT_INLINE_CALL(DriverGetVersion, int *version) { return __KP(RuntimeGetVersion)(version); }

#endif
