// A device's properties and attributes: the vendor's limits, or the device's where those are lower.
#ifndef KERNPORT_OPENCL_CALLS_PROPERTIES_H
#define KERNPORT_OPENCL_CALLS_PROPERTIES_H

#include "../runtime/launch.h"
#include "../runtime/textures.h"
#include "define.h"

namespace kernport::runtime {

// Those of an A100, and of an MI200.
inline constexpr Limits __KP(_limits) = {{0x7fffffff, __KP_PICK(0xffff, 0x7fffffff), __KP_PICK(0xffff, 0x7fffffff)},
                                         {1024, 1024, __KP_PICK(64, 1024)},
                                         __KP_PICK(48, 64) << 10,
                                         __KP_PICK(163, 64) << 10};

constexpr int resident_threads = 2048, resident_blocks = 32;

// The members that both vendors have.
inline void fill_properties(__KP_PROPERTIES &out, int device) {
  const Platform &p = platform();
  const Limits &limits = __KP(_limits);
  cl_device_id id = p.devices[device];
  memset(&out, 0, sizeof out);
  snprintf(out.name, sizeof out.name, "%s", p.name);
  out.major = __KP_PICK(8, 9);
  out.warpSize = KERNPORT_LANES;
  out.totalGlobalMem = p.global_memory;
  out.sharedMemPerBlock = least(limits.shared, p.local_memory);
  out.__KP_PICK(sharedMemPerMultiprocessor, maxSharedMemoryPerMultiProcessor) = least(limits.shared_opt_in, p.local_memory);
  out.totalConstMem = 64 << 10;
  out.regsPerBlock = 64 << 10;
  out.memPitch = 0x7fffffff;
  out.textureAlignment = allocation_alignment;
  out.texturePitchAlignment = texture_pitch_alignment;
  out.maxTexture1D = out.maxTexture2D[0] = widest_texture;
  out.maxTexture2D[1] = highest_texture;
  out.maxTexture1DLinear = longest_linear_texture;
  out.maxTexture3D[0] = out.maxTexture3D[1] = out.maxTexture3D[2] = largest_3d_texture;
  out.maxThreadsPerBlock = (int)p.max_threads;
  out.maxThreadsPerMultiProcessor = resident_threads;
  for (int i = 0; i < 3; i++) {
    out.maxThreadsDim[i] = least((int)limits.block[i], out.maxThreadsPerBlock);
    out.maxGridSize[i] = (int)limits.grid[i];
  }
  out.multiProcessorCount = (int)device_value<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS);
  out.clockRate = 1000 * (int)device_value<cl_uint>(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  // OpenCL does not tell these two, and programs divide by them.
  out.memoryClockRate = out.clockRate;
  out.memoryBusWidth = 64;
  out.l2CacheSize = (int)least<cl_ulong>(device_value<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE), 0x7fffffff);
  out.ECCEnabled = (int)device_value<cl_bool>(id, CL_DEVICE_ERROR_CORRECTION_SUPPORT);
  out.integrated = (int)device_value<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
  out.pciDeviceID = device;
  out.concurrentKernels = out.canMapHostMemory = out.managedMemory = 1;
  // Without fine-grained sharing, a launch that uses managed memory is over when it returns.
  out.concurrentManagedAccess = 1;
  out.pageableMemoryAccess = p.sharing == Sharing::system;
}

}  // namespace kernport::runtime

