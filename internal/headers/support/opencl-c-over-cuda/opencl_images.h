// OpenCL C's images and samplers, read and written in software. opencl_launch.h says what the host passes for them.
#ifndef KERNPORT_OPENCL_IMAGES_H
#define KERNPORT_OPENCL_IMAGES_H

#include "opencl_launch.h"
#include "opencl_pixels.h"

namespace kernport {
inline namespace opencl {

template <int axes, bool layered, bool holds_depth = false> struct image : kernport_image {};
typedef image<1, false> image1d;
typedef image<1, false> image1d_buffer;
typedef image<1, true> image1d_array;
typedef image<2, false> image2d;
typedef image<2, true> image2d_array;
typedef image<2, false, true> image2d_depth;
typedef image<2, true, true> image2d_array_depth;
typedef image<3, false> image3d;

typedef kernport_sampler sampler;
enum : unsigned {
  normalized_coords_false = 0,
  normalized_coords_true = 1,
  address_none = 0,
  address_clamp_to_edge = 2,
  address_clamp = 4,
  address_repeat = 6,
  address_mirrored_repeat = 8,
  filter_nearest = 0x10,
  filter_linear = 0x20
};

namespace sampling {

__device__ inline int extent(kernport_image im, int axis) { return axis == 0 ? im.width : axis == 1 ? im.height : im.depth; }
__device__ inline int within(int i, int size) { return i < 0 ? 0 : i < size ? i : size - 1; }
__device__ inline unsigned addressing(sampler how) { return how & 0xe; }

// The pixels on both sides of a coordinate along one axis, and the weight of the second.
struct neighbours {
  int first, second;
  float weight;
};

__device__ inline neighbours around(int i, int, sampler) { return {i, i, 0}; }

__device__ inline neighbours around(float s, int size, sampler how) {
  const bool repeats = addressing(how) == address_repeat, mirrors = addressing(how) == address_mirrored_repeat;
  float u = repeats ? s - ::floorf(s) : mirrors ? ::fabsf(s - 2 * ::rintf(s / 2)) : s;
  if (how & normalized_coords_true) u *= size;
  if (how & filter_linear) u -= 0.5f;
  const int first = int(::fminf(::fmaxf(::floorf(u), -2), size));
  const float weight = ::fabsf(u) < INFINITY ? u - ::floorf(u) : 0;
  if (repeats) return {(first + size) % size, (first + 1 + size) % size, weight};
  return {first, first + 1, weight};
}

__device__ inline unsigned char *pixel_at(kernport_image im, const int *at) {
  return im.pixels + size_t(at[0]) * pixels::bytes(im.order, im.type) + at[1] * im.row_pitch + at[2] * im.slice_pitch;
}

// Bit d of corner picks the second neighbour along axis d.
template <class T> __device__ inline vector_of<T, 4> fetch(kernport_image im, sampler how, int axes, const neighbours *along, int layer, int corner) {
  int at[3] = {0, 0, layer};
  for (int d = 0; d < axes; d++) {
    const int wanted = corner >> d & 1 ? along[d].second : along[d].first;
    at[d] = within(wanted, extent(im, d));
    if (at[d] != wanted && addressing(how) == address_clamp) return pixels::border<T>(im.order);
  }
  return pixels::load<T>(pixel_at(im, at), im.order, im.type);
}

template <class T, class C> __device__ inline vector_of<T, 4> read(kernport_image im, sampler how, int axes, bool layered, C coordinates) {
  typedef pick<std::is_integral<element<C>>::value, int, float> Coordinate;
  neighbours along[3] = {};
  for (int d = 0; d < axes; d++) along[d] = around(Coordinate(lane(coordinates, d)), extent(im, d), how);
  const int layer = layered ? within(convert_rte<int>(lane(coordinates, axes)), im.layers) : 0;
  if (!(how & filter_linear) || std::is_integral<T>::value || std::is_integral<Coordinate>::value) return fetch<T>(im, how, axes, along, layer, 0);
  vector_of<T, 4> sum = {};
  for (int corner = 0; corner < 1 << axes; corner++) {
    float weight = 1;
    for (int d = 0; d < axes; d++) weight *= corner >> d & 1 ? along[d].weight : 1 - along[d].weight;
    const vector_of<T, 4> value = fetch<T>(im, how, axes, along, layer, corner);
    for (int i = 0; i < 4; i++) lane(sum, i) += T(weight * lane(value, i));
  }
  return sum;
}

// OpenCL leaves a write outside the image undefined. GPUs drop it.
template <class T, class C, class Color> __device__ inline void write(kernport_image im, int axes, bool layered, C coordinates, Color color) {
  int at[3] = {0, 0, layered ? within(int(lane(coordinates, axes)), im.layers) : 0};
  for (int d = 0; d < axes; d++) {
    at[d] = int(lane(coordinates, d));
    if (at[d] != within(at[d], extent(im, d))) return;
  }
  pixels::store<T>(pixel_at(im, at), im.order, im.type, make<vector_of<T, 4>>(color));
}

template <class V> __device__ inline V result_of(V color, std::false_type) { return color; }
template <class V> __device__ inline element<V> result_of(V color, std::true_type) { return color.x; }

}  // namespace sampling

#define KERNPORT_IMAGE_ACCESS(suffix, T)                                                                                     \
  template <int axes, bool layered, bool holds_depth, class C>                                                               \
  __device__ inline vector_of<T, holds_depth ? 1 : 4> read_image##suffix(image<axes, layered, holds_depth> im, sampler how, C at) { \
    return sampling::result_of(sampling::read<T>(im, how, axes, layered, at), std::integral_constant<bool, holds_depth>());  \
  }                                                                                                                          \
  template <int axes, bool layered, bool holds_depth, class C>                                                               \
  __device__ inline vector_of<T, holds_depth ? 1 : 4> read_image##suffix(image<axes, layered, holds_depth> im, C at) {       \
    return read_image##suffix(im, filter_nearest, at);                                                                       \
  }                                                                                                                          \
  template <int axes, bool layered, bool holds_depth, class C, class Color>                                                  \
  __device__ inline void write_image##suffix(image<axes, layered, holds_depth> im, C at, Color color) {                      \
    sampling::write<T>(im, axes, layered, at, color);                                                                        \
  }
KERNPORT_IMAGE_ACCESS(f, float)
KERNPORT_IMAGE_ACCESS(i, int)
KERNPORT_IMAGE_ACCESS(ui, unsigned)
#undef KERNPORT_IMAGE_ACCESS

// Half is the target's type for half.
template <class Half, class... Arguments> __device__ inline wide<Half, 4> read_imageh(Arguments... arguments) {
  return make<wide<Half, 4>>(read_imagef(arguments...));
}

__device__ inline int get_image_width(kernport_image im) { return im.width; }
__device__ inline int get_image_height(kernport_image im) { return im.height; }
__device__ inline int get_image_depth(kernport_image im) { return im.depth; }
__device__ inline size_t get_image_array_size(kernport_image im) { return im.layers; }
__device__ inline int get_image_channel_order(kernport_image im) { return im.order; }
__device__ inline int get_image_channel_data_type(kernport_image im) { return im.type; }
__device__ inline ::int4 get_image_dim(image3d im) { return ::make_int4(im.width, im.height, im.depth, 0); }
template <bool layered, bool holds_depth> __device__ inline ::int2 get_image_dim(image<2, layered, holds_depth> im) {
  return ::make_int2(im.width, im.height);
}

}  // namespace opencl
}  // namespace kernport

#endif
