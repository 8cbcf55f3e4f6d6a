// The calls that describe channels, and that allocate and copy arrays and three-dimensional memory.
#ifndef KERNPORT_OPENCL_CALLS_ARRAYS_H
#define KERNPORT_OPENCL_CALLS_ARRAYS_H

#include <type_traits>

#include "../runtime/textures.h"
#include "../texture_types.h"
#include "copies.h"

inline __KP(ChannelFormatDesc) __KP(CreateChannelDesc)(int x, int y, int z, int w, __KP(ChannelFormatKind) kind) { return {x, y, z, w, kind}; }

namespace kernport::runtime {

inline __KP(ChannelFormatDesc) description_of(Format format) {
  const auto bits = [&](int channel) { return channel < format.channels ? 8 * format.channel_bytes : 0; };
  return {bits(0), bits(1), bits(2), bits(3), (__KP(ChannelFormatKind))format.kind};
}

inline Status read_format(Format &format, const __KP(ChannelFormatDesc) *given) {
  if (!given) return invalid_value;
  format = {given->w ? 4 : given->y ? 2 : 1, given->x / 8, given->f};
  const __KP(ChannelFormatDesc) same = description_of(format);
  const bool has_width = given->x == 16 || given->x == 32 || (given->x == 8 && format.kind != float_channels);
  return has_width && (unsigned)format.kind <= float_channels && !memcmp(&same, given, sizeof same)
      ? success : __KP_PICK(invalid_channels, invalid_value);
}

template <class Element, class = void> struct LaneOf { using type = Element; };
template <class Element> struct LaneOf<Element, std::enable_if_t<std::is_arithmetic_v<decltype(Element::x)>>> { using type = decltype(Element::x); };

// Each of the two sides is an array, with its place, or else memory.
inline Status copy_arrays(Region to, const void *to_array, Box to_place, Region from, const void *from_array, Box from_place, Box box,
                          int direction, void *stream, Timing timing) {
  if (!suits_arrays(direction, to_array, from_array)) return invalid_direction;
  if (box.empty()) return success;
  if (Status status = to_array ? array_region(to, to_array, to_place, box) : success) return status;
  if (Status status = from_array ? array_region(from, from_array, from_place, box) : success) return status;
  return copy_rows(to, from, box, direction, stream, timing);
}

inline Status copy_array_bytes(Region to, const void *to_array, Box to_place, Region from, const void *from_array, Box from_place, size_t size,
                               int direction, void *stream, Timing timing) {
  if (!suits_arrays(direction, to_array, from_array)) return invalid_direction;
  if (Status status = to_array ? array_bytes(to, to_array, to_place.width, to_place.height, size) : success) return status;
  if (Status status = from_array ? array_bytes(from, from_array, from_place.width, from_place.height, size) : success) return status;
  return copy(to, from, {size}, direction, stream, timing);
}

// Where an array takes part, the extent and the array's position count its elements.
inline Status copy_box(const __KP(Memcpy3DParms) *p, void *stream, Timing timing) {
  if (!p || !p->srcArray == !p->srcPtr.ptr || !p->dstArray == !p->dstPtr.ptr) return invalid_value;
  const Array *from = record_of<Array>(p->srcArray, Kind::array), *to = record_of<Array>(p->dstArray, Kind::array);
  if (!from != !p->srcArray || !to != !p->dstArray) return invalid_handle;
  const size_t unit = from ? from->format.bytes() : to ? to->format.bytes() : 1;
  if (to && to->format.bytes() != unit) return invalid_value;
  const Box box = {p->extent.width * unit, p->extent.height, p->extent.depth};
  if (box.depth > 1 && ((!from && p->srcPos.y + box.height > p->srcPtr.ysize) || (!to && p->dstPos.y + box.height > p->dstPtr.ysize)))
    return invalid_value;
  const auto place = [&](__KP(Pos) at) { return Box{at.x * unit, at.y, at.z}; };
  return copy_arrays(to ? nullptr : region_at(p->dstPtr, p->dstPos), p->dstArray, place(p->dstPos),
                     from ? nullptr : region_at(p->srcPtr, p->srcPos), p->srcArray, place(p->srcPos), box, p->kind, stream, timing);
}

}  // namespace kernport::runtime

// A type that no texture can hold gets no channels.
template <class Element> __KP(ChannelFormatDesc) __KP(CreateChannelDesc)() {
  namespace rt = kernport::runtime;
  using Lane = typename rt::LaneOf<Element>::type;
  constexpr int lanes = sizeof(Element) / sizeof(Lane) % 8;
  if (!std::is_arithmetic_v<Lane> || std::is_same_v<Lane, bool> || sizeof(Lane) > 4 || lanes == 3) return {0, 0, 0, 0, __KP(ChannelFormatKindNone)};
  return rt::description_of({lanes, (int)sizeof(Lane), std::is_floating_point_v<Lane> ? rt::float_channels
                                                       : std::is_signed_v<Lane>       ? rt::signed_channels : rt::unsigned_channels});
}
inline __KP(ChannelFormatDesc) __KP(CreateChannelDescHalf)() { return {16, 0, 0, 0, __KP(ChannelFormatKindFloat)}; }
inline __KP(ChannelFormatDesc) __KP(CreateChannelDescHalf1)() { return {16, 0, 0, 0, __KP(ChannelFormatKindFloat)}; }
inline __KP(ChannelFormatDesc) __KP(CreateChannelDescHalf2)() { return {16, 16, 0, 0, __KP(ChannelFormatKindFloat)}; }
inline __KP(ChannelFormatDesc) __KP(CreateChannelDescHalf4)() { return {16, 16, 16, 16, __KP(ChannelFormatKindFloat)}; }

