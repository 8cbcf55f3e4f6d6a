// Buffers and sub-buffers, with their copies, fills and mappings.
#ifndef KERNPORT_HOST_BUFFERS_H
#define KERNPORT_HOST_BUFFERS_H

#include "queues.h"

namespace kernport {
namespace host {

// The size of a box of memory. Its width is in bytes.
struct Extent {
  size_t width, rows, slices;
};

// Where a box starts, on the host or the device, and how its rows and slices are spaced.
struct Place {
  char *start;
  size_t row_pitch, slice_pitch;

  Place at(size_t byte, size_t row = 0, size_t slice = 0) const { return {start + byte + row * row_pitch + slice * slice_pitch, row_pitch, slice_pitch}; }
  size_t span(Extent box) const { return (box.slices - 1) * slice_pitch + (box.rows - 1) * row_pitch + box.width; }
  bool is_dense(Extent box) const { return span(box) == box.width * box.rows * box.slices; }

  // A pitch of 0 leaves no gap.
  static Place of(const void *start, Extent box, size_t row_pitch = 0, size_t slice_pitch = 0, cl_int wrong = CL_INVALID_VALUE) {
    if (row_pitch == 0) row_pitch = box.width;
    if (slice_pitch == 0) slice_pitch = row_pitch * box.rows;
    require(row_pitch >= box.width && slice_pitch >= row_pitch * box.rows, wrong);
    return {(char *)start, row_pitch, slice_pitch};
  }
};

inline void copy_box(Place to, Place from, Extent box, cudaStream_t stream) {
  if (to.is_dense(box) && from.is_dense(box)) return check(cudaMemcpyAsync(to.start, from.start, to.span(box), cudaMemcpyDefault, stream));
  for (size_t z = 0; z < box.slices; z++)
    check(cudaMemcpy2DAsync(to.at(0, 0, z).start, to.row_pitch, from.at(0, 0, z).start, from.row_pitch, box.width, box.rows,
                            cudaMemcpyDefault, stream));
}

// The rows of each box are in the order of their addresses, so one pass through both finds a shared byte.
inline bool overlap(Place a, Place b, Extent box) {
  if (a.start + a.span(box) <= b.start || b.start + b.span(box) <= a.start) return false;
  for (size_t i = 0, j = 0; i < box.rows * box.slices && j < box.rows * box.slices;) {
    const char *left = a.at(0, i % box.rows, i / box.rows).start, *right = b.at(0, j % box.rows, j / box.rows).start;
    if (left < right + box.width && right < left + box.width) return true;
    ++(left < right ? i : j);
  }
  return false;
}

// Writes the pattern once, and then doubles what is written.
inline Work filling(void *start, size_t size, const void *pattern, size_t length) {
  require(pattern && length > 0 && length <= 128 && (length & (length - 1)) == 0 && size % length == 0 && (size_t)start % length == 0);
  const std::string bytes((const char *)pattern, length);
  return [=](cudaStream_t stream) {
    if (size == 0) return;
    if (bytes.find_first_not_of(bytes[0]) == std::string::npos) return check(cudaMemsetAsync(start, (unsigned char)bytes[0], size, stream));
    check(cudaMemcpyAsync(start, bytes.data(), length, cudaMemcpyDefault, stream));
    check(cudaStreamSynchronize(stream));
    for (size_t done = length; done < size; done *= 2)
      check(cudaMemcpyAsync((char *)start + done, start, done < size - done ? done : size - done, cudaMemcpyDefault, stream));
  };
}

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags host_access = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags host_placement = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

struct Mapping {
  Place host, device;
  Extent box;
  bool is_written;
};

// A buffer or an image.
struct Memory : Object<Memory, cl_mem, CL_INVALID_MEM_OBJECT> {
  std::shared_ptr<Context> context;
  std::shared_ptr<Memory> parent;
  cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
  cl_mem_flags flags = 0;
  size_t size = 0, offset = 0;
  Extent box = {};
  // Mappings are copies at `host`: the program's own memory under CL_MEM_USE_HOST_PTR, and else `staging`.
  Place device = {}, host = {};
  std::unique_ptr<char[]> staging;
  bool owns_device = false;
  std::vector<Mapping> mappings;
  cl_image_format format = {};
  size_t pixel = 0;
  Farewells farewells;

  ~Memory() {
    if (owns_device) (void)cudaFree(device.start);
    farewells.call();
  }

  static std::shared_ptr<Memory> buffer(cl_mem handle) {
    const auto it = of(handle);
    require(it->type == CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT);
    return it;
  }

