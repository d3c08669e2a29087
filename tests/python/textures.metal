#include <metal_stdlib>
using namespace metal;

kernel void copy(texture2d<float> from, texture2d<float, access::write> to, uint2 at [[thread_position_in_grid]]) {
    to.write(from.read(at), at);
}

kernel void look(texture2d<float> image, sampler s, constant float3& where, device float4& color) {
    color = image.sample(s, where.xy, level(where.z));
}

kernel void number(texture3d<uint, access::write> volume, uint3 at [[thread_position_in_grid]]) {
    volume.write(at.x + 10 * at.y + 100 * at.z, at);
}

kernel void gather(array<texture1d<int>, 2> lines, texture1d_array<int> rows, texturecube<float> sky,
                   depth2d<float> depths, device float4& values) {
    values = float4(lines[1].read(1u).r, rows.read(0u, 1u).r, sky.read(uint2(0), 4).r, depths.read(uint2(1, 0)));
}
