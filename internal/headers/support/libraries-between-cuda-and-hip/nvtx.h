// What NVTX has and ROCTX lacks. These calls only label a profile, so an event keeps its message and
// loses its colour, category and payload, and the naming calls do nothing.
#ifndef KERNPORT_NVTX_H
#define KERNPORT_NVTX_H

// Profiling is often optional, so a build without the library gets nothing from here.
#if (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)) && __has_include(<roctracer/roctx.h>)
#include <roctracer/roctx.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };
enum {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
};

typedef struct {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  union {
    const char *ascii;
    const void *unicode, *registered;
  } message;
} nvtxEventAttributes_t;

static inline const char *kernport_nvtx_message(const nvtxEventAttributes_t *event) {
  return event->messageType == NVTX_MESSAGE_TYPE_ASCII ? event->message.ascii : "";
}
static inline void nvtxMarkEx(const nvtxEventAttributes_t *event) { roctxMarkA(kernport_nvtx_message(event)); }
static inline int nvtxRangePushEx(const nvtxEventAttributes_t *event) { return roctxRangePushA(kernport_nvtx_message(event)); }
static inline roctx_range_id_t nvtxRangeStartEx(const nvtxEventAttributes_t *event) {
  return roctxRangeStartA(kernport_nvtx_message(event));
}
#elif __has_include(<nvtx3/nvToolsExt.h>) && !defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__)
#include <nvtx3/nvToolsExt.h>
#endif

#define KERNPORT_NVTX_NAME(object, name) ((void)(object), (void)(name))

#endif