  void set_flags(cl_mem_flags given) {
    const auto is_single = [](cl_mem_flags bits) { return (bits & (bits - 1)) == 0; };
    require(!(given & ~(kernel_access | host_access | host_placement)) && is_single(given & kernel_access) && is_single(given & host_access));
    require(!(given & CL_MEM_USE_HOST_PTR) || is_single(given & host_placement));
    flags = given & kernel_access ? given : given | CL_MEM_READ_WRITE;
  }

  void allocate(cl_mem_flags given, Place content) {
    set_flags(given);
    require(!content.start == !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)), CL_INVALID_HOST_PTR);
    size = box.width * box.rows * box.slices;
    if (flags & CL_MEM_USE_HOST_PTR) host = content;
    if (uses_virtual_memory()) {
      device = host;
      return;
    }
    void *start = nullptr;
    context->member()->select();
    // Managed memory follows whichever device uses it.
    check(context->devices.size() > 1 ? cudaMallocManaged(&start, size) : cudaMalloc(&start, size), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    device = Place::of(start, box);
    owns_device = true;
    if (!content.start) return;
    copy_box(device, content, box, nullptr);
    check(cudaStreamSynchronize(nullptr));
  }

  // Makes it a view of another's memory, whose access it may only narrow.
  void share(std::shared_ptr<Memory> whole, cl_mem_flags given, size_t first, size_t row_pitch = 0) {
    const cl_mem_flags by_kernel = whole->flags & kernel_access, by_host = whole->flags & host_access;
    require(!(given & host_placement) && (by_kernel == CL_MEM_READ_WRITE || !(given & kernel_access & ~by_kernel)));
    require(!by_host || !(given & host_access & ~by_host & ~(cl_mem_flags)CL_MEM_HOST_NO_ACCESS));
    set_flags(given | (given & kernel_access ? 0 : by_kernel) | (given & host_access ? 0 : by_host) | (whole->flags & host_placement));
    parent = whole;
    offset = first;
    device = Place::of(whole->range(first, 0), box, row_pitch, 0, CL_INVALID_IMAGE_DESCRIPTOR);
    whole->range(first, size = device.span(box));
    if (flags & CL_MEM_USE_HOST_PTR) host = Place::of(whole->host.start + first, box, row_pitch);
  }

  bool uses_virtual_memory() const {
    auto block = context->virtual_memory.upper_bound(host.start);
    if (!(flags & CL_MEM_USE_HOST_PTR) || block == context->virtual_memory.begin()) return false;
    --block;
    return host.start < (char *)block->first + block->second;
  }

  char *range(size_t first, size_t length) const {
    require(first <= size && length <= size - first);
    return device.start + first;
  }

  void allow_host(bool reads, bool writes) const {
    const cl_mem_flags forbidding = CL_MEM_HOST_NO_ACCESS | (reads ? CL_MEM_HOST_WRITE_ONLY : 0) | (writes ? CL_MEM_HOST_READ_ONLY : 0);
    require(!(flags & forbidding), CL_INVALID_OPERATION);
  }

