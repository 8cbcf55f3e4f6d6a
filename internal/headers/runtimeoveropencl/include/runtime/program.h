// A unit's kernels, which are built for a device when it first needs one of them.
#ifndef KERNPORT_OPENCL_RUNTIME_PROGRAM_H
#define KERNPORT_OPENCL_RUNTIME_PROGRAM_H

#include "failures.h"
#include "linker.h"
#include "preamble.h"
#include "source.h"

namespace kernport {
namespace runtime {

struct Kernel {
  const char *name;
  cl_kernel handle;
  cl_uint parameters;
  size_t static_shared;
  int dynamic_limit, carveout;  // -1 until the program sets them
  size_t known_allocations;     // the value of allocation_changes when it was last told of them
  size_t allowance = 0;         // how much of static_shared may be the device library's, and so counts against no limit
  bool takes_log = false;       // the log of failures follows the program's own arguments
};

struct Build {
  int device;
  cl_program handle;  // null until it is built, and after a reset
  List<Kernel *> kernels;
};

inline List<Build *> builds;

}  // namespace runtime

struct Program {
  Program(const char *unit, std::initializer_list<const char *> pieces, unsigned features = 0, const char *file = __builtin_FILE())
      : name(unit), source(file), code(runtime::joined(pieces)), size(strlen(code)), needs(features) {
    runtime::follows_pointers |= bool(needs & needs_svm);
  }
  Program(const char *unit, const unsigned char *spirv, size_t bytes, unsigned features = 0, const char *file = __builtin_FILE())
      : name(unit), source(file), code((const char *)spirv), size(bytes), needs(features | runtime::needs_spirv) {
    runtime::follows_pointers |= bool(needs & needs_svm);
  }
  Program(const Program &) = delete;

