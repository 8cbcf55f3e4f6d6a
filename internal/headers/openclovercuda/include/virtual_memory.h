// Coarse-grained shared virtual memory, which is managed memory.
#ifndef KERNPORT_HOST_VIRTUAL_MEMORY_H
#define KERNPORT_HOST_VIRTUAL_MEMORY_H

#include "buffers.h"

namespace kernport {
namespace host {

KERNPORT_API void *kernport_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return attempt(nullptr, [&] {
    const auto it = Context::of(context);
    require(size > 0 && !(flags & ~kernel_access) && alignment <= base_alignment && (alignment & (alignment - 1)) == 0);
    void *start = nullptr;
    it->member()->select();
    check(cudaMallocManaged(&start, size));
    it->virtual_memory[start] = size;
    return start;
  });
}

KERNPORT_API void kernport_clSVMFree(cl_context context, void *start) {
  attempt([&] {
    if (Context::of(context)->virtual_memory.erase(start)) check(cudaFree(start));
  });
}

KERNPORT_API cl_int kernport_clEnqueueSVMMap(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void *start, size_t size, cl_uint count,
                                             const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    require(start && size > 0 && flags <= CL_MAP_WRITE_INVALIDATE_REGION);
    request.enqueue(CL_COMMAND_SVM_MAP, nullptr, blocks);
  });
}

KERNPORT_API cl_int kernport_clEnqueueSVMUnmap(cl_command_queue queue, void *start, cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    require(start != nullptr);
    request.enqueue(CL_COMMAND_SVM_UNMAP, nullptr);
  });
}

KERNPORT_API cl_int kernport_clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocks, void *target, const void *source, size_t size, cl_uint count,
                                                const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    const Extent box = {size, 1, 1};
    require(target && source);
    require(!overlap(Place::of(target, box), Place::of(source, box), box), CL_MEM_COPY_OVERLAP);
    enqueue_copy(request, CL_COMMAND_SVM_MEMCPY, Place::of(target, box), Place::of(source, box), box, {}, blocks);
  });
}

KERNPORT_API cl_int kernport_clEnqueueSVMMemFill(cl_command_queue queue, void *start, const void *pattern, size_t length, size_t size, cl_uint count,
                                                 const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    require(start != nullptr);
    request.enqueue(CL_COMMAND_SVM_MEMFILL, filling(start, size, pattern, length));
  });
}

}  // namespace host
}  // namespace kernport

#endif
