// The pixel formats of OpenCL's images. An order that ends in x takes the room of the one without it.
#ifndef KERNPORT_OPENCL_PIXELS_H
#define KERNPORT_OPENCL_PIXELS_H

#include "opencl_convert.h"

namespace kernport {
inline namespace opencl {
namespace pixels {

// These have the values of CL_R, CL_SNORM_INT8 and so on.
enum channel_order {
  order_r = 0x10b0, order_a, order_rg, order_ra, order_rgb, order_rgba, order_bgra, order_argb, order_intensity, order_luminance,
  order_rx, order_rgx, order_rgbx, order_depth, order_depth_stencil, order_srgb, order_srgbx, order_srgba, order_sbgra, order_abgr
};
enum channel_type {
  snorm8 = 0x10d0, snorm16, unorm8, unorm16, unorm565, unorm555, unorm101010, signed8, signed16, signed32,
  unsigned8, unsigned16, unsigned32, real16, real32, unorm24, unorm101010_2
};

// Five hexadecimal digits: the number of channels, and then which of them red, green, blue and alpha are. f is none.
__device__ inline unsigned layout(int order) {
  switch (order) {
    case order_a: return 0x1fff0;
    case order_rg: case order_rgx: return 0x201ff;
    case order_ra: return 0x20ff1;
    case order_rgb: case order_rgbx: case order_srgb: case order_srgbx: return 0x3012f;
    case order_rgba: case order_srgba: return 0x40123;
    case order_bgra: case order_sbgra: return 0x42103;
    case order_argb: return 0x41230;
    case order_abgr: return 0x43210;
    case order_intensity: return 0x10000;
    case order_luminance: return 0x1000f;
    default: return 0x10fff;
  }
}
constexpr int no_channel = 0xf;
__device__ inline int channel_of(int order, int color) { return layout(order) >> (12 - 4 * color) & 0xf; }
__device__ inline bool is_gamma_coded(int order, int color) { return order >= order_srgb && order <= order_sbgra && color < 3; }

__device__ inline bool is_packed(int type) { return (type >= unorm565 && type <= unorm101010) || type == unorm101010_2; }
__device__ inline bool is_signed(int type) { return type == snorm8 || type == snorm16 || (type >= signed8 && type <= signed32); }

// The size of a channel, or of all that are packed together.
__device__ inline int unit_bytes(int type) {
  if (type == snorm8 || type == unorm8 || type == signed8 || type == unsigned8) return 1;
  return type == unorm101010 || type == signed32 || type == unsigned32 || type >= real32 ? 4 : 2;
}
__device__ inline int bytes(int order, int type) { return unit_bytes(type) * (is_packed(type) ? 1 : layout(order) >> 16); }

// Where a channel lies: in which unit, and in which of its bits.
struct field {
  int unit, shift, width;
};
__device__ inline field field_of(int type, int channel) {
  switch (type) {
    case unorm565: return {0, channel == 0 ? 11 : channel == 1 ? 5 : 0, channel == 1 ? 6 : 5};
    case unorm555: return {0, 10 - 5 * channel, 5};
    case unorm101010: return {0, 20 - 10 * channel, 10};
    case unorm101010_2: return {0, channel == 3 ? 0 : 22 - 10 * channel, channel == 3 ? 2 : 10};
    case unorm24: return {channel, 0, 24};
    default: return {channel, 0, 8 * unit_bytes(type)};
  }
}
__device__ inline unsigned mask_of(field f) { return 0xffffffffu >> (32 - f.width); }
__device__ inline unsigned largest(int type, field f) { return mask_of(f) >> is_signed(type); }

__device__ inline unsigned load_unit(const unsigned char *pixel, int type, int unit) {
  const int size = unit_bytes(type);
  return size == 1 ? pixel[unit] : size == 2 ? ((const unsigned short *)pixel)[unit] : ((const unsigned *)pixel)[unit];
}
__device__ inline void store_unit(unsigned char *pixel, int type, int unit, unsigned bits) {
  if (unit_bytes(type) == 1) pixel[unit] = (unsigned char)bits;
  else if (unit_bytes(type) == 2) ((unsigned short *)pixel)[unit] = (unsigned short)bits;
  else ((unsigned *)pixel)[unit] = bits;
}

template <class T> __device__ inline T decoded(unsigned bits, int type, field f, bool gamma) {
  if (is_signed(type) && bits > largest(type, f)) bits |= ~mask_of(f);
  if (std::is_integral<T>::value) return T(bits);
  if (type == real32) return T(as<float>(bits));
  if (type == real16) return T(converting::half_value((unsigned short)bits));
  const float c = ::fmaxf(float(int(bits)) / float(largest(type, f)), -1);
  return T(!gamma ? c : c <= 0.04045f ? c / 12.92f : ::powf((c + 0.055f) / 1.055f, 2.4f));
}

__device__ inline unsigned encoded(float c, int type, field f, bool gamma) {
  if (type == real32) return as<unsigned>(c);
  if (type == real16) return converting::half_bits<converting::rte>(c);
  c = c != c ? 0 : ::fminf(::fmaxf(c, is_signed(type) ? -1 : 0), 1);
  if (gamma) c = c < 0.0031308f ? 12.92f * c : 1.055f * ::powf(c, 1 / 2.4f) - 0.055f;
  return unsigned(int(::rintf(c * float(largest(type, f)))));
}
__device__ inline unsigned encoded(unsigned c, int type, field f, bool) { return c < largest(type, f) ? c : largest(type, f); }
__device__ inline unsigned encoded(int c, int type, field f, bool) {
  return c < 0 ? ~encoded(~unsigned(c), type, f, false) : encoded(unsigned(c), type, f, false);
}

template <class T> __device__ inline vector_of<T, 4> border(int order) {
  const bool opaque = order == order_r || order == order_rg || order == order_rgb || order == order_luminance || order == order_srgb;
  return make<vector_of<T, 4>>(0, 0, 0, int(opaque));
}

template <class T> __device__ inline vector_of<T, 4> load(const unsigned char *pixel, int order, int type) {
  vector_of<T, 4> color = make<vector_of<T, 4>>(0, 0, 0, 1);
  for (int i = 0; i < 4; i++) {
    if (channel_of(order, i) == no_channel) continue;
    const field f = field_of(type, channel_of(order, i));
    lane(color, i) = decoded<T>(load_unit(pixel, type, f.unit) >> f.shift & mask_of(f), type, f, is_gamma_coded(order, i));
  }
  return color;
}

template <class T> __device__ inline void store(unsigned char *pixel, int order, int type, vector_of<T, 4> color) {
  unsigned packed = 0;
  // Red comes last, since it is what a channel for several colors keeps.
  for (int i = 3; i >= 0; i--) {
    if (channel_of(order, i) == no_channel) continue;
    const field f = field_of(type, channel_of(order, i));
    const unsigned bits = encoded(T(lane(color, i)), type, f, is_gamma_coded(order, i)) & mask_of(f);
    if (is_packed(type)) packed |= bits << f.shift;
    else store_unit(pixel, type, f.unit, bits);
  }
  if (is_packed(type)) store_unit(pixel, type, 0, packed);
}

}  // namespace pixels
}  // namespace opencl
}  // namespace kernport

#endif
