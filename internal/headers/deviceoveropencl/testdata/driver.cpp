// usage: driver FILE.spv|FILE.cl OPTIONS GROUPS X Y Z [X Y Z]...
// Runs the kernel `test(__global int *out, __local void *dynamic)` on GROUPS work-groups of each shape.
// out starts as zeros each time. After each run it prints out[0], the number of checks that were made.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

static void require(cl_int status, const char *step) {
  if (status == CL_SUCCESS) return;
  std::printf("%s failed with %d\n", step, status);
  std::exit(1);
}

int main(int argc, char **argv) {
  std::stringstream file;
  file << std::ifstream(argv[1], std::ios::binary).rdbuf();
  const std::string path = argv[1], text = file.str();
  const char *start = text.data();

  cl_int status;
  cl_platform_id platform;
  cl_device_id device;
  require(clGetPlatformIDs(1, &platform, nullptr), "finding a platform");
  require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr), "finding a device");
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, &status);
  cl_program program = path.back() == 'v' ? clCreateProgramWithIL(context, start, text.size(), &status)
                                          : clCreateProgramWithSource(context, 1, &start, nullptr, &status);
  require(status, "reading the program");
  if (clBuildProgram(program, 1, &device, argv[2], nullptr, nullptr) != CL_SUCCESS) {
    static char log[1 << 16];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, nullptr);
    std::puts(log);
    return 1;
  }
  cl_kernel kernel = clCreateKernel(program, "test", &status);
  require(status, "finding the kernel");

  for (int at = 4; at + 2 < argc; at += 3) {
    std::vector<int> values(1 << 16);
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int), values.data(), &status);
    require(clSetKernelArg(kernel, 0, sizeof out, &out), "setting the output");
    require(clSetKernelArg(kernel, 1, 4096, nullptr), "setting local memory");
    const size_t local[] = {std::stoul(argv[at]), std::stoul(argv[at + 1]), std::stoul(argv[at + 2])};
    const size_t global[] = {local[0] * std::stoul(argv[3]), local[1], local[2]};
    require(clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, global, local, 0, nullptr, nullptr), "the launch");
    require(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof(int), values.data(), 0, nullptr, nullptr), "reading the output");
    std::printf("checked %d\n", values[0]);
    std::fflush(stdout);
  }
}
