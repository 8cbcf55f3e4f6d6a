// PoCL links each kernel with ld. Without one it reports success, and runs nothing.
#ifndef KERNPORT_OPENCL_RUNTIME_LINKER_H
#define KERNPORT_OPENCL_RUNTIME_LINKER_H

#include <time.h>

#include "platform.h"

namespace kernport::runtime {

inline bool linker_is_on_path() {
  for (const char *folder = getenv("PATH"); folder && *folder; folder += *folder == ':') {
    const size_t length = strcspn(folder, ":");
    Scratch path(length + sizeof "/ld");
    strcpy((char *)memcpy(path.bytes, folder, length) + length, "/ld");
    if (FILE *file = fopen(path.bytes, "r")) return fclose(file), true;
    folder += length;
  }
  return false;
}

// Runs a kernel that no cache can hold.
inline bool runs_new_kernels(cl_device_id device) {
  const char *action = "trying a kernel";
  const long stamp = (long)time(nullptr);
  char text[96];
  snprintf(text, sizeof text, "__kernel void stamp(__global long *out) { *out = %ld; }", stamp);
  const char *source = text;
  long result = 0;
  cl_program program = clCreateProgramWithSource(platform().context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 1, &device, "-cl-std=CL1.2", nullptr, nullptr), action);
  cl_kernel kernel = clCreateKernel(program, "stamp", nullptr);
  cl_mem buffer = clCreateBuffer(platform().context, CL_MEM_COPY_HOST_PTR, sizeof result, &result, nullptr);
  cl_command_queue queue = clCreateCommandQueue(platform().context, device, 0, nullptr);
  check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), action);
  const size_t one = 1;
  const bool ran = !clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr) &&
                   !clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof result, &result, 0, nullptr, nullptr);
  clReleaseCommandQueue(queue);
  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  return ran && result == stamp;
}

// Some builds of PoCL know where their linker is, so an absent one is only a reason to try.
inline void require_linker(cl_device_id device) {
  static const bool works = !platform().is_cpu || linker_is_on_path() || runs_new_kernels(device);
  if (!works) fatal("%s runs no kernels: PoCL needs the linker ld on PATH", platform().name);
}

}  // namespace kernport::runtime

#endif
