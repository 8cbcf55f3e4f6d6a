// Images and samplers. An image is rows of pixels in plain device memory, and the layers of a 1D array are its rows.
#ifndef KERNPORT_HOST_IMAGES_H
#define KERNPORT_HOST_IMAGES_H

#include "../opencl_launch.h"
#include "buffers.h"
#include "formats.h"

namespace kernport {
namespace host {

inline std::shared_ptr<Memory> image_of(cl_mem handle) {
  const auto it = Memory::of(handle);
  require(it->type != CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT);
  return it;
}

inline kernport_image image_argument(const Memory &image) {
  const int width = (int)(image.box.width / image.pixel), rows = (int)image.box.rows, slices = (int)image.box.slices;
  kernport_image it = {(unsigned char *)image.device.start, image.device.row_pitch, image.device.slice_pitch, width, rows, 1, 1,
                       (int)image.format.image_channel_order, (int)image.format.image_channel_data_type};
  (image.type == CL_MEM_OBJECT_IMAGE3D ? it.depth : it.layers) = slices;
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
    it.slice_pitch = it.row_pitch;
    it.layers = rows;
    it.height = 1;
  }
  return it;
}

inline bool has_slices(const Memory &image) { return image.type == CL_MEM_OBJECT_IMAGE3D || image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY; }

// The host's side of a part of an image, with the pitches that the API takes.
inline Place host_pixels(const Memory &image, const void *start, Extent box, size_t row_pitch, size_t slice_pitch, cl_int wrong = CL_INVALID_VALUE) {
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY && slice_pitch) row_pitch = slice_pitch;
  return Place::of(start, box, row_pitch, has_slices(image) ? slice_pitch : 0, wrong);
}

inline size_t slice_pitch_of(const Memory &image, Place place) {
  return image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? place.row_pitch : has_slices(image) ? place.slice_pitch : 0;
}

struct ImagePart {
  std::shared_ptr<Memory> image;
  Extent box, origin;
  Place device;

  ImagePart(cl_mem handle, const size_t *first, const size_t *region) : image(image_of(handle)), box(box_of(region)) {
    const size_t limits[] = {image->box.width / image->pixel, image->box.rows, image->box.slices};
    for (int i = 0; i < 3; i++) require(first && first[i] <= limits[i] && region[i] <= limits[i] - first[i]);
    box.width *= image->pixel;
    origin = {first[0] * image->pixel, first[1], first[2]};
    device = in(image->device);
  }

  Place in(Place whole) const { return whole.at(origin.width, origin.rows, origin.slices); }
  Place packed_in(const Memory &buffer, size_t offset) const { return Place::of(buffer.range(offset, box.width * box.rows * box.slices), box); }

  void transfer(const Request &request, cl_command_type type, const void *host, size_t row_pitch, size_t slice_pitch, bool blocks) const {
    require(host != nullptr);
    enqueue_transfer(request, type, image, device, host_pixels(*image, host, box, row_pitch, slice_pitch), box, blocks);
  }
};

// The sizes that count for an image's type, in pixels.
inline Extent pixels_of(const cl_image_desc *it) {
  require(it && it->num_mip_levels == 0 && it->num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR);
  const struct {
    cl_mem_object_type type;
    Extent given, most;
  } rows[] = {
      {CL_MEM_OBJECT_IMAGE1D, {it->image_width, 1, 1}, {widest_image, 1, 1}},
      {CL_MEM_OBJECT_IMAGE1D_BUFFER, {it->image_width, 1, 1}, {longest_image_buffer, 1, 1}},
      {CL_MEM_OBJECT_IMAGE1D_ARRAY, {it->image_width, it->image_array_size, 1}, {widest_image, most_layers, 1}},
      {CL_MEM_OBJECT_IMAGE2D, {it->image_width, it->image_height, 1}, {widest_image, widest_image, 1}},
      {CL_MEM_OBJECT_IMAGE2D_ARRAY, {it->image_width, it->image_height, it->image_array_size}, {widest_image, widest_image, most_layers}},
      {CL_MEM_OBJECT_IMAGE3D, {it->image_width, it->image_height, it->image_depth}, {deepest_image, deepest_image, deepest_image}},
  };
  for (const auto &row : rows) {
    if (row.type != it->image_type) continue;
    // A size of 0 wraps around.
    require(row.given.width - 1 < row.most.width && row.given.rows - 1 < row.most.rows && row.given.slices - 1 < row.most.slices, CL_INVALID_IMAGE_SIZE);
    return row.given;
  }
  throw Failure{CL_INVALID_IMAGE_DESCRIPTOR};
}

