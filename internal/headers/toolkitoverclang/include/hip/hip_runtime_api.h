// HIP's runtime.
#ifndef __KP_HIP_HIP_RUNTIME_API_H
#define __KP_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_DRIVER_TYPES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "../prelude/hip_constants.h"
#include "../prelude/hip_layouts.h"
#include "hip_vector_types.h"
#include "hip_version.h"

#define __KP(name) hip##name
#define __KP_PICK(cuda, hip) hip
#include "../prelude/runtime_calls.h"
#include "../prelude/runtime_overloads.h"

#define HIP_SYMBOL(symbol) symbol

typedef int hipDevice_t;
typedef void* hipDeviceptr_t;
typedef struct ihipModule_t* hipModule_t;
typedef struct ihipModuleSymbol_t* hipFunction_t;

#ifdef __cplusplus
extern "C" {
#endif

// The calls that CUDA's runtime lacks, or declares otherwise.
__KP_CALL(Init, unsigned flags)
__KP_CALL(DeviceGet, hipDevice_t* device, int ordinal)
__KP_CALL(DeviceGetName, char* name, int length, hipDevice_t device)
__KP_CALL(DeviceTotalMem, size_t* size, hipDevice_t device)
__KP_CALL(HostMalloc, void** pointer, size_t size, unsigned flags)
__KP_CALL(HostFree, void* pointer)
__KP_CALL(ExtMallocWithFlags, void** pointer, size_t size, unsigned flags)
__KP_CALL(MemcpyWithStream, void* to, const void* from, size_t size, hipMemcpyKind kind, hipStream_t stream)
__KP_CALL(MemcpyHtoD, hipDeviceptr_t to, void* from, size_t size)
__KP_CALL(MemcpyDtoH, void* to, hipDeviceptr_t from, size_t size)
__KP_CALL(MemcpyDtoD, hipDeviceptr_t to, hipDeviceptr_t from, size_t size)
__KP_CALL(MemcpyHtoDAsync, hipDeviceptr_t to, void* from, size_t size, hipStream_t stream)
__KP_CALL(MemcpyDtoHAsync, void* to, hipDeviceptr_t from, size_t size, hipStream_t stream)
__KP_CALL(MemcpyDtoDAsync, hipDeviceptr_t to, hipDeviceptr_t from, size_t size, hipStream_t stream)
__KP_CALL(MemsetD8, hipDeviceptr_t to, unsigned char value, size_t count)
__KP_CALL(MemsetD16, hipDeviceptr_t to, unsigned short value, size_t count)
__KP_CALL(MemsetD32, hipDeviceptr_t to, int value, size_t count)
__KP_CALL(MemsetD32Async, hipDeviceptr_t to, int value, size_t count, __KP_STREAM)
__KP_CALL(GraphInstantiate, hipGraphExec_t* executable, hipGraph_t graph, hipGraphNode_t* failed, char* log, size_t size)
__KP_CALL(OccupancyMaxPotentialBlockSize, int* grid, int* block, const void* kernel, size_t shared, int limit)
__KP_CALL(ModuleLoad, hipModule_t* module, const char* path)
__KP_CALL(ModuleLoadData, hipModule_t* module, const void* image)
__KP_CALL(ModuleUnload, hipModule_t module)
__KP_CALL(ModuleGetFunction, hipFunction_t* function, hipModule_t module, const char* name)
__KP_CALL(ModuleGetGlobal, hipDeviceptr_t* pointer, size_t* size, hipModule_t module, const char* name)
__KP_CALL(ModuleLaunchKernel, hipFunction_t function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
          unsigned block_y, unsigned block_z, unsigned shared, hipStream_t stream, void** arguments, void** extra)

#ifdef __cplusplus
}

__KP_TYPED hipHostMalloc(Value** pointer, size_t size, unsigned flags = hipHostMallocDefault) {
  return hipHostMalloc((void**)pointer, size, flags);
}
__KP_TYPED hipOccupancyMaxPotentialBlockSize(int* grid, int* block, Value* kernel, size_t shared = 0, int limit = 0) {
  return hipOccupancyMaxPotentialBlockSize(grid, block, (const void*)kernel, shared, limit);
}
#endif

#endif