  const char *const name, *const source, *const code;
  const size_t size;
  const unsigned needs;
  runtime::List<runtime::Build *> builds;  // by device
};

namespace runtime {

constexpr char log_parameter[] = "kernport_failures";

// A variable in memory of the runtime's has an address that any kernel can use, but the driver cannot cache such a build.
// Where all memory is shared, one at program scope has such an address too.
inline bool places_variables(const Program &program) {
  const Platform &p = platform();
  return program.needs & needs_variables && p.sharing != Sharing::none && (p.sharing != Sharing::system || !(p.features & needs_globals));
}

// symbols.h defines these.
inline void place_variables(const Program &program, int device, Preamble &preamble);
inline void start_variables(const Program &program, int device, cl_program handle);

// Runs the kernel of a name on one pointer, if the program has it, and waits.
inline void run_starter(cl_program handle, const char *name, const Allocation &memory) {
  cl_int error;
  cl_kernel kernel = clCreateKernel(handle, name, &error);
  if (error == CL_INVALID_KERNEL_NAME) return;
  const char *action = "setting up the kernels' variables";
  check(error, action);
  check(clSetKernelArgSVMPointer(kernel, 0, memory.address), action);
  const Aside aside(memory.device);
  const size_t one = 1;
  check(clEnqueueNDRangeKernel(aside.queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr), action);
  finish(aside.queue);
  clReleaseKernel(kernel);
}

inline cl_program compile(const Program &program, int ordinal) {
  const Platform &p = platform();
  cl_device_id device = p.devices[ordinal];
  require(program.needs, program.name);
  [[maybe_unused]] const SpareRandom spare;
  require_linker(device);
  char options[160] = "-w";
  cl_int error;
  cl_program handle;
  note_build(program.source);
  if (program.needs & needs_spirv) {
    handle = clCreateProgramWithIL(p.context, program.code, program.size, &error);
  } else {
    Preamble preamble;
    if (places_variables(program)) place_variables(program, ordinal, preamble);
    const char *sources[] = {preamble.finished(), program.code};
    handle = clCreateProgramWithSource(p.context, 2, sources, nullptr, &error);
    snprintf(options, sizeof options, "-w -cl-std=CL%s -DKERNPORT_LANES=%d%s",
             p.language == 1 || program.needs & written_for_1_2 ? "1.2" : p.language == 2 ? "2.0" : "3.0", KERNPORT_LANES,
             strstr(program.code, log_parameter) ? " -cl-kernel-arg-info" : "");
  }
  if (error) fatal("%s does not take the kernels of %s (OpenCL error %d)", p.name, program.name, error);
  if (p.rounds_division) strcat(options, " -cl-fp32-correctly-rounded-divide-sqrt");
  error = clBuildProgram(handle, 1, &device, options, nullptr, nullptr);
  note_build(nullptr);
  if (!error) return handle;

  size_t size = 0;
  clGetProgramBuildInfo(handle, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  Scratch text(size + 1);
  memset(text.bytes, 0, size + 1);
  clGetProgramBuildInfo(handle, device, CL_PROGRAM_BUILD_LOG, size, text.bytes, nullptr);
  fatal("the kernels of %s do not build for %s (OpenCL error %d):\n%s", program.name, p.name, error, text.bytes);
}

KERNPORT_ENTRY Build &built(Program &program, int device) KERNPORT_ENTRY_BODY({
  Build *&build = program.builds.slot(device);
  if (!build) builds.add(build = new Build{device, nullptr, {}});
  if (build->handle) return *build;
  build->handle = compile(program, device);
  if (places_variables(program)) start_variables(program, device, build->handle);
  if (program.needs & may_fail && program.needs & needs_spirv) run_starter(build->handle, "kernport_start_failures", failure_log(device));
  return *build;
})

inline bool takes_log(const Kernel &kernel) {
  for (cl_uint i = kernel.parameters; i-- > 0;) {
    char name[sizeof log_parameter] = "";
    if (!clGetKernelArgInfo(kernel.handle, i, CL_KERNEL_ARG_NAME, sizeof name, name, nullptr) && !strcmp(name, log_parameter)) return true;
  }
  return false;
}

// The name must have static storage.
inline Kernel &find_kernel(Program &program, const char *name, int device) {
  Build &build = built(program, device);
  for (Kernel *kernel : build.kernels)
    if (kernel->name == name) return *kernel;
  for (Kernel *kernel : build.kernels)
    if (!strcmp(kernel->name, name)) return *kernel;

  cl_int error;
  Kernel *kernel = new Kernel{name, clCreateKernel(build.handle, name, &error), 0, 0, -1, -1, 0};
  if (error) fatal("%s has no kernel %s for %s (OpenCL error %d)", program.name, name, platform().name, error);
  check(clGetKernelInfo(kernel->handle, CL_KERNEL_NUM_ARGS, sizeof(cl_uint), &kernel->parameters, nullptr), "querying a kernel");
  check(clGetKernelWorkGroupInfo(kernel->handle, platform().devices[device], CL_KERNEL_LOCAL_MEM_SIZE, sizeof(size_t),
                                 &kernel->static_shared, nullptr),
        "querying a kernel");
  kernel->takes_log = !(program.needs & needs_spirv) && strstr(program.code, log_parameter) && takes_log(*kernel);
  if (program.needs & adds_local_memory) kernel->allowance = 10 << 10;
#ifdef KERNPORT_WATCH_RACES
  kernel->allowance += 5 << 10;
#endif
  build.kernels.add(kernel);
  return *kernel;
}

// Variables get their first values again when the program is next built.
inline void discard_builds(int device) {
  for (Build *build : builds) {
    if (build->device != device || !build->handle) continue;
    for (Kernel *kernel : build->kernels) clReleaseKernel(kernel->handle), delete kernel;
    build->kernels.count = 0;
    clReleaseProgram(build->handle);
    build->handle = nullptr;
  }
}

}  // namespace runtime
}  // namespace kernport

#endif
