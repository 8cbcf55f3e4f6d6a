// The calls for streams and events.
#ifndef KERNPORT_OPENCL_CALLS_STREAMS_H
#define KERNPORT_OPENCL_CALLS_STREAMS_H

#include "../runtime/devices.h"
#include "../runtime/events.h"
#include "define.h"

KERNPORT_CALL(StreamCreateWithFlags, __KP(Stream_t) *stream, unsigned flags) KERNPORT_BODY({
  if (!stream || flags > rt::stream_non_blocking) return rt::invalid_value;
  return rt::give(stream, rt::create_stream(flags));
})
KERNPORT_INLINE_CALL(StreamCreate, __KP(Stream_t) *stream) { return __KP(StreamCreateWithFlags)(stream, 0); }
KERNPORT_CALL(StreamDestroy, __KP(Stream_t) stream) KERNPORT_RETURN(rt::destroy_stream(stream))

// There is one priority, to which any other is clamped.
KERNPORT_CALL(DeviceGetStreamPriorityRange, int *least, int *greatest)
KERNPORT_RETURN(rt::give(least, 0), rt::give(greatest, 0), rt::success)
KERNPORT_INLINE_CALL(StreamCreateWithPriority, __KP(Stream_t) *stream, unsigned flags, int) {
  return __KP(StreamCreateWithFlags)(stream, flags);
}

// The body of a call that has `found`, the stream that its handle names.
#define KERNPORT_IN_STREAM(...)                  \
  KERNPORT_BODY({                                \
    rt::Stream *found = rt::find_stream(stream); \
    if (!found) return rt::invalid_handle;       \
    return __VA_ARGS__;                          \
  })

KERNPORT_CALL(StreamGetPriority, __KP(Stream_t) stream, int *priority) KERNPORT_IN_STREAM(rt::give(priority, 0))
KERNPORT_CALL(StreamGetFlags, __KP(Stream_t) stream, unsigned *flags) KERNPORT_IN_STREAM(rt::give(flags, found->flags))
KERNPORT_CALL(StreamQuery, __KP(Stream_t) stream) KERNPORT_IN_STREAM(rt::query(*found))
KERNPORT_CALL(StreamSynchronize, __KP(Stream_t) stream) KERNPORT_IN_STREAM(rt::synchronize(*found), rt::success)
KERNPORT_CALL(StreamWaitEvent, __KP(Stream_t) stream, __KP(Event_t) event, unsigned)
KERNPORT_IN_STREAM(rt::await_event_in(*found, rt::find_event(event)))
KERNPORT_CALL(LaunchHostFunc, __KP(Stream_t) stream, __KP(HostFn_t) function, void *data)
KERNPORT_IN_STREAM(!function             ? rt::invalid_value
                   : rt::await_failure() ? rt::known_failure()
                                         : rt::call_in_order(*found, [=] { function(data); }))
KERNPORT_CALL(StreamAddCallback, __KP(Stream_t) stream, __KP(StreamCallback_t) callback, void *data, unsigned flags)
KERNPORT_IN_STREAM(!callback || flags ? rt::invalid_value : rt::call_in_order(*found, [=, status = rt::await_failure()] {
  callback(stream, (__KP(Error_t))status, data);
}))

KERNPORT_CALL(EventCreateWithFlags, __KP(Event_t) *event, unsigned flags)
KERNPORT_RETURN(event ? rt::give(event, rt::create_event(flags)) : rt::invalid_value)
KERNPORT_INLINE_CALL(EventCreate, __KP(Event_t) *event) { return __KP(EventCreateWithFlags)(event, 0); }
KERNPORT_CALL(EventDestroy, __KP(Event_t) event) KERNPORT_RETURN(rt::destroy_event(rt::find_event(event)))
KERNPORT_CALL(EventRecord, __KP(Event_t) event, __KP(Stream_t) stream)
KERNPORT_IN_STREAM(rt::record_event(rt::find_event(event), *found))
KERNPORT_CALL(EventQuery, __KP(Event_t) event) KERNPORT_RETURN(rt::query_event(rt::find_event(event)))
KERNPORT_CALL(EventSynchronize, __KP(Event_t) event) KERNPORT_RETURN(rt::await_event(rt::find_event(event)))
KERNPORT_CALL(EventElapsedTime, float *milliseconds, __KP(Event_t) start, __KP(Event_t) end)
KERNPORT_RETURN(rt::elapsed(milliseconds, rt::find_event(start), rt::find_event(end)))

#undef KERNPORT_IN_STREAM

#endif
