// Stands between the runtime and PoCL, to make PoCL a GPU with the sharing that $SHARING names.
// PoCL would forgive what such a device does not, so the rules of coarse-grained memory are enforced here.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>

#define REAL(name) ((decltype(&name))dlsym(RTLD_NEXT, #name))

namespace {

struct Block {
  size_t size;
  bool mapped;
};

std::map<const char *, Block> &blocks = *new std::map<const char *, Block>;
std::map<cl_kernel, std::map<cl_uint, const void *>> &arguments = *new std::map<cl_kernel, std::map<cl_uint, const void *>>;
std::map<cl_kernel, std::set<const void *>> &listed = *new std::map<cl_kernel, std::set<const void *>>;

bool sharing_is(const char *name) { return getenv("SHARING") && !strcmp(getenv("SHARING"), name); }

Block *block_at(const void *pointer) {
  auto after = blocks.upper_bound((const char *)pointer);
  if (after == blocks.begin()) return nullptr;
  --after;
  return (const char *)pointer < after->first + after->second.size ? &after->second : nullptr;
}

void insist(bool holds, const char *rule) {
  if (!holds) printf("broken rule: %s\n", rule), fflush(stdout), _Exit(4);
}

void insist_unmapped(const void *pointer) { insist(!block_at(pointer) || !block_at(pointer)->mapped, "the device uses only unmapped memory"); }

}  // namespace

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info query, size_t size, void *value, size_t *written) {
  const cl_int error = REAL(clGetDeviceInfo)(device, query, size, value, written);
  if (error || !value || !getenv("SHARING")) return error;
  if (query == CL_DEVICE_TYPE) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
  if (query == CL_DEVICE_SVM_CAPABILITIES) *(cl_bitfield *)value = sharing_is("fine") ? 3 : sharing_is("coarse");
  return error;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  insist(!sharing_is("none") && !(sharing_is("coarse") && flags & CL_MEM_SVM_FINE_GRAIN_BUFFER), "only supported memory is asked for");
  char *block = (char *)REAL(clSVMAlloc)(context, flags, size, alignment);
  if (block && sharing_is("coarse")) blocks[block] = {size, false};
  return block;
}

void clSVMFree(cl_context context, void *block) {
  blocks.erase((char *)block);
  REAL(clSVMFree)(context, block);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer, size_t size, cl_uint count,
                       const cl_event *waits, cl_event *event) {
  insist(!block_at(pointer)->mapped, "memory is mapped once");
  block_at(pointer)->mapped = true;
  return REAL(clEnqueueSVMMap)(queue, blocking, flags, pointer, size, count, waits, event);
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void *pointer, cl_uint count, const cl_event *waits, cl_event *event) {
  insist(block_at(pointer)->mapped, "only mapped memory is unmapped");
  block_at(pointer)->mapped = false;
  return REAL(clEnqueueSVMUnmap)(queue, pointer, count, waits, event);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void *to, const void *from, size_t size, cl_uint count,
                          const cl_event *waits, cl_event *event) {
  insist_unmapped(to), insist_unmapped(from);
  return REAL(clEnqueueSVMMemcpy)(queue, blocking, to, from, size, count, waits, event);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer) {
  if (sharing_is("coarse")) insist(block_at(arguments[kernel][index] = pointer), "a kernel is given only shared memory");
  return REAL(clSetKernelArgSVMPointer)(kernel, index, pointer);
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info what, size_t size, const void *value) {
  listed[kernel] = std::set<const void *>((void *const *)value, (void *const *)value + size / sizeof(void *));
  return REAL(clSetKernelExecInfo)(kernel, what, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset, const size_t *all,
                              const size_t *group, cl_uint count, const cl_event *waits, cl_event *event) {
  if (sharing_is("coarse")) {
    for (auto &argument : arguments[kernel]) insist_unmapped(argument.second);
    arguments.erase(kernel);
    char name[64];
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr);
    if (!strcmp(name, "follow"))
      for (auto &block : blocks) insist(listed[kernel].count(block.first) && !block.second.mapped, "stored pointers lead to listed, unmapped memory");
  }
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, offset, all, group, count, waits, event);
}
