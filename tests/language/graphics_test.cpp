// Files that mix kernels on buffers with what is unsupported.
#include "rig.hpp"

namespace metalloid::test {
namespace {

const std::string mixed = prelude + R"(
  struct In { float3 position [[attribute(0)]]; };
  struct Out { float4 position [[position]]; float2 uv [[center_no_perspective]]; uint layer [[render_target_array_index]]; };
  struct Material { array<texture2d<half>, 2> maps [[id(0)]]; half4 at(float2 uv) const constant { return maps[0].read(uint2(uv)); } };
  constexpr sampler s(mag_filter::linear, address::repeat, coord::normalized, max_anisotropy(4));
  float twice(float x) { return 2 * x; }
  float4 twice(texture2d<float> image) { return 2 * image.sample(s, float2(0), level(1)); }
  float edge(float d) { return d / fwidth(d); }
  template <class Image> float4 corner(Image image) { constexpr sampler near(filter::nearest); return image.sample(near, 0); }
  vertex Out place(In in [[stage_in]], uint id [[vertex_id]]) { return {float4(in.position, twice(id))}; }
  [[early_fragment_tests]] fragment float4 paint(Out in [[stage_in]], constant Material& m, bool front [[front_facing]]) {
    if (!front) discard_fragment();
    return float4(m.at(in.uv)) * edge(in.uv.x);
  }
  kernel void blur(device float* weights,
                   texture2d_ms<float> image [[texture(0)]]) { *weights = image.read(uint2(0), 0).r; }
  template <class T> kernel void clear(depth2d_ms<T> image) { image.read(uint2(0), 0); }
  template [[host_name("clear_half")]] kernel void clear<half>(depth2d_ms<half>);
  kernel void trace(raytracing::primitive_acceleration_structure scene) { raytracing::intersector<> i; i.intersect({}, scene); }
  [[intersection(bounding_box)]] bool hit(float3 from [[origin]], ray_data float& t [[payload]]) { return t > from.x; }
  kernel void soften(device float* x) { *x = edge(*x); }
  kernel void k(device float* x, uint vertex [[thread_position_in_grid]]) {
    const float s = x[vertex];
    x[vertex] = twice(s);
  })";

class MixedFile : public Rig {
protected:
  std::string refusalOf(const std::string& kernel) {
    NS::Error* error = nullptr;
    MTL::Function* function = library(mixed)->newFunction(string(kernel))->autorelease();
    EXPECT_EQ(device->newComputePipelineState(function, &error), nullptr) << kernel;
    return message(error);
  }
};

TEST_F(MixedFile, RunsItsKernelsOnBuffers) {
  MTL::Buffer* values = buffer(std::vector<float>{1, 2, 5});
  run(pipeline(mixed), {values}, size(3), size(3));
  EXPECT_TRUE(same(read<float>(values), {2, 4, 10}));
}

TEST_F(MixedFile, WarnsOfEachFunctionThatCannotRun) {
  NS::Error* error = nullptr;
  const auto compiled = NS::TransferPtr(device->newLibrary(string(mixed), nullptr, &error));
  EXPECT_EQ(compiled->newFunction(string("paint")), nullptr);
  EXPECT_TRUE(
      contains(message(error), {"source:12:14: warning: 'place' cannot run: vertex functions are unsupported",
                                "source:13:44: warning: 'paint' cannot run: fragment functions",
                                "source:18:40: warning: 'blur' cannot run: multisample textures", "'hit' cannot run"}));
  EXPECT_FALSE(contains(message(error), {"unknown attribute"}));
}

TEST_F(MixedFile, RefusesThePipelineOfAnotherKernelAtTheUsersLine) {
  EXPECT_TRUE(
      contains(refusalOf("blur"), {"source:18:40: error: 'blur' cannot run: multisample textures are unsupported"}));
  EXPECT_TRUE(contains(refusalOf("clear_half"), {"source:19:", "textures are unsupported"}));
  EXPECT_TRUE(contains(refusalOf("trace"), {"source:21:", "ray tracing features are unsupported"}));
  EXPECT_TRUE(contains(refusalOf("soften"), {"fwidth", "only a fragment function"}));
}

} // namespace
} // namespace metalloid::test
