#include <metal_stdlib>
using namespace metal;

// Turns the picture about its middle, by `angle` there and by less and less further out.
kernel void swirl(texture2d<float> picture, texture2d<float, access::write> result, constant float& angle,
                  uint2 at [[thread_position_in_grid]]) {
    constexpr sampler bilinear(filter::linear, address::mirrored_repeat);
    const float2 size(result.get_width(), result.get_height());
    const float2 from_middle = float2(at) + 0.5f - size / 2;
    const float turn = angle * (1 - smoothstep(0.0f, min(size.x, size.y) / 2, length(from_middle)));
    const float2x2 rotation(cos(turn), sin(turn), -sin(turn), cos(turn));
    result.write(picture.sample(bilinear, 0.5f + rotation * from_middle / size), at);
}

// Something to try it on: a sunset over a tiled floor.
kernel void draw(texture2d<float, access::write> result, uint2 at [[thread_position_in_grid]]) {
    const float2 size(result.get_width(), result.get_height());
    float3 sum = 0;
    for (int i = 0; i < 16; ++i) {
        const float2 p = (float2(at) + (float2(i % 4, i / 4) + 0.5f) / 4 - size / 2) / size.y;
        const float3 glow(1.0f, 0.62f, 0.35f);
        if (p.y > 0) {
            const int2 tile = int2(floor(float2(p.x, 0.5f) * 2 / p.y));
            const float3 floor_color = (tile.x + tile.y) & 1 ? float3(0.1f, 0.16f, 0.32f) : float3(0.9f, 0.92f, 0.96f);
            sum += mix(glow, floor_color, smoothstep(0.02f, 0.25f, p.y));
        } else {
            const bool is_sun = distance(p, float2(0, -0.12f)) < 0.2f;
            sum += is_sun ? float3(1.0f, 0.92f, 0.55f) : mix(glow, float3(0.25f, 0.2f, 0.55f), -2 * p.y);
        }
    }
    result.write(float4(sum / 16, 1), at);
}
