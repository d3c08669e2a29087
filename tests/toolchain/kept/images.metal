// The source of images5.air and images5.metallib, which every later release must run.
#include <metal_stdlib>
using namespace metal;

constant sampler blending(coord::pixel, filter::linear, s_address::clamp_to_border, border_color::opaque_white);

kernel void images(device float* x, texture2d<float> in, texture2d<uint, access::read_write> counts, sampler given,
                   uint i [[thread_position_in_grid]]) {
  counts.write(in.get_width(), uint2(i, 0));
  counts.atomic_fetch_add(uint2(i, 0), 1);
  x[i] = in.sample(blending, float2(i, 0.5)).r + in.sample(given, 1).r + counts.read(uint2(i, 0)).r;
}
