// The calls that choose, set up and reset devices.
#ifndef KERNPORT_OPENCL_CALLS_DEVICES_H
#define KERNPORT_OPENCL_CALLS_DEVICES_H

#include "../runtime/devices.h"
#include "define.h"

KERNPORT_CALL(GetDeviceCount, int *count) KERNPORT_BODY_REGARDLESS({
  if (rt::Status status = rt::give(count, rt::detected().devices.count)) return status;
  return *count ? rt::success : rt::no_device;
})
KERNPORT_CALL(GetDevice, int *device) KERNPORT_RETURN_REGARDLESS(rt::give(device, rt::current_device))
KERNPORT_CALL(SetDevice, int device)
KERNPORT_RETURN_REGARDLESS(rt::is_device(device) ? rt::give(&rt::current_device, device) : rt::invalid_device)
// The devices are all of one model.
KERNPORT_CALL(ChooseDevice, int *device, const __KP_PROPERTIES *properties)
KERNPORT_RETURN_REGARDLESS(properties ? rt::give(device, 0) : rt::invalid_value)

KERNPORT_CALL(DeviceSynchronize) KERNPORT_RETURN(rt::synchronize_device(rt::current_device), rt::success)
KERNPORT_CALL(DeviceReset) KERNPORT_RETURN_REGARDLESS(rt::reset(rt::current_device), rt::success)

KERNPORT_CALL(GetDeviceFlags, unsigned *flags) KERNPORT_RETURN(rt::give(flags, rt::settings().flags))
KERNPORT_CALL(SetDeviceFlags, unsigned flags)
KERNPORT_RETURN(flags > 0xff ? rt::invalid_value : rt::give(&rt::settings().flags, flags))
KERNPORT_CALL(DeviceGetLimit, size_t *value, __KP_LIMIT limit)
KERNPORT_RETURN((unsigned)limit < 7 ? rt::give(value, rt::settings().limits[limit]) : rt::unsupported_limit)
KERNPORT_CALL(DeviceSetLimit, __KP_LIMIT limit, size_t value)
KERNPORT_RETURN((unsigned)limit < 7 ? rt::give(&rt::settings().limits[limit], value) : rt::unsupported_limit)
KERNPORT_CALL(DeviceGetCacheConfig, __KP_CACHE *config) KERNPORT_RETURN(rt::give(config, rt::settings().cache))
KERNPORT_CALL(DeviceSetCacheConfig, __KP_CACHE config) KERNPORT_RETURN(rt::give(&rt::settings().cache, config))
KERNPORT_CALL(DeviceGetSharedMemConfig, __KP(SharedMemConfig) *config) KERNPORT_RETURN(rt::give(config, rt::settings().banks))
KERNPORT_CALL(DeviceSetSharedMemConfig, __KP(SharedMemConfig) config) KERNPORT_RETURN(rt::give(&rt::settings().banks, config))

KERNPORT_CALL(DeviceCanAccessPeer, int *can, int device, int peer)
KERNPORT_RETURN(rt::is_device(device) && rt::is_device(peer) ? rt::give(can, rt::can_reach(device, peer)) : rt::invalid_device)
KERNPORT_CALL(DeviceEnablePeerAccess, int peer, unsigned flags)
KERNPORT_RETURN(flags ? rt::invalid_value : rt::set_peer_access(peer, true))
KERNPORT_CALL(DeviceDisablePeerAccess, int peer) KERNPORT_RETURN(rt::set_peer_access(peer, false))

// The vendors' own do nothing either, unless their profiler is attached.
KERNPORT_INLINE_CALL(ProfilerStart) { return __KP(Success); }
KERNPORT_INLINE_CALL(ProfilerStop) { return __KP(Success); }

#endif
