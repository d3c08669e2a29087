// What the checker finds in textures.
#include "check_rig.hpp"
#include "texture_rig.hpp"

namespace metalloid::test {
namespace {

const Kinds missed{"warning: outside texture"};

class CheckedTextures : public CheckRig {
public:
  // The body has `t`, of 8 x 8 texels in two slices and two levels, which nothing has written, and `at`, which covers
  // them in two threadgroups. It also has the buffer `a`.
  Kinds inTexture(const std::string& body, const std::string& access = "read_write") {
    MTL::Texture* texture =
        device->newTexture(TextureRig::describe(MTL::PixelFormatRGBA16Float, size(8, 8), MTL::TextureType2DArray, 2, 2))
            ->autorelease();
    if (!firstRow.empty()) texture->replaceRegion({0, 0, 8, 1}, 0, firstRow.data(), 64);
    MTL::ComputePipelineState* state =
        pipeline(prelude + "kernel void k(device float* a, texture2d_array<float, access::" + access +
                 "> t, texture2d<float> none, uint2 at [[thread_position_in_grid]]) {\n" + body + "\n}");
    return check(state, {zeros()}, [&](MTL::ComputeCommandEncoder* encoder) {
      encoder->setTexture(texture, 0);
      encoder->dispatchThreads(size(8, 8), size(8, groupHeight));
    });
  }

  size_t groupHeight = 4;
  std::vector<uint64_t> firstRow;
};

TEST_F(CheckedTextures, EachThreadsOwnTexelIsClean) {
  EXPECT_EQ(inTexture("t.write(1, at, 1); t.fence(); a[8 * at.y + at.x] = t.read(at, 1).g;"), clean);
}

TEST_F(CheckedTextures, ARaceNamesItsTexelAndLines) {
  EXPECT_EQ(inTexture("if (at.x == 3 && at.y % 4 == 0)\n  t.write(float(at.y), uint2(3, 2), 1, 1);"), race);
  EXPECT_TRUE(contains(text, {"texel (3, 2) in slice 1 at level 1 of 't'", "source:5:"}));
}

TEST_F(CheckedTextures, ABarrierForTexturesOrdersThem) {
  groupHeight = 8;
  const auto around = [&](const std::string& between) {
    return inTexture("t.write(1, at, 0); " + between + "; a[8 * at.y + at.x] = t.read(7 - at, 0).r;");
  };
  EXPECT_EQ(around("threadgroup_barrier(mem_flags::mem_texture)"), clean);
  EXPECT_TRUE(around("").contains("error: data race"));
  EXPECT_TRUE(contains(text, {"threadgroup_barrier(mem_flags::mem_texture)"}));
}

TEST_F(CheckedTextures, ATexelThatNothingWroteIsFoundIfItHasWeight) {
  firstRow.resize(8);
  const auto sampledAt = [&](const std::string& y) {
    return inTexture("if (all(at == 0)) *a = t.sample(sampler(coord::pixel, filter::linear), float2(2.5, " + y +
                         "), 0).r;",
                     "sample");
  };
  EXPECT_EQ(sampledAt("0.5"), clean);
  EXPECT_EQ(sampledAt("0.75"), unwritten);
  EXPECT_TRUE(contains(text, {"nothing has written texel (2, 1) in slice 0 at level 0 of 't'"}));
}

TEST_F(CheckedTextures, AnAccessOutsideIsAWarningWithItsTexel) {
  EXPECT_EQ(inTexture("t.write(1, at + uint2(1, 0), 0);"), missed);
  EXPECT_TRUE(
      contains(text, {"texel (8, 0) in slice 0 at level 0 of 't' is outside its 8 x 8 texels in 2 slices and 2 levels",
                      "dropped"}));
  EXPECT_EQ(inTexture("a[8 * at.y + at.x] = t.read(uint2(-1, 3), 2).r;"), missed);
  EXPECT_TRUE(contains(text, {"texel (-1, 3) in slice 2", "gives zeros"}));
  EXPECT_EQ(inTexture("a[8 * at.y + at.x] = none.read(at).r;"), missed);
  EXPECT_TRUE(contains(text, {"no texture is bound to 'none'", "setTexture for index 1"}));
}

} // namespace
} // namespace metalloid::test
