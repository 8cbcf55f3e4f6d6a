// Texture references, which CUDA had until 12. Each is a device variable that holds a texture object.
// A program may set a reference's members after it binds it, so the object is brought up to date at each launch.
#ifndef KERNPORT_OPENCL_CALLS_TEXTURE_REFERENCES_H
#define KERNPORT_OPENCL_CALLS_TEXTURE_REFERENCES_H

#include <limits.h>

#include "../runtime/launch.h"
#include "textures.h"

struct textureReference {
  int normalized;
  __KP(TextureFilterMode) filterMode;
  __KP(TextureAddressMode) addressMode[3];
  __KP(ChannelFormatDesc) channelDesc;
  __KP(TextureReadMode) readMode;
  int sRGB;
  unsigned maxAnisotropy;
  __KP(TextureObject_t) object;  // the variable's shadow
};

namespace kernport {

template <class Element, int = __KP(TextureType1D), __KP(TextureReadMode) Mode = __KP(ReadModeElementType)> struct texture : textureReference {
  texture(int scaled = 0, __KP(TextureFilterMode) filter = __KP(FilterModePoint), __KP(TextureAddressMode) address = __KP(AddressModeClamp),
          __KP(ChannelFormatDesc) channels = __KP(CreateChannelDesc)<Element>())
      : textureReference{scaled, filter, {address, address, address}, channels, Mode, 0, 0, {}} {}
};

namespace runtime {

// What a reference is bound to on a device. It is the record of the reference's object there, and so ends with a reset.
struct BoundReference {
  const textureReference *reference;
  Symbol *symbol;
  int device;
  __KP(ResourceDesc) resource;
  Image written;
};

inline List<void *> reference_objects;

inline Status describe_reference(Image &image, const textureReference &reference, const __KP(ResourceDesc) &resource) {
  ObjectRecord record = {resource, {}};
  memcpy(record.sampling.addressMode, reference.addressMode, sizeof reference.addressMode);
  record.sampling.filterMode = reference.filterMode, record.sampling.readMode = reference.readMode;
  record.sampling.normalizedCoords = reference.normalized, record.sampling.sRGB = reference.sRGB;
  return describe_texture(image, record);
}

// A reference that is not bound, or whose memory is gone, reads as zeros.
inline Status update_references(const Program &program) {
  for (size_t i = 0; i < reference_objects.count; i++) {
    BoundReference *bound = record_of<BoundReference>(reference_objects[i], Kind::reference);
    if (!bound || bound->device != current_device || &bound->symbol->program() != &program) continue;
    Image image = {};
    if (const Status status = describe_reference(image, *bound->reference, bound->resource); status && image.size[0]) return status;
    if (!memcmp(&image, &bound->written, sizeof image)) continue;
    synchronize_device(current_device);
    write_aside(reference_objects[i], &(bound->written = image), sizeof image);
  }
  return success;
}

inline BoundReference *find_bound(const textureReference *reference) {
  for (void *object : reference_objects)
    if (BoundReference *bound = record_of<BoundReference>(object, Kind::reference); bound && bound->reference == reference && bound->device == current_device)
      return bound;
  return nullptr;
}

inline Status bind_reference(size_t *offset, const textureReference *reference, const __KP(ResourceDesc) &resource) {
  Symbol *symbol = reference ? find_symbol(&reference->object) : nullptr;
  if (!symbol) return __KP_PICK(invalid_texture, invalid_value);
  Image image = {};
  if (Status status = describe_reference(image, *reference, resource)) return status;
  // Any address will do here, so a fetch needs no offset. A GPU refuses one that would, unless it can tell the offset.
  if (!offset && image.data % allocation_alignment) return invalid_value;
  if (offset) *offset = 0;
  if (BoundReference *bound = find_bound(reference)) return bound->resource = resource, success;
  void *object;
  if (Status status = create_object(&object, image, BoundReference{reference, symbol, current_device, resource, image}, Kind::reference)) return status;
  if (!reference_objects.has(object)) reference_objects.add(object);
  before_launch = update_references;
  return copy_to_symbol(symbol->shadow, &object, sizeof object, 0, host_to_device, nullptr, synchronous);
}

}  // namespace runtime
}  // namespace kernport

KERNPORT_CALL(BindTexture, size_t *offset, const textureReference *reference, const void *pointer, const __KP(ChannelFormatDesc) *channels,
              size_t size = UINT_MAX) KERNPORT_BODY({
  if (!channels) return rt::invalid_value;
  __KP(ResourceDesc) resource = {__KP(ResourceTypeLinear), {}};
  resource.res.linear = {(void *)pointer, *channels, size};
  return rt::bind_reference(offset, reference, resource);
})
KERNPORT_CALL(BindTexture2D, size_t *offset, const textureReference *reference, const void *pointer, const __KP(ChannelFormatDesc) *channels,
              size_t width, size_t height, size_t pitch) KERNPORT_BODY({
  if (!channels) return rt::invalid_value;
  __KP(ResourceDesc) resource = {__KP(ResourceTypePitch2D), {}};
  resource.res.pitch2D = {(void *)pointer, *channels, width, height, pitch};
  return rt::bind_reference(offset, reference, resource);
})
KERNPORT_CALL(BindTextureToArray, const textureReference *reference, __KP(Array_const_t) array, const __KP(ChannelFormatDesc) *)
KERNPORT_RETURN(rt::bind_reference(nullptr, reference, {__KP(ResourceTypeArray), {{(__KP(Array_t))array}}}))
KERNPORT_CALL(UnbindTexture, const textureReference *reference) KERNPORT_BODY({
  if (rt::BoundReference *bound = rt::find_bound(reference)) bound->resource = {};
  return rt::success;
})

// The forms for C++.
KERNPORT_INLINE_CALL(BindTexture, size_t *offset, const textureReference &reference, const void *pointer, const __KP(ChannelFormatDesc) &channels,
                     size_t size = UINT_MAX) {
  return __KP(BindTexture)(offset, &reference, pointer, &channels, size);
}
KERNPORT_INLINE_CALL(BindTexture, size_t *offset, const textureReference &reference, const void *pointer, size_t size = UINT_MAX) {
  return __KP(BindTexture)(offset, &reference, pointer, &reference.channelDesc, size);
}
KERNPORT_INLINE_CALL(BindTexture2D, size_t *offset, const textureReference &reference, const void *pointer, const __KP(ChannelFormatDesc) &channels,
                     size_t width, size_t height, size_t pitch) {
  return __KP(BindTexture2D)(offset, &reference, pointer, &channels, width, height, pitch);
}
KERNPORT_INLINE_CALL(BindTexture2D, size_t *offset, const textureReference &reference, const void *pointer, size_t width, size_t height, size_t pitch) {
  return __KP(BindTexture2D)(offset, &reference, pointer, &reference.channelDesc, width, height, pitch);
}
KERNPORT_INLINE_CALL(BindTextureToArray, const textureReference &reference, __KP(Array_const_t) array, const __KP(ChannelFormatDesc) &channels = {}) {
  return __KP(BindTextureToArray)(&reference, array, &channels);
}
KERNPORT_INLINE_CALL(UnbindTexture, const textureReference &reference) { return __KP(UnbindTexture)(&reference); }

#endif
