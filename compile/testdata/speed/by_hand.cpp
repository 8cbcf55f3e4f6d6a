// Runs by_hand.cl, whose text is the first argument, through OpenCL's own API.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include "problems.h"

int main(int, char **argv) {
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  cl_program program = clCreateProgramWithSource(context, 1, (const char **)&argv[1], nullptr, nullptr);
  if (clBuildProgram(program, 1, &device, "-cl-std=CL3.0", nullptr, nullptr) != CL_SUCCESS) return 1;
  cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, input().data(), nullptr);
  cl_mem out = clCreateBuffer(context, 0, bytes, nullptr, nullptr);
  for (const Problem &p : problems) {
    const int zero = 0;
    clEnqueueFillBuffer(queue, out, &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr);
    cl_kernel kernel = clCreateKernel(program, p.name, nullptr);
    const size_t group[] = {p.threads[0], p.threads[1]}, all[] = {group[0] * p.blocks[0], group[1] * p.blocks[1]};
    measure(p, [&] {
      clSetKernelArg(kernel, 0, sizeof in, &in);
      clSetKernelArg(kernel, 1, sizeof out, &out);
      clSetKernelArg(kernel, 2, sizeof p.n, &p.n);
      clEnqueueNDRangeKernel(queue, kernel, 2, nullptr, all, group, 0, nullptr, nullptr);
      clFinish(queue);
    }, [&](float *to) { clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, to, 0, nullptr, nullptr); });
  }
}