// Each row has CUDA's name for an attribute, HIP's, and its value, given the properties p.
#define KERNPORT_ATTRIBUTES(ROW)                                                                                     \
  ROW(MaxThreadsPerBlock, MaxThreadsPerBlock, p.maxThreadsPerBlock)                                                  \
  ROW(MaxBlockDimX, MaxBlockDimX, p.maxThreadsDim[0])                                                                \
  ROW(MaxBlockDimY, MaxBlockDimY, p.maxThreadsDim[1])                                                                \
  ROW(MaxBlockDimZ, MaxBlockDimZ, p.maxThreadsDim[2])                                                                \
  ROW(MaxGridDimX, MaxGridDimX, p.maxGridSize[0])                                                                    \
  ROW(MaxGridDimY, MaxGridDimY, p.maxGridSize[1])                                                                    \
  ROW(MaxGridDimZ, MaxGridDimZ, p.maxGridSize[2])                                                                    \
  ROW(MaxSharedMemoryPerBlock, MaxSharedMemoryPerBlock, p.sharedMemPerBlock)                                         \
  ROW(MaxSharedMemoryPerBlockOptin, SharedMemPerBlockOptin, most_shared)                                             \
  ROW(MaxSharedMemoryPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, most_shared)                               \
  ROW(MaxSharedMemoryPerMultiprocessor, SharedMemPerMultiprocessor, most_shared)                                     \
  ROW(TotalConstantMemory, TotalConstantMemory, p.totalConstMem)                                                     \
  ROW(WarpSize, WarpSize, p.warpSize)                                                                                \
  ROW(MaxPitch, MaxPitch, p.memPitch)                                                                                \
  ROW(MaxRegistersPerBlock, MaxRegistersPerBlock, p.regsPerBlock)                                                    \
  ROW(MaxRegistersPerMultiprocessor, MaxRegistersPerMultiprocessor, p.regsPerBlock)                                  \
  ROW(MaxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, p.maxThreadsPerMultiProcessor)                       \
  ROW(MaxBlocksPerMultiprocessor, MaxBlocksPerMultiProcessor, rt::resident_blocks)                                   \
  ROW(MultiProcessorCount, MultiprocessorCount, p.multiProcessorCount)                                               \
  ROW(MultiProcessorCount, PhysicalMultiProcessorCount, p.multiProcessorCount)                                       \
  ROW(ClockRate, ClockRate, p.clockRate)                                                                             \
  ROW(ClockRate, ClockInstructionRate, p.clockRate)                                                                  \
  ROW(MemoryClockRate, MemoryClockRate, p.memoryClockRate)                                                           \
  ROW(GlobalMemoryBusWidth, MemoryBusWidth, p.memoryBusWidth)                                                        \
  ROW(L2CacheSize, L2CacheSize, p.l2CacheSize)                                                                       \
  ROW(TextureAlignment, TextureAlignment, p.textureAlignment)                                                        \
  ROW(TexturePitchAlignment, TexturePitchAlignment, p.texturePitchAlignment)                                         \
  ROW(MaxTexture1DWidth, MaxTexture1DWidth, p.maxTexture1D)                                                          \
  ROW(MaxTexture1DLinearWidth, MaxTexture1DLinear, p.maxTexture1DLinear)                                             \
  ROW(MaxTexture2DWidth, MaxTexture2DWidth, p.maxTexture2D[0])                                                       \
  ROW(MaxTexture2DHeight, MaxTexture2DHeight, p.maxTexture2D[1])                                                     \
  ROW(MaxTexture3DWidth, MaxTexture3DWidth, p.maxTexture3D[0])                                                       \
  ROW(MaxTexture3DHeight, MaxTexture3DHeight, p.maxTexture3D[1])                                                     \
  ROW(MaxTexture3DDepth, MaxTexture3DDepth, p.maxTexture3D[2])                                                       \
  ROW(ComputeCapabilityMajor, ComputeCapabilityMajor, p.major)                                                       \
  ROW(ComputeCapabilityMinor, ComputeCapabilityMinor, p.minor)                                                       \
  ROW(EccEnabled, EccEnabled, p.ECCEnabled)                                                                          \
  ROW(Integrated, Integrated, p.integrated)                                                                          \
  ROW(PciDeviceId, PciDeviceId, p.pciDeviceID)                                                                       \
  ROW(ConcurrentKernels, ConcurrentKernels, p.concurrentKernels)                                                     \
  ROW(CanMapHostMemory, CanMapHostMemory, p.canMapHostMemory)                                                        \
  ROW(ManagedMemory, ManagedMemory, p.managedMemory)                                                                 \
  ROW(ConcurrentManagedAccess, ConcurrentManagedAccess, p.concurrentManagedAccess)                                   \
  ROW(PageableMemoryAccess, PageableMemoryAccess, p.pageableMemoryAccess)                                            \
  ROW(GpuOverlap, DeviceOverlap, 1)                                                                                  \
  ROW(AsyncEngineCount, AsyncEngineCount, 1)                                                                         \
  ROW(UnifiedAddressing, UnifiedAddressing, 1)                                                                       \
  ROW(CanUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem, 1)                                       \
  ROW(HostRegisterSupported, CanMapHostMemory, 1)                                                                    \
  ROW(MemoryPoolsSupported, MemoryPoolsSupported, 1)

// An attribute without a row is of a feature that is absent, and so is 0.
KERNPORT_INLINE_CALL(DeviceGetAttribute, int *value, __KP_PICK(cudaDeviceAttr, hipDeviceAttribute_t) attribute, int device) {
  namespace rt = kernport::runtime;
  return rt::call_regardless([&] {
    if (!rt::is_device(device)) return rt::invalid_device;
    __KP_PROPERTIES p;
    rt::fill_properties(p, device);
    const size_t most_shared = p.__KP_PICK(sharedMemPerMultiprocessor, maxSharedMemoryPerMultiProcessor);
#define KERNPORT_ROW(cuda_name, hip_name, fact) \
  if (attribute == __KP_PICK(cudaDevAttr##cuda_name, hipDeviceAttribute##hip_name)) return rt::give(value, fact);
    KERNPORT_ATTRIBUTES(KERNPORT_ROW)
#undef KERNPORT_ROW
    return (unsigned)attribute < __KP_PICK(cudaDevAttrMax, hipDeviceAttributeAmdSpecificEnd)
        ? rt::give(value, 0) : rt::invalid_value;
  });
}

#undef KERNPORT_ATTRIBUTES

#endif
