#include <metal_stdlib>
using namespace metal;

kernel void transform(texture2d<float, access::read> in, texture2d<float, access::write> out,
                      uint2 at [[thread_position_in_grid]]) {
  const float4 c = in.read(at);
  out.write(float4(dot(c.rgb, float3(0.393f, 0.769f, 0.189f)), dot(c.rgb, float3(0.349f, 0.686f, 0.168f)),
                   dot(c.rgb, float3(0.272f, 0.534f, 0.131f)), c.a),
            at);
}

kernel void blur(texture2d<float> in, texture2d<float, access::write> out, uint2 at [[thread_position_in_grid]]) {
  constexpr sampler nearest(coord::pixel, address::clamp_to_edge);
  constexpr float weights[] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
  float4 sum = 0;
  for (int y = 0; y < 5; ++y)
    for (int x = 0; x < 5; ++x) sum += weights[x] * weights[y] * in.sample(nearest, float2(at) + float2(x, y) - 1.5f);
  out.write(sum, at);
}

kernel void warp(texture2d<float> in, texture2d<float, access::write> out, uint2 at [[thread_position_in_grid]]) {
  constexpr sampler linear(filter::linear, address::clamp_to_edge);
  const float2 p = (float2(at) + 0.5f) * float2(1.0f / 3840, 1.0f / 2160) - 0.5f;
  out.write(in.sample(linear, float2(0.9f * p.x - 0.1f * p.y, 0.3f * p.x + 0.9f * p.y) + 0.5f), at);
}