KERNPORT_CALL(Malloc3DArray, __KP(Array_t) *array, const __KP(ChannelFormatDesc) *channels, __KP(Extent) extent, unsigned flags = 0) KERNPORT_BODY({
  rt::Array made = {{}, {extent.width, extent.height, extent.depth}, flags};
  if (!array || flags & ~(__KP(ArrayLayered) | __KP(ArraySurfaceLoadStore) | __KP(ArrayTextureGather))) return rt::invalid_value;
  if (rt::Status status = rt::read_format(made.format, channels)) return status;
  void *handle = nullptr;
  const rt::Status status = rt::allocate_array(&handle, made, flags & __KP(ArrayLayered));
  *array = (__KP(Array_t))handle;
  return status;
})
KERNPORT_INLINE_CALL(MallocArray, __KP(Array_t) *array, const __KP(ChannelFormatDesc) *channels, size_t width, size_t height = 0, unsigned flags = 0) {
  return __KP(Malloc3DArray)(array, channels, {width, height, 0}, flags);
}
KERNPORT_CALL(FreeArray, __KP(Array_t) array) KERNPORT_RETURN(rt::release(array, rt::Kind::array))

KERNPORT_CALL(ArrayGetInfo, __KP(ChannelFormatDesc) *channels, __KP(Extent) *extent, unsigned *flags, __KP(Array_const_t) array) KERNPORT_BODY({
  const rt::Array *found = rt::record_of<rt::Array>(array, rt::Kind::array);
  if (!found) return rt::invalid_handle;
  if (channels) *channels = rt::description_of(found->format);
  if (extent) *extent = {found->extent.width, found->extent.height, found->extent.depth};
  if (flags) *flags = found->flags;
  return rt::success;
})
KERNPORT_INLINE_CALL(GetChannelDesc, __KP(ChannelFormatDesc) *channels, __KP(Array_const_t) array) {
  return __KP(ArrayGetInfo)(channels, nullptr, nullptr, array);
}

KERNPORT_TIMED(Memcpy3D, (const __KP(Memcpy3DParms) *parameters), rt::copy_box(parameters, stream, timing))

// No other header declares these, so their default stream comes here.
#define KERNPORT_ARRAY_COPY(name, parameters, ...)                                   \
  KERNPORT_CALL(name##Async, KERNPORT_LIST parameters, __KP(Stream_t) = nullptr);    \
  KERNPORT_TIMED(name, parameters, __VA_ARGS__)
KERNPORT_ARRAY_COPY(Memcpy2DToArray, (__KP(Array_t) to, size_t x, size_t y, const void *from, size_t pitch, size_t width, size_t height, __KP_KIND),
                    rt::copy_arrays(nullptr, to, {x, y, 0}, {from, pitch}, nullptr, {}, {width, height}, kind, stream, timing))
KERNPORT_ARRAY_COPY(Memcpy2DFromArray, (void *to, size_t pitch, __KP(Array_const_t) from, size_t x, size_t y, size_t width, size_t height, __KP_KIND),
                    rt::copy_arrays({to, pitch}, nullptr, {}, nullptr, from, {x, y, 0}, {width, height}, kind, stream, timing))
KERNPORT_ARRAY_COPY(MemcpyToArray, (__KP(Array_t) to, size_t x, size_t y, const void *from, size_t size, __KP_KIND),
                    rt::copy_array_bytes(nullptr, to, {x, y}, from, nullptr, {}, size, kind, stream, timing))
KERNPORT_ARRAY_COPY(MemcpyFromArray, (void *to, __KP(Array_const_t) from, size_t x, size_t y, size_t size, __KP_KIND),
                    rt::copy_array_bytes(to, nullptr, {}, nullptr, from, {x, y}, size, kind, stream, timing))
#undef KERNPORT_ARRAY_COPY

KERNPORT_CALL(Memcpy2DArrayToArray, __KP(Array_t) to, size_t to_x, size_t to_y, __KP(Array_const_t) from, size_t from_x, size_t from_y,
              size_t width, size_t height, __KP_KIND = __KP(MemcpyDeviceToDevice))
KERNPORT_RETURN(rt::copy_arrays(nullptr, to, {to_x, to_y, 0}, nullptr, from, {from_x, from_y, 0}, {width, height}, kind, nullptr, rt::synchronous))
KERNPORT_CALL(MemcpyArrayToArray, __KP(Array_t) to, size_t to_x, size_t to_y, __KP(Array_const_t) from, size_t from_x, size_t from_y,
              size_t size, __KP_KIND = __KP(MemcpyDeviceToDevice))
KERNPORT_RETURN(rt::copy_array_bytes(nullptr, to, {to_x, to_y}, nullptr, from, {from_x, from_y}, size, kind, nullptr, rt::synchronous))

#endif
