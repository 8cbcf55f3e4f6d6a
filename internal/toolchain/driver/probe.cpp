// usage: probe FILE.cl OPTIONS COUNT [ORDER,TYPE]...
// Runs the kernel `probe` on 2 work-groups of 32, and prints COUNT ints of its first argument.
// Any further argument is a __local pointer, which gets 1,024 bytes, or an image, which gets the next format.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

static void check(cl_int status, const char *step) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "%s failed with %d\n", step, status);
  std::exit(1);
}

// An image of 5 by 4 by 3, with layers along its last axis. No bytes of it make an infinite float.
static cl_mem make_image(cl_context context, const std::string &type, const char *given) {
  cl_image_format format;
  if (std::sscanf(given, "%x,%x", &format.image_channel_order, &format.image_channel_data_type) != 2) std::exit(2);
  cl_image_desc shape = {};
  shape.image_type = type == "image1d_t"         ? CL_MEM_OBJECT_IMAGE1D
                     : type == "image1d_array_t" ? CL_MEM_OBJECT_IMAGE1D_ARRAY
                     : type == "image2d_array_t" ? CL_MEM_OBJECT_IMAGE2D_ARRAY
                     : type == "image3d_t"       ? CL_MEM_OBJECT_IMAGE3D
                                                 : CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = 5, shape.image_height = 4, shape.image_depth = shape.image_array_size = 3;
  unsigned char pixels[5 * 4 * 3 * 16];
  for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = (i * 37 + 11) % 251 & (i % 2 ? 0xbf : 0xff);
  cl_int status;
  cl_mem image = clCreateImage(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, &format, &shape, pixels, &status);
  check(status, given);
  return image;
}

int main(int argc, char **argv) {
  if (argc < 4) return 2;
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

  std::vector<int> values(std::atoi(argv[3]));
  const size_t bytes = values.size() * sizeof(int);
  cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values.data(), &status);
  cl_uint arguments;
  check(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, nullptr), "counting the arguments");
  check(clSetKernelArg(kernel, 0, sizeof out, &out), "setting the output");
  for (cl_uint i = 1, format = 4; i < arguments; i++) {
    char type[256];
    check(clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, nullptr), "asking for an argument's type");
    if (std::string(type).rfind("image", 0) == 0 && int(format) < argc) {
      cl_mem image = make_image(context, type, argv[format++]);
      check(clSetKernelArg(kernel, i, sizeof image, &image), "setting an image");
    } else {
      check(clSetKernelArg(kernel, i, 1024, nullptr), "setting local memory");
    }
  }
  const size_t global = 64, local = 32;
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &global, &local, 0, nullptr, nullptr), "the launch");
  check(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr), "reading the output");
  for (int value : values) std::printf("%d ", value);
}