KERNPORT_API cl_mem kernport_clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                                         const cl_image_format *format, const cl_image_desc *shape, void *content, cl_int *error) {
  return attempt(error, [&] {
    const auto it = std::make_shared<Memory>();
    it->context = Context::of(context);
    require(!properties || !*properties, CL_INVALID_PROPERTY);
    it->pixel = Format::of(format).pixel();
    it->format = *format;
    it->box = pixels_of(shape);
    it->box.width *= it->pixel;
    it->type = shape->image_type;
    require(it->type == CL_MEM_OBJECT_IMAGE2D || (it->type == CL_MEM_OBJECT_IMAGE1D_BUFFER) == (shape->buffer != nullptr), CL_INVALID_IMAGE_DESCRIPTOR);
    require(shape->image_row_pitch % it->pixel == 0, CL_INVALID_IMAGE_DESCRIPTOR);
    if (shape->buffer)
      it->share(Memory::buffer(shape->buffer), flags, 0, shape->image_row_pitch);
    else
      it->allocate(flags, host_pixels(*it, content, it->box, shape->image_row_pitch, shape->image_slice_pitch, CL_INVALID_IMAGE_DESCRIPTOR));
    return it->retain();
  });
}

KERNPORT_API cl_mem kernport_clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *shape,
                                           void *content, cl_int *error) {
  return kernport_clCreateImageWithProperties(context, nullptr, flags, format, shape, content, error);
}

KERNPORT_API cl_mem kernport_clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height,
                                             size_t row_pitch, void *content, cl_int *error) {
  const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, width, height, 1, 1, row_pitch, 0, 0, 0, {nullptr}};
  return kernport_clCreateImage(context, flags, format, &shape, content, error);
}

KERNPORT_API cl_mem kernport_clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height,
                                             size_t depth, size_t row_pitch, size_t slice_pitch, void *content, cl_int *error) {
  const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE3D, width, height, depth, 1, row_pitch, slice_pitch, 0, 0, {nullptr}};
  return kernport_clCreateImage(context, flags, format, &shape, content, error);
}

KERNPORT_API cl_int kernport_clGetSupportedImageFormats(cl_context context, cl_mem_flags, cl_mem_object_type type, cl_uint room,
                                                        cl_image_format *formats, cl_uint *count) {
  return attempt([&] {
    Context::of(context);
    require(type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER);
    std::vector<cl_image_format> all;
    for (const Format &it : Format::all()) all.push_back({it.order.name, it.type.name});
    give_items(all, room, formats, count);
  });
}

KERNPORT_API cl_int kernport_clGetImageInfo(cl_mem image, cl_image_info name, size_t room, void *place, size_t *size) {
  return attempt([&] {
    const Answer answer = {room, place, size};
    const auto it = image_of(image);
    const kernport_image sizes = image_argument(*it);
    const Place layout = it->host.start ? it->host : it->device;
    switch (name) {
      case CL_IMAGE_FORMAT: return answer.value(it->format);
      case CL_IMAGE_ELEMENT_SIZE: return answer.count(it->pixel);
      case CL_IMAGE_ROW_PITCH: return answer.count(layout.row_pitch);
      case CL_IMAGE_SLICE_PITCH: return answer.count(slice_pitch_of(*it, layout));
      case CL_IMAGE_WIDTH: return answer.count(sizes.width);
      case CL_IMAGE_HEIGHT: return answer.count(it->type < CL_MEM_OBJECT_IMAGE1D ? sizes.height : 0);
      case CL_IMAGE_DEPTH: return answer.count(it->type == CL_MEM_OBJECT_IMAGE3D ? sizes.depth : 0);
      case CL_IMAGE_ARRAY_SIZE: return answer.count(it->type == CL_MEM_OBJECT_IMAGE1D_ARRAY || it->type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? sizes.layers : 0);
      case CL_IMAGE_BUFFER: return answer.value<cl_mem>(it->parent ? it->parent->handle() : nullptr);
      case CL_IMAGE_NUM_MIP_LEVELS:
      case CL_IMAGE_NUM_SAMPLES: return answer.number(0);
    }
    require(false);
  });
}

KERNPORT_API cl_int kernport_clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocks, const size_t *origin, const size_t *region,
                                                size_t row_pitch, size_t slice_pitch, void *host, cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] { ImagePart(image, origin, region).transfer({queue, count, events, event}, CL_COMMAND_READ_IMAGE, host, row_pitch, slice_pitch, blocks); });
}

KERNPORT_API cl_int kernport_clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocks, const size_t *origin, const size_t *region,
                                                 size_t row_pitch, size_t slice_pitch, const void *host, cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] { ImagePart(image, origin, region).transfer({queue, count, events, event}, CL_COMMAND_WRITE_IMAGE, host, row_pitch, slice_pitch, blocks); });
}

KERNPORT_API cl_int kernport_clEnqueueCopyImage(cl_command_queue queue, cl_mem source, cl_mem target, const size_t *source_origin,
                                                const size_t *target_origin, const size_t *region, cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    const ImagePart from(source, source_origin, region), to(target, target_origin, region);
    require(memcmp(&from.image->format, &to.image->format, sizeof(cl_image_format)) == 0, CL_IMAGE_FORMAT_MISMATCH);
    enqueue_device_copy(request, CL_COMMAND_COPY_IMAGE, to.device, from.device, to.box, {from.image, to.image});
  });
}

KERNPORT_API cl_int kernport_clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem source, cl_mem target, const size_t *origin, const size_t *region,
                                                        size_t offset, cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    const ImagePart from(source, origin, region);
    const auto to = Memory::buffer(target);
    enqueue_device_copy(request, CL_COMMAND_COPY_IMAGE_TO_BUFFER, from.packed_in(*to, offset), from.device, from.box, {from.image, to});
  });
}

