// Launches. `k<<<grid, block>>>(x)` is `(kernport::configure(grid, block), k(x))`, where the host
// function k calls kernport::launch.
#ifndef KERNPORT_OPENCL_RUNTIME_LAUNCH_H
#define KERNPORT_OPENCL_RUNTIME_LAUNCH_H

#include "arguments.h"

namespace kernport {
namespace runtime {

// What a vendor's GPUs allow.
struct Limits {
  unsigned grid[3], block[3];
  size_t shared, shared_opt_in;
};

struct Configuration {
  unsigned grid[3], block[3];
  size_t shared;
  void *stream;
  const Limits *limits;
  Kernel **wanted;  // if set, the host function only says which kernel it stands for
  size_t bound = 1024;
};

// A stack, since a launch's arguments may launch kernels. It wraps, since an argument that throws leaves its entry.
struct Configurations {
  static constexpr size_t most = 16;
  Configuration entries[most];
  size_t depth;
  Status outcome;  // of the latest launch

  void push(const Configuration &entry) { entries[depth++ % most] = entry; }
  const Configuration *pop() { return depth ? &entries[--depth % most] : nullptr; }
};

inline thread_local Configurations configurations;

// Gives the next launch its kernel's __launch_bounds__.
inline void bound_launch(size_t threads) {
  if (configurations.depth) configurations.entries[(configurations.depth - 1) % configurations.most].bound = threads;
}

inline bool has_valid_shape(const Configuration &c) {
  // ROCm counts the threads along each axis in 32 bits.
  for (int i = 0; i < 3 && models_rocm; i++)
    if (size_t(c.grid[i]) * c.block[i] >> 32) return false;
  for (int i = 0; i < 3; i++)
    if (!c.grid[i] || c.grid[i] > c.limits->grid[i] || !c.block[i] || c.block[i] > c.limits->block[i]) return false;
  return c.block[0] * c.block[1] * c.block[2] <= 1024;
}

inline size_t own_shared(const Kernel &kernel) { return kernel.static_shared - least(kernel.static_shared, kernel.allowance); }

inline size_t dynamic_limit(const Kernel &kernel, const Limits &limits) {
  return kernel.dynamic_limit >= 0 ? kernel.dynamic_limit : limits.shared - least(limits.shared, own_shared(kernel));
}

inline size_t room_for_dynamic(const Kernel &kernel) {
  return platform().local_memory - least(platform().local_memory, kernel.static_shared);
}

inline size_t most_threads(const Kernel &kernel) {
  size_t most;
  check(clGetKernelWorkGroupInfo(kernel.handle, platform().devices[current_device], CL_KERNEL_WORK_GROUP_SIZE, sizeof most,
                                 &most, nullptr),
        "querying a kernel");
  return least(most, platform().max_threads);
}

// Set once a texture reference is bound.
inline Status (*before_launch)(const Program &) = nullptr;

inline Status start(const Configuration &c, Program &program, const char *name, const Argument *arguments, cl_uint count) {
  Locked locked;
  if (c.wanted) return *c.wanted = &find_kernel(program, name, current_device), success;
  if (Status status = await_failure()) return status;
  if (!has_valid_shape(c)) return invalid_configuration;
  if (c.block[0] * c.block[1] * c.block[2] > c.bound) return trapped;
  if (Status status = before_launch ? before_launch(program) : success) return status;
  Stream *stream = find_stream(c.stream);
  if (!stream || stream->device != current_device) return invalid_handle;
  Kernel &kernel = find_kernel(program, name, stream->device);
  if (c.shared > dynamic_limit(kernel, *c.limits)) return invalid_value;
  if (models_rocm && own_shared(kernel) > c.limits->shared) return invalid_value;

  const cl_uint before_dynamic = count + kernel.takes_log;
  if (kernel.parameters != before_dynamic && kernel.parameters != before_dynamic + 1)
    fatal("%s has %u parameters on the device, and is given %u arguments", name, kernel.parameters, count);
  Binding binding(program, kernel, stream->device);
  exchange_variables(program, stream->device, binding.loans);
  for (cl_uint i = 0; i < count; i++) binding.set(i, arguments[i]);
  const bool is_watched = program.needs & may_fail && (kernel.takes_log || program.needs & needs_spirv);
  if (kernel.takes_log) binding.set(count, {is_watched ? failure_log(stream->device).address : nullptr, 0});
  binding.set_reachable();
  const size_t dynamic = kernel.parameters > before_dynamic ? (c.shared ? c.shared : 1) : 0;
  if (kernel.static_shared + least(dynamic, c.shared) > platform().local_memory)
    fatal("%s needs %zu bytes of local memory, and %s has %zu", name, kernel.static_shared + dynamic, platform().name,
          platform().local_memory);
  if (dynamic) binding.set(before_dynamic, {nullptr, dynamic});

  size_t all[3], group[3];
  for (int i = 0; i < 3; i++) group[i] = c.block[i], all[i] = group[i] * c.grid[i];
  flush_host_output();
  cl_command_queue queue = next_in(*stream);
  binding.loans.hand_over(queue);
  note_launch(program.source, name);
  if (cl_int error = clEnqueueNDRangeKernel(queue, kernel.handle, 3, nullptr, all, group, 0, nullptr, nullptr))
    fatal("%s cannot run %s in blocks of %zu x %zu x %zu threads (OpenCL error %d)", platform().name, name, group[0], group[1],
          group[2], error);
  if (is_watched || (program.needs & accesses_surfaces && failures(stream->device).log)) watch_for_failure(queue, stream->device);
  check(clFlush(queue), "starting a stream");
  binding.loans.take_back(queue);
  return success;
}

KERNPORT_ENTRY void launch_configured(Program &program, const char *name, const Argument *arguments, cl_uint count) KERNPORT_ENTRY_BODY({
  Configurations &stack = configurations;
  const Configuration *c = stack.pop();
  stack.outcome = record(c ? start(*c, program, name, arguments, count) : missing_configuration);
})

// Calls a kernel's host function under the configuration on top of the stack.
template <class Call> Status through_stub(Call call) {
  const size_t depth = configurations.depth;
  call();
  if (configurations.depth < depth) return configurations.outcome;
  configurations.pop();
  return record(invalid_function);
}

// An argument for a host function that is called only to learn its kernel.
template <class Value> Value placeholder() {
  if constexpr (std::is_default_constructible_v<Value>) {
    return Value();
  } else {
    alignas(Value) static char zeros[sizeof(Value)];
    return *(Value *)(void *)zeros;
  }
}

// Returns null for a function that is no kernel.
template <class... Parameters> Kernel *kernel_of(void (*stub)(Parameters...)) {
  Kernel *kernel = nullptr;
  if (!stub) return kernel;
  configurations.push({{}, {}, 0, nullptr, nullptr, &kernel});
  runtime::through_stub([&] { stub(placeholder<Parameters>()...); });
  return kernel;
}

}  // namespace runtime

// Runs a kernel as kernport::configure last said. The name must have static storage.
template <class... Values> void launch(Program &program, const char *name, const Values &...values) {
  const runtime::Argument arguments[] = {runtime::argument(values)..., {}};
  runtime::launch_configured(program, name, arguments, sizeof...(values));
}

}  // namespace kernport

#endif