  Place mirror() {
    const size_t page = 4096;
    if (!host.start) {
      staging.reset(new char[size + page]);
      host = {(char *)round_up((size_t)staging.get(), page), device.row_pitch, device.slice_pitch};
    }
    return host;
  }
};

// The objects that a command must outlive.
typedef std::vector<std::shared_ptr<Memory>> Kept;

inline Work keeping(Kept kept, Work work) {
  return [kept, work](cudaStream_t stream) { work(stream); };
}

inline void enqueue_copy(const Request &request, cl_command_type type, Place to, Place from, Extent box, Kept kept, bool blocks = false) {
  const bool is_idle = to.start == from.start || box.width == 0;
  request.enqueue(type, is_idle ? Work() : keeping(kept, [=](cudaStream_t stream) { copy_box(to, from, box, stream); }), blocks);
}

// A read or write by the host.
inline void enqueue_transfer(const Request &request, cl_command_type type, std::shared_ptr<Memory> memory, Place device, Place host, Extent box, bool blocks) {
  const bool reads = type == CL_COMMAND_READ_BUFFER || type == CL_COMMAND_READ_BUFFER_RECT || type == CL_COMMAND_READ_IMAGE;
  request.own(memory)->allow_host(reads, !reads);
  enqueue_copy(request, type, reads ? host : device, reads ? device : host, box, {memory}, blocks);
}

inline void enqueue_device_copy(const Request &request, cl_command_type type, Place to, Place from, Extent box, Kept kept) {
  for (const auto &memory : kept) request.own(memory);
  require(!overlap(to, from, box), CL_MEM_COPY_OVERLAP);
  enqueue_copy(request, type, to, from, box, kept);
}

inline void *enqueue_map(const Request &request, cl_command_type type, std::shared_ptr<Memory> memory, cl_map_flags flags, Mapping mapping, bool blocks) {
  require(flags <= CL_MAP_WRITE_INVALIDATE_REGION);
  mapping.is_written = flags != CL_MAP_READ;
  request.own(memory)->allow_host(flags & CL_MAP_READ, flags & ~(cl_map_flags)CL_MAP_READ);
  enqueue_copy(request, type, mapping.host, flags == CL_MAP_WRITE_INVALIDATE_REGION ? mapping.host : mapping.device, mapping.box, {memory}, blocks);
  memory->mappings.push_back(mapping);
  return mapping.host.start;
}

inline Extent box_of(const size_t *region) {
  require(region && region[0] && region[1] && region[2]);
  return {region[0], region[1], region[2]};
}

inline Place rectangle(const void *start, const size_t *origin, Extent box, size_t row_pitch, size_t slice_pitch) {
  require(start && origin);
  return Place::of(start, box, row_pitch, slice_pitch).at(origin[0], origin[1], origin[2]);
}

inline Place rectangle(const Memory &buffer, const size_t *origin, Extent box, size_t row_pitch, size_t slice_pitch) {
  const Place place = rectangle(buffer.device.start, origin, box, row_pitch, slice_pitch);
  buffer.range(place.start - buffer.device.start, place.span(box));
  return place;
}

inline void enqueue_bytes(const Request &request, cl_command_type type, cl_mem buffer, bool blocks, size_t offset, size_t size, const void *host) {
  const auto it = Memory::buffer(buffer);
  const Extent box = {size, 1, 1};
  require(host != nullptr);
  enqueue_transfer(request, type, it, Place::of(it->range(offset, size), box), Place::of(host, box), box, blocks);
}

KERNPORT_API cl_mem kernport_clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                                                          void *content, cl_int *error) {
  return attempt(error, [&] {
    const auto it = std::make_shared<Memory>();
    it->context = Context::of(context);
    require(!properties || !*properties, CL_INVALID_PROPERTY);
    require(size > 0 && size <= it->context->member()->properties.totalGlobalMem, CL_INVALID_BUFFER_SIZE);
    it->box = {size, 1, 1};
    it->allocate(flags, Place::of(content, it->box));
    return it->retain();
  });
}

KERNPORT_API cl_mem kernport_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *content, cl_int *error) {
  return kernport_clCreateBufferWithProperties(context, nullptr, flags, size, content, error);
}

KERNPORT_API cl_mem kernport_clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *details, cl_int *error) {
  return attempt(error, [&] {
    const auto whole = Memory::buffer(buffer), it = std::make_shared<Memory>();
    const cl_buffer_region *region = (const cl_buffer_region *)details;
    require(!whole->parent, CL_INVALID_MEM_OBJECT);
    require(type == CL_BUFFER_CREATE_TYPE_REGION && region);
    require(region->size > 0, CL_INVALID_BUFFER_SIZE);
    it->context = whole->context;
    it->box = {region->size, 1, 1};
    it->share(whole, flags, region->origin);
    require(region->origin % base_alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    return it->retain();
  });
}

KERNPORT_COUNTED(MemObject, Memory, cl_mem)

KERNPORT_API cl_int kernport_clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t room, void *place, size_t *size) {
  return attempt([&] {
    const Answer answer = {room, place, size};
    const auto it = Memory::of(memory);
    switch (name) {
      case CL_MEM_TYPE: return answer.number(it->type);
      case CL_MEM_FLAGS: return answer.wide(it->flags);
      case CL_MEM_SIZE: return answer.count(it->size);
      case CL_MEM_HOST_PTR: return answer.value<void *>(it->flags & CL_MEM_USE_HOST_PTR ? it->host.start : nullptr);
      case CL_MEM_MAP_COUNT: return answer.number(it->mappings.size());
      case CL_MEM_REFERENCE_COUNT: return answer.number(it->references);
      case CL_MEM_CONTEXT: return answer.value(it->context->handle());
      case CL_MEM_ASSOCIATED_MEMOBJECT: return answer.value<cl_mem>(it->parent ? it->parent->handle() : nullptr);
      case CL_MEM_OFFSET: return answer.count(it->offset);
      case CL_MEM_USES_SVM_POINTER: return answer.number(it->uses_virtual_memory());
      case CL_MEM_PROPERTIES: return answer.bytes(nullptr, 0);
    }
    require(false);
  });
}

KERNPORT_API cl_int kernport_clSetMemObjectDestructorCallback(cl_mem memory, void (*notify)(cl_mem, void *), void *data) {
  return attempt([&] {
    const auto it = Memory::of(memory);
    require(notify != nullptr);
    it->farewells.push_back([=] { notify(memory, data); });
  });
}

