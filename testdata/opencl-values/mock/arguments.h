// The arguments of a kernel `probe` after its first, as the driver for PoCL gives them.
#pragma once

#include <stddef.h>

#include <tuple>

#ifndef COUNT
#define COUNT 64
#endif

constexpr size_t local_bytes = 1024;

void *on_device(const void *bytes, size_t size);

inline void prepare(size_t &size) { size = local_bytes; }

#ifdef FORMATS
// Each format is an order, a type and the size of a pixel.
const int formats[] = {FORMATS};
const int *next_format = formats;

template <int axes, bool layered> void prepare(kernport::image<axes, layered> &image) {
  unsigned char pixels[5 * 4 * 3 * 16];
  for (size_t i = 0; i < sizeof pixels; i++) pixels[i] = (i * 37 + 11) % 251 & (i % 2 ? 0xbf : 0xff);
  image.pixels = (unsigned char *)on_device(pixels, sizeof pixels);
  image.width = 5, image.height = axes > 1 ? 4 : 1, image.depth = axes > 2 ? 3 : 1, image.layers = layered ? 3 : 1;
  image.order = *next_format++, image.type = *next_format++;
  image.row_pitch = image.width * *next_format++, image.slice_pitch = image.row_pitch * image.height;
}
#endif

template <class... Others> std::tuple<Others...> arguments_of(void (*)(int *, Others...)) {
  std::tuple<Others...> all;
  std::apply([](auto &...each) { (prepare(each), ...); }, all);
  return all;
}