KERNPORT_API cl_int kernport_clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem source, cl_mem target, size_t offset, const size_t *origin,
                                                        const size_t *region, cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    const auto from = Memory::buffer(source);
    const ImagePart to(target, origin, region);
    enqueue_device_copy(request, CL_COMMAND_COPY_BUFFER_TO_IMAGE, to.device, to.packed_in(*from, offset), to.box, {from, to.image});
  });
}

KERNPORT_API cl_int kernport_clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *colour, const size_t *origin, const size_t *region,
                                                cl_uint count, const cl_event *events, cl_event *event) {
  return attempt([&] {
    const Request request(queue, count, events, event);
    const ImagePart part(image, origin, region);
    require(colour != nullptr);
    const std::string pixel = Format::of(&request.own(part.image)->format).encode(colour);
    request.enqueue(CL_COMMAND_FILL_IMAGE, [part, pixel](cudaStream_t stream) {
      const Extent slice = {part.box.width, part.box.rows, 1};
      std::string pixels;
      while (pixels.size() < slice.width * slice.rows) pixels += pixel;
      for (size_t z = 0; z < part.box.slices; z++) copy_box(part.device.at(0, 0, z), Place::of(pixels.data(), slice), slice, stream);
      check(cudaStreamSynchronize(stream));
    });
  });
}

KERNPORT_API void *kernport_clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags, const size_t *origin,
                                              const size_t *region, size_t *row_pitch, size_t *slice_pitch, cl_uint count, const cl_event *events,
                                              cl_event *event, cl_int *error) {
  return attempt(error, [&] {
    const Request request(queue, count, events, event);
    const ImagePart part(image, origin, region);
    const Place host = part.in(part.image->mirror());
    require(row_pitch && (slice_pitch || slice_pitch_of(*part.image, host) == 0));
    *row_pitch = host.row_pitch;
    if (slice_pitch) *slice_pitch = slice_pitch_of(*part.image, host);
    return enqueue_map(request, CL_COMMAND_MAP_IMAGE, part.image, flags, {host, part.device, part.box, false}, blocks);
  });
}

struct Sampler : Object<Sampler, cl_sampler, CL_INVALID_SAMPLER> {
  std::shared_ptr<Context> context;
  cl_bool is_normalized;
  cl_addressing_mode addressing;
  cl_filter_mode filter;
  std::vector<cl_sampler_properties> properties;

  kernport_sampler argument() const { return is_normalized + 2 * (addressing - CL_ADDRESS_NONE) + (filter == CL_FILTER_LINEAR ? 0x20 : 0x10); }

  static std::shared_ptr<Sampler> create(cl_context context, cl_ulong is_normalized, cl_ulong addressing, cl_ulong filter) {
    const auto it = std::make_shared<Sampler>();
    it->context = Context::of(context);
    require(addressing >= CL_ADDRESS_NONE && addressing <= CL_ADDRESS_MIRRORED_REPEAT && (filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR));
    it->is_normalized = is_normalized != 0;
    it->addressing = (cl_addressing_mode)addressing;
    it->filter = (cl_filter_mode)filter;
    return it;
  }
};

KERNPORT_API cl_sampler kernport_clCreateSampler(cl_context context, cl_bool is_normalized, cl_addressing_mode addressing, cl_filter_mode filter, cl_int *error) {
  return attempt(error, [&] { return Sampler::create(context, is_normalized, addressing, filter)->retain(); });
}

KERNPORT_API cl_sampler kernport_clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *properties, cl_int *error) {
  return attempt(error, [&] {
    cl_ulong values[] = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    for (const cl_sampler_properties *it = properties; it && *it; it += 2) {
      require(*it >= CL_SAMPLER_NORMALIZED_COORDS && *it <= CL_SAMPLER_FILTER_MODE);
      values[*it - CL_SAMPLER_NORMALIZED_COORDS] = it[1];
    }
    const auto sampler = Sampler::create(context, values[0], values[1], values[2]);
    sampler->properties = property_list(properties);
    return sampler->retain();
  });
}

KERNPORT_COUNTED(Sampler, Sampler, cl_sampler)

KERNPORT_API cl_int kernport_clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t room, void *place, size_t *size) {
  return attempt([&] {
    const Answer answer = {room, place, size};
    const auto it = Sampler::of(sampler);
    switch (name) {
      case CL_SAMPLER_REFERENCE_COUNT: return answer.number(it->references);
      case CL_SAMPLER_CONTEXT: return answer.value(it->context->handle());
      case CL_SAMPLER_NORMALIZED_COORDS: return answer.number(it->is_normalized);
      case CL_SAMPLER_ADDRESSING_MODE: return answer.number(it->addressing);
      case CL_SAMPLER_FILTER_MODE: return answer.number(it->filter);
      case CL_SAMPLER_PROPERTIES: return answer.list(it->properties);
    }
    require(false);
  });
}

}  // namespace host
}  // namespace kernport

#endif
