// usage: probe FILE.cl OPTIONS
// Runs the kernel `probe` on 2 work-groups of 32, and prints the 64 ints of its first argument.
// Any further argument must be a __local pointer, and gets 1,024 bytes.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

static void check(cl_int status, const char *step) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "%s failed with %d\n", step, status);
  std::exit(1);
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  std::stringstream text;
  text << std::ifstream(argv[1]).rdbuf();
  const std::string source = text.str();
  const char *sources[] = {source.c_str()};

  cl_int status;
  cl_platform_id platform;
  cl_device_id device;
  check(clGetPlatformIDs(1, &platform, nullptr), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr), "finding a device");
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, &status);
  cl_program program = clCreateProgramWithSource(context, 1, sources, nullptr, &status);
  if (clBuildProgram(program, 1, &device, argv[2], nullptr, nullptr) != CL_SUCCESS) {
    static char log[1 << 16];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, nullptr);
    std::fputs(log, stderr);
    return 1;
  }
  cl_kernel kernel = clCreateKernel(program, "probe", &status);
  check(status, "finding the kernel");

  int values[64] = {};
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &status);
  cl_uint arguments;
  check(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, nullptr), "counting the arguments");
  check(clSetKernelArg(kernel, 0, sizeof out, &out), "setting the output");
  for (cl_uint i = 1; i < arguments; i++) check(clSetKernelArg(kernel, i, 1024, nullptr), "setting local memory");
  const size_t global = 64, local = 32;
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, &local, 0, nullptr, nullptr), "the launch");
  check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof values, values, 0, nullptr, nullptr), "reading the output");
  for (int value : values) std::printf("%d ", value);
}