KERNPORT_API cl_int kernport_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, void *host,
                                                 cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] { enqueue_bytes({queue, count, events, event}, CL_COMMAND_READ_BUFFER, buffer, blocks, offset, size, host); });
}

KERNPORT_API cl_int kernport_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size, const void *host,
                                                  cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] { enqueue_bytes({queue, count, events, event}, CL_COMMAND_WRITE_BUFFER, buffer, blocks, offset, size, host); });
}

#define KERNPORT_RECTANGLE_TRANSFER(Name, type, Host)                                                                                  \
  KERNPORT_API cl_int Name(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t *origin, const size_t *host_origin,     \
                           const size_t *region, size_t row_pitch, size_t slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, \
                           Host *host, cl_uint count, const cl_event *events, cl_event *event) {                                       \
    return attempt([&] {                                                                                                               \
      const Request request(queue, count, events, event);                                                                              \
      const auto it = Memory::buffer(buffer);                                                                                          \
      const Extent box = box_of(region);                                                                                               \
      enqueue_transfer(request, type, it, rectangle(*it, origin, box, row_pitch, slice_pitch),                                         \
                       rectangle(host, host_origin, box, host_row_pitch, host_slice_pitch), box, blocks);                              \
    });                                                                                                                                \
  }
KERNPORT_RECTANGLE_TRANSFER(kernport_clEnqueueReadBufferRect, CL_COMMAND_READ_BUFFER_RECT, void)
KERNPORT_RECTANGLE_TRANSFER(kernport_clEnqueueWriteBufferRect, CL_COMMAND_WRITE_BUFFER_RECT, const void)

KERNPORT_API cl_int kernport_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t source_offset, size_t target_offset,
                                                 size_t size, cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    const auto from = Memory::buffer(source), to = Memory::buffer(target);
    const Extent box = {size, 1, 1};
    enqueue_device_copy(request, CL_COMMAND_COPY_BUFFER, Place::of(to->range(target_offset, size), box),
                        Place::of(from->range(source_offset, size), box), box, {from, to});
  });
}

KERNPORT_API cl_int kernport_clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem source, cl_mem target, const size_t *source_origin,
                                                     const size_t *target_origin, const size_t *region, size_t source_row_pitch,
                                                     size_t source_slice_pitch, size_t target_row_pitch, size_t target_slice_pitch,
                                                     cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    const auto from = Memory::buffer(source), to = Memory::buffer(target);
    const Extent box = box_of(region);
    enqueue_device_copy(request, CL_COMMAND_COPY_BUFFER_RECT, rectangle(*to, target_origin, box, target_row_pitch, target_slice_pitch),
                        rectangle(*from, source_origin, box, source_row_pitch, source_slice_pitch), box, {from, to});
  });
}

KERNPORT_API cl_int kernport_clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t length, size_t offset, size_t size,
                                                 cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    const auto it = request.own(Memory::buffer(buffer));
    request.enqueue(CL_COMMAND_FILL_BUFFER, keeping({it}, filling(it->range(offset, size), size, pattern, length)));
  });
}

KERNPORT_API void *kernport_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset, size_t size,
                                               cl_uint count, const cl_event *events, cl_event *event, cl_int *error) {
  return attempt(error, [&] {
    const Request request(queue, count, events, event);
    const auto it = Memory::buffer(buffer);
    require(size > 0 && it->range(offset, size));
    return enqueue_map(request, CL_COMMAND_MAP_BUFFER, it, flags, {it->mirror().at(offset), it->device.at(offset), {size, 1, 1}, false}, blocks);
  });
}

KERNPORT_API cl_int kernport_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *mapped, cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    const auto it = request.own(Memory::of(memory));
    auto found = it->mappings.begin();
    while (found != it->mappings.end() && found->host.start != mapped) ++found;
    require(found != it->mappings.end());
    const Mapping mapping = *found;
    it->mappings.erase(found);
    enqueue_copy(request, CL_COMMAND_UNMAP_MEM_OBJECT, mapping.device, mapping.is_written ? mapping.host : mapping.device, mapping.box, {it});
  });
}

// Memory is on its only device already, or is managed.
KERNPORT_API cl_int kernport_clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint number, const cl_mem *objects, cl_mem_migration_flags flags,
                                                        cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    require(number > 0 && objects && flags <= (CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED));
    for (cl_uint i = 0; i < number; i++) request.own(Memory::of(objects[i]));
    request.enqueue(CL_COMMAND_MIGRATE_MEM_OBJECTS, nullptr);
  });
}

}  // namespace host
}  // namespace kernport

#endif
