// Each work-item reads every image at coordinates of its own, through every sampler, and leaves 128 colors.
__constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
const sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

#define SAMPLERS(use)                                                                      \
  use(edge, at) use(border, at) use(smooth, at) use(fading, at) use(scaled, unit)          \
  use(tiled, unit) use(tiled_smooth, unit) use(mirrored, unit) use(mirrored_smooth, unit)

float4 look_up(read_only image2d_t image, sampler_t how, float2 at) { return read_imagef(image, how, at); }

__kernel void probe(__global int *out, __read_only image2d_t rgba, image2d_t bgra, image2d_t red, image3d_t volume,
                    image2d_array_t sheets, image1d_t line, read_write image2d_t canvas, read_write image2d_t shorts,
                    read_write image2d_t bytes) {
  const sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  const sampler_t fading = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
  const sampler_t scaled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  const sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
  const sampler_t tiled_smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
  const sampler_t mirrored = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;
  const sampler_t mirrored_smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;
  const int id = get_global_id(0);
  __global float4 *color = (__global float4 *)out + 128 * id;
  const float4 at = (float4)(id * 7 % 31, id * 5 % 27, id * 3 % 19, 0) / 4 - 1.125f, unit = at / 2 - 0.75f;

#define PLANE(how, place) *color++ = look_up(rgba, how, place.xy);
#define VOLUME(how, place) *color++ = read_imagef(volume, how, place);
#define LINE(how, place) *color++ = read_imagef(line, how, place.x);
  SAMPLERS(PLANE)
  SAMPLERS(VOLUME)
  SAMPLERS(LINE)
  *color++ = read_imagef(bgra, smooth, at.xy);
  *color++ = read_imagef(red, edge, convert_int2(at.xy));
  *color++ = read_imagef(sheets, smooth, at);
  *color++ = read_imagef(sheets, (int4)(id % 5, id % 4, id % 3, 0));
  *color++ = convert_float4(get_image_dim(volume));
  *color++ = (float4)(convert_float2(get_image_dim(rgba)), get_image_array_size(sheets), get_image_width(line));
  *color++ = (float4)(get_image_channel_order(bgra) == CLK_BGRA, get_image_channel_data_type(red) == CLK_FLOAT, get_image_height(red), get_image_depth(volume));

  if (id < 20) {
    const int2 own = (int2)(id % 5, id / 5);
    *color++ = convert_float4(read_imagei(shorts, own));
    write_imagef(canvas, own, unit);
    write_imagei(shorts, own, (int4)(id, -id, id * 4000, id * -4000));
    write_imageui(bytes, own, (uint4)(id, 0, id * 20, 255));
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    *color++ = read_imagef(canvas, own);
    *color++ = convert_float4(read_imagei(shorts, own));
    *color++ = convert_float4(read_imageui(bytes, own));
  }
}
