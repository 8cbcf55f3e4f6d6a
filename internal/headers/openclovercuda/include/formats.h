// The formats of images, and the bytes of a colour in each.
#ifndef KERNPORT_HOST_FORMATS_H
#define KERNPORT_HOST_FORMATS_H

#include <math.h>

#include "objects.h"

namespace kernport {
namespace host {

struct ChannelOrder {
  cl_channel_order name;
  // For each channel in memory, its place in a colour.
  const char *channels;
};

constexpr ChannelOrder channel_orders[] = {{CL_R, "0"},       {CL_A, "3"},         {CL_RG, "01"},       {CL_RA, "03"},
                                           {CL_RGBA, "0123"}, {CL_BGRA, "2103"},   {CL_ARGB, "3012"},   {CL_ABGR, "3210"},
                                           {CL_DEPTH, "0"},   {CL_INTENSITY, "0"}, {CL_LUMINANCE, "0"}};

struct ChannelType {
  cl_channel_type name;
  size_t bytes;
  enum { normalized, integer, floating } kind;
  bool is_signed;
};

constexpr ChannelType channel_types[] = {
    {CL_SNORM_INT8, 1, ChannelType::normalized, true},  {CL_SNORM_INT16, 2, ChannelType::normalized, true},
    {CL_UNORM_INT8, 1, ChannelType::normalized, false}, {CL_UNORM_INT16, 2, ChannelType::normalized, false},
    {CL_SIGNED_INT8, 1, ChannelType::integer, true},    {CL_UNSIGNED_INT8, 1, ChannelType::integer, false},
    {CL_SIGNED_INT16, 2, ChannelType::integer, true},   {CL_UNSIGNED_INT16, 2, ChannelType::integer, false},
    {CL_SIGNED_INT32, 4, ChannelType::integer, true},   {CL_UNSIGNED_INT32, 4, ChannelType::integer, false},
    {CL_HALF_FLOAT, 2, ChannelType::floating, true},    {CL_FLOAT, 4, ChannelType::floating, true}};

inline unsigned half_bits(float value) {
  const unsigned sign = signbit(value) ? 0x8000 : 0;
  const float magnitude = fabsf(value);
  if (!(magnitude < 65520)) return sign | (value != value ? 0x7e00 : 0x7c00);
  const int exponent = magnitude < ldexpf(1, -14) ? -14 : ilogbf(magnitude);
  // A carry out of the fraction lands in the exponent, as it should.
  return sign | (((exponent + 14) << 10) + (unsigned)rintf(ldexpf(magnitude, 10 - exponent)));
}

struct Format {
  ChannelOrder order;
  ChannelType type;

  bool is_valid() const {
    if (order.name == CL_BGRA || order.name == CL_ARGB || order.name == CL_ABGR) return type.bytes == 1;
    if (order.name == CL_DEPTH) return type.name == CL_UNORM_INT16 || type.name == CL_FLOAT;
    return (order.name != CL_INTENSITY && order.name != CL_LUMINANCE) || type.kind != ChannelType::integer;
  }

  size_t pixel() const { return strlen(order.channels) * type.bytes; }

  // The colour has floats, or for a type of integers 32-bit ones.
  std::string encode(const void *colour) const {
    const double most = ldexp(1, 8 * (int)type.bytes - type.is_signed) - 1;
    std::string bytes;
    for (const char *channel = order.channels; *channel; channel++) {
      float real;
      cl_uint bits;
      memcpy(&real, (const char *)colour + 4 * (*channel - '0'), 4);
      memcpy(&bits, &real, 4);
      if (type.name == CL_HALF_FLOAT) bits = half_bits(real);
      if (type.kind != ChannelType::floating) {
        const double whole = type.kind == ChannelType::normalized ? rintf(real * (float)most) : type.is_signed ? (double)(cl_int)bits : (double)bits;
        bits = whole != whole ? 0 : (cl_uint)(cl_long)fmin(fmax(whole, type.is_signed ? -most - 1 : 0), most);
      }
      bytes.append((const char *)&bits, type.bytes);
    }
    return bytes;
  }

  static std::vector<Format> all() {
    std::vector<Format> formats;
    for (const ChannelOrder &order : channel_orders)
      for (const ChannelType &type : channel_types)
        if (Format{order, type}.is_valid()) formats.push_back({order, type});
    return formats;
  }

  static Format of(const cl_image_format *format) {
    require(format && format->image_channel_order >= CL_R && format->image_channel_order <= CL_ABGR &&
                format->image_channel_data_type >= CL_SNORM_INT8 && format->image_channel_data_type <= CL_UNORM_INT_101010_2,
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    for (const Format &it : all())
      if (it.order.name == format->image_channel_order && it.type.name == format->image_channel_data_type) return it;
    throw Failure{CL_IMAGE_FORMAT_NOT_SUPPORTED};
  }
};

}  // namespace host
}  // namespace kernport

#endif
