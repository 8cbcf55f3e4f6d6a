// The runtime's calls, under the prefix that __KP(name) adds. Each row is a function with C linkage
// that returns an error code. The vendor's library defines it, or a runtime that stands in for it.
#ifndef __KP_RUNTIME_CALLS_H
#define __KP_RUNTIME_CALLS_H

#include "runtime_types.h"

#define __KP_CALL(name, ...) __KP(Error_t) __KP(name)(__VA_ARGS__);
#define __KP_STREAM __KP(Stream_t) stream __KP_OR(0)
#define __KP_KIND __KP(MemcpyKind) kind
#define __KP_PROPERTIES __KP_PICK(cudaDeviceProp, hipDeviceProp_t)
#define __KP_CACHE __KP_PICK(cudaFuncCache, hipFuncCache_t)
#define __KP_LIMIT __KP_PICK(cudaLimit, hipLimit_t)

#ifdef __cplusplus
extern "C" {
#endif

// Errors and versions.
const char* __KP(GetErrorName)(__KP(Error_t) error);
const char* __KP(GetErrorString)(__KP(Error_t) error);
__KP_CALL(GetLastError, void)
__KP_CALL(PeekAtLastError, void)
__KP_CALL(DriverGetVersion, int* version)
__KP_CALL(RuntimeGetVersion, int* version)

// Devices.
__KP_CALL(GetDeviceCount, int* count)
__KP_CALL(GetDevice, int* device)
__KP_CALL(SetDevice, int device)
__KP_CALL(GetDeviceFlags, unsigned* flags)
__KP_CALL(SetDeviceFlags, unsigned flags)
__KP_CALL(GetDeviceProperties, __KP_PROPERTIES* properties, int device)
__KP_CALL(ChooseDevice, int* device, const __KP_PROPERTIES* properties)
__KP_CALL(DeviceGetAttribute, int* value, __KP_PICK(cudaDeviceAttr, hipDeviceAttribute_t) attribute, int device)
__KP_CALL(DeviceGetPCIBusId, char* id, int length, int device)
__KP_CALL(DeviceGetByPCIBusId, int* device, const char* id)
__KP_CALL(DeviceSynchronize, void)
__KP_CALL(DeviceReset, void)
__KP_CALL(DeviceGetLimit, size_t* value, __KP_LIMIT limit)
__KP_CALL(DeviceSetLimit, __KP_LIMIT limit, size_t value)
__KP_CALL(DeviceGetCacheConfig, __KP_CACHE* config)
__KP_CALL(DeviceSetCacheConfig, __KP_CACHE config)
__KP_CALL(DeviceGetSharedMemConfig, __KP(SharedMemConfig)* config)
__KP_CALL(DeviceSetSharedMemConfig, __KP(SharedMemConfig) config)
__KP_CALL(DeviceGetStreamPriorityRange, int* least, int* greatest)
__KP_CALL(DeviceCanAccessPeer, int* can, int device, int peer)
__KP_CALL(DeviceEnablePeerAccess, int peer, unsigned flags)
__KP_CALL(DeviceDisablePeerAccess, int peer)
__KP_CALL(ProfilerStart, void)
__KP_CALL(ProfilerStop, void)

// Allocation.
__KP_CALL(Malloc, void** pointer, size_t size)
__KP_CALL(MallocPitch, void** pointer, size_t* pitch, size_t width, size_t height)
__KP_CALL(Malloc3D, __KP(PitchedPtr)* pointer, __KP(Extent) extent)
__KP_CALL(MallocManaged, void** pointer, size_t size, unsigned flags __KP_OR(__KP(MemAttachGlobal)))
__KP_CALL(MallocAsync, void** pointer, size_t size, __KP(Stream_t) stream)
__KP_CALL(MallocFromPoolAsync, void** pointer, size_t size, __KP(MemPool_t) pool, __KP(Stream_t) stream)
__KP_CALL(MallocHost, void** pointer, size_t size)
__KP_CALL(HostAlloc, void** pointer, size_t size, unsigned flags)
__KP_CALL(Free, void* pointer)
__KP_CALL(FreeAsync, void* pointer, __KP(Stream_t) stream)
__KP_CALL(FreeHost, void* pointer)
__KP_CALL(HostRegister, void* pointer, size_t size, unsigned flags)
__KP_CALL(HostUnregister, void* pointer)
__KP_CALL(HostGetDevicePointer, void** device, void* host, unsigned flags)
__KP_CALL(HostGetFlags, unsigned* flags, void* host)
__KP_CALL(MemGetInfo, size_t* available, size_t* total)
__KP_CALL(MemAdvise, const void* pointer, size_t size, __KP(MemoryAdvise) advice, int device)
__KP_CALL(MemPrefetchAsync, const void* pointer, size_t size, int device, __KP_STREAM)
__KP_CALL(PointerGetAttributes, __KP_PICK(cudaPointerAttributes, hipPointerAttribute_t)* attributes, const void* pointer)
__KP_CALL(DeviceGetDefaultMemPool, __KP(MemPool_t)* pool, int device)
__KP_CALL(MemPoolGetAttribute, __KP(MemPool_t) pool, __KP(MemPoolAttr) attribute, void* value)
__KP_CALL(MemPoolSetAttribute, __KP(MemPool_t) pool, __KP(MemPoolAttr) attribute, void* value)
__KP_CALL(MemPoolTrimTo, __KP(MemPool_t) pool, size_t keep)

// Copies and sets.
__KP_CALL(Memcpy, void* to, const void* from, size_t size, __KP_KIND)
__KP_CALL(MemcpyAsync, void* to, const void* from, size_t size, __KP_KIND, __KP_STREAM)
__KP_CALL(Memcpy2D, void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, __KP_KIND)
__KP_CALL(Memcpy2DAsync, void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
          __KP_KIND, __KP_STREAM)
__KP_CALL(Memcpy3D, const __KP(Memcpy3DParms)* copy)
__KP_CALL(Memcpy3DAsync, const __KP(Memcpy3DParms)* copy, __KP_STREAM)
__KP_CALL(MemcpyPeer, void* to, int to_device, const void* from, int from_device, size_t size)
__KP_CALL(MemcpyPeerAsync, void* to, int to_device, const void* from, int from_device, size_t size, __KP_STREAM)
__KP_CALL(Memset, void* to, int value, size_t size)
__KP_CALL(MemsetAsync, void* to, int value, size_t size, __KP_STREAM)
__KP_CALL(Memset2D, void* to, size_t pitch, int value, size_t width, size_t height)
__KP_CALL(Memset2DAsync, void* to, size_t pitch, int value, size_t width, size_t height, __KP_STREAM)
__KP_CALL(Memset3D, __KP(PitchedPtr) to, int value, __KP(Extent) extent)
__KP_CALL(Memset3DAsync, __KP(PitchedPtr) to, int value, __KP(Extent) extent, __KP_STREAM)

// Device variables, named by the address of their host shadow.
#define __KP_TO_SYMBOL size_t size, size_t offset __KP_OR(0), __KP_KIND __KP_OR(__KP(MemcpyHostToDevice))
#define __KP_FROM_SYMBOL size_t size, size_t offset __KP_OR(0), __KP_KIND __KP_OR(__KP(MemcpyDeviceToHost))
__KP_CALL(GetSymbolAddress, void** pointer, const void* symbol)
__KP_CALL(GetSymbolSize, size_t* size, const void* symbol)
__KP_CALL(MemcpyToSymbol, const void* symbol, const void* from, __KP_TO_SYMBOL)
__KP_CALL(MemcpyFromSymbol, void* to, const void* symbol, __KP_FROM_SYMBOL)
__KP_CALL(MemcpyToSymbolAsync, const void* symbol, const void* from, size_t size, size_t offset, __KP_KIND, __KP_STREAM)
__KP_CALL(MemcpyFromSymbolAsync, void* to, const void* symbol, size_t size, size_t offset, __KP_KIND, __KP_STREAM)

// Streams.
__KP_CALL(StreamCreate, __KP(Stream_t)* stream)
__KP_CALL(StreamCreateWithFlags, __KP(Stream_t)* stream, unsigned flags)
__KP_CALL(StreamCreateWithPriority, __KP(Stream_t)* stream, unsigned flags, int priority)
__KP_CALL(StreamDestroy, __KP(Stream_t) stream)
__KP_CALL(StreamGetFlags, __KP(Stream_t) stream, unsigned* flags)
__KP_CALL(StreamGetPriority, __KP(Stream_t) stream, int* priority)
__KP_CALL(StreamQuery, __KP(Stream_t) stream)
__KP_CALL(StreamSynchronize, __KP(Stream_t) stream)
__KP_CALL(StreamWaitEvent, __KP(Stream_t) stream, __KP(Event_t) event, unsigned flags __KP_OR(0))
__KP_CALL(StreamAddCallback, __KP(Stream_t) stream, __KP(StreamCallback_t) callback, void* data, unsigned flags)
__KP_CALL(StreamAttachMemAsync, __KP(Stream_t) stream, void* pointer, size_t size __KP_OR(0),
          unsigned flags __KP_OR(__KP(MemAttachSingle)))
__KP_CALL(LaunchHostFunc, __KP(Stream_t) stream, __KP(HostFn_t) function, void* data)

// Events.
__KP_CALL(EventCreate, __KP(Event_t)* event)
__KP_CALL(EventCreateWithFlags, __KP(Event_t)* event, unsigned flags)
__KP_CALL(EventDestroy, __KP(Event_t) event)
__KP_CALL(EventRecord, __KP(Event_t) event, __KP_STREAM)
__KP_CALL(EventQuery, __KP(Event_t) event)
__KP_CALL(EventSynchronize, __KP(Event_t) event)
__KP_CALL(EventElapsedTime, float* milliseconds, __KP(Event_t) start, __KP(Event_t) end)

// Graphs captured from streams.
__KP_CALL(StreamBeginCapture, __KP(Stream_t) stream, __KP(StreamCaptureMode) mode)
__KP_CALL(StreamEndCapture, __KP(Stream_t) stream, __KP(Graph_t)* graph)
__KP_CALL(StreamIsCapturing, __KP(Stream_t) stream, __KP(StreamCaptureStatus)* status)
__KP_CALL(GraphCreate, __KP(Graph_t)* graph, unsigned flags)
__KP_CALL(GraphGetNodes, __KP(Graph_t) graph, __KP(GraphNode_t)* nodes, size_t* count)
__KP_CALL(GraphInstantiateWithFlags, __KP(GraphExec_t)* executable, __KP(Graph_t) graph, unsigned long long flags)
__KP_CALL(GraphLaunch, __KP(GraphExec_t) executable, __KP(Stream_t) stream)
__KP_CALL(GraphExecDestroy, __KP(GraphExec_t) executable)
__KP_CALL(GraphDestroy, __KP(Graph_t) graph)

// Kernels, named by the address of their host stub.
#define __KP_LAUNCH dim3 grid, dim3 block, void** arguments, size_t shared __KP_OR(0), __KP_STREAM
__KP_CALL(LaunchKernel, const void* kernel, __KP_LAUNCH)
__KP_CALL(LaunchCooperativeKernel, const void* kernel, dim3 grid, dim3 block, void** arguments,
          __KP_PICK(size_t, unsigned) shared __KP_OR(0), __KP_STREAM)
__KP_CALL(FuncGetAttributes, __KP(FuncAttributes)* attributes, const void* kernel)
__KP_CALL(FuncSetAttribute, const void* kernel, __KP(FuncAttribute) attribute, int value)
__KP_CALL(FuncSetCacheConfig, const void* kernel, __KP_CACHE config)
__KP_CALL(FuncSetSharedMemConfig, const void* kernel, __KP(SharedMemConfig) config)
__KP_CALL(OccupancyMaxActiveBlocksPerMultiprocessor, int* blocks, const void* kernel, int threads, size_t shared)

// clang turns <<<...>>> into one of these: the second if it takes the SDK for an old one.
__KP_PICK(unsigned, hipError_t) __KP_PICK(__cudaPushCallConfiguration, __hipPushCallConfiguration)(
    dim3 grid, dim3 block, size_t shared __KP_OR(0), __KP_STREAM);
__KP_CALL(ConfigureCall, dim3 grid, dim3 block, size_t shared __KP_OR(0), __KP_STREAM)

#ifdef __cplusplus
}
#endif

#endif
