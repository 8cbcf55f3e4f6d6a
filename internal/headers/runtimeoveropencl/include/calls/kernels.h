// Launches, and the calls that name a kernel by its host function. Only its type tells a kernel's
// parameters, so the forms that take it as void * are not defined.
#ifndef KERNPORT_OPENCL_CALLS_KERNELS_H
#define KERNPORT_OPENCL_CALLS_KERNELS_H

#include <utility>

#include "../runtime/devices.h"
#include "properties.h"

namespace kernport {

// Sets the shape of the next launch on this thread.
inline void configure(dim3 grid, dim3 block, size_t shared = 0, __KP(Stream_t) stream = nullptr) {
  runtime::configurations.push({{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared, stream, &runtime::__KP(_limits),
                                nullptr});
}

namespace runtime {

template <class... Parameters, size_t... Indexes>
Status launch_from_array(void (*stub)(Parameters...), [[maybe_unused]] void **arguments, std::index_sequence<Indexes...>) {
  return runtime::through_stub([&] { stub(*(Parameters *)arguments[Indexes]...); });
}

inline Status kernel_attributes(__KP(FuncAttributes) *out, const Kernel *kernel) {
  if (!out) return invalid_value;
  cl_ulong private_memory = 0;
  clGetKernelWorkGroupInfo(kernel->handle, platform().devices[current_device], CL_KERNEL_PRIVATE_MEM_SIZE,
                           sizeof private_memory, &private_memory, nullptr);
  memset(out, 0, sizeof *out);
  out->sharedSizeBytes = kernel->static_shared;
  out->localSizeBytes = private_memory;
  out->maxThreadsPerBlock = (int)most_threads(*kernel);
  out->maxDynamicSharedSizeBytes = (int)least(dynamic_limit(*kernel, __KP(_limits)), room_for_dynamic(*kernel));
  out->preferredShmemCarveout = kernel->carveout;
  // OpenCL does not count registers. This many never limit a block.
  out->numRegs = 32;
  out->ptxVersion = out->binaryVersion = __KP_PICK(80, 90);
  return success;
}

inline Status set_kernel_attribute(Kernel *kernel, __KP(FuncAttribute) attribute, int value) {
  if (attribute == __KP(FuncAttributePreferredSharedMemoryCarveout))
    return value < -1 || value > 100 ? invalid_value : give(&kernel->carveout, value);
  // Room that only this device lacks stops the launch that uses it, with a message.
  if (attribute != __KP(FuncAttributeMaxDynamicSharedMemorySize) || value < 0 ||
      value + own_shared(*kernel) > __KP(_limits).shared_opt_in)
    return invalid_value;
  return give(&kernel->dynamic_limit, value);
}

inline int __KP(_resident)(const Kernel &kernel, int threads, size_t shared) {
  if ((size_t)threads > platform().max_threads || shared > dynamic_limit(kernel, __KP(_limits))) return 0;
  const size_t by_threads = least<size_t>(resident_blocks, resident_threads / rounded_up(threads, KERNPORT_LANES));
  const size_t room = least(__KP(_limits).shared_opt_in, platform().local_memory), used = kernel.static_shared + shared;
  return (int)(used ? least(by_threads, room / used) : by_threads);
}

}  // namespace runtime
}  // namespace kernport

#define KERNPORT_KERNEL_CALL(name, ...) template <class... Parameters> KERNPORT_INLINE_CALL(name, __VA_ARGS__)
#define KERNPORT_STUB void (*stub)(Parameters...)
// The body of a call that has `kernel`, which the host function stands for.
#define KERNPORT_WITH_KERNEL(...)                                            \
  {                                                                          \
    kernport::runtime::Kernel *kernel = kernport::runtime::kernel_of(stub);  \
    KERNPORT_BODY_THROUGH(call, {                                            \
      if (!kernel) return rt::invalid_function;                              \
      __VA_ARGS__;                                                           \
    })                                                                       \
  }

KERNPORT_KERNEL_CALL(LaunchKernel, KERNPORT_STUB, __KP_LAUNCH) {
  namespace rt = kernport::runtime;
  if (!stub || (sizeof...(Parameters) > 0 && !arguments))
    return (__KP(Error_t))rt::record(stub ? rt::invalid_value : rt::invalid_function);
  kernport::configure(grid, block, shared, stream);
  return (__KP(Error_t))rt::launch_from_array(stub, arguments, std::index_sequence_for<Parameters...>());
}

KERNPORT_KERNEL_CALL(FuncGetAttributes, __KP(FuncAttributes) *attributes, KERNPORT_STUB)
KERNPORT_WITH_KERNEL(return rt::kernel_attributes(attributes, kernel))

KERNPORT_KERNEL_CALL(FuncSetAttribute, KERNPORT_STUB, __KP(FuncAttribute) attribute, int value)
KERNPORT_WITH_KERNEL(return rt::set_kernel_attribute(kernel, attribute, value))

KERNPORT_KERNEL_CALL(OccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, KERNPORT_STUB, int threads, size_t shared)
KERNPORT_WITH_KERNEL(return threads > 0 ? rt::give(blocks, rt::__KP(_resident)(*kernel, threads, shared)) : rt::invalid_value)

KERNPORT_KERNEL_CALL(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *blocks, KERNPORT_STUB, int threads, size_t shared,
                     unsigned) {
  return __KP(OccupancyMaxActiveBlocksPerMultiprocessor)(blocks, stub, threads, shared);
}

KERNPORT_KERNEL_CALL(OccupancyMaxPotentialBlockSize, int *grid, int *block, KERNPORT_STUB, size_t shared = 0, int limit = 0)
KERNPORT_WITH_KERNEL({
  if (!grid || !block || limit < 0) return rt::invalid_value;
  __KP_PROPERTIES properties;
  rt::fill_properties(properties, rt::current_device);
  *block = rt::least((int)rt::most_threads(*kernel), limit ? limit : 1024);
  return rt::give(grid, properties.multiProcessorCount * rt::__KP(_resident)(*kernel, *block, shared));
})

// Preferences that OpenCL leaves to the driver.
KERNPORT_CALL(FuncSetCacheConfig, const void *kernel, __KP_CACHE) KERNPORT_RETURN(kernel ? rt::success : rt::invalid_function)
KERNPORT_CALL(FuncSetSharedMemConfig, const void *kernel, __KP(SharedMemConfig))
KERNPORT_RETURN(kernel ? rt::success : rt::invalid_function)

#undef KERNPORT_KERNEL_CALL
#undef KERNPORT_STUB
#undef KERNPORT_WITH_KERNEL

#endif
