// How a source declares textures and samplers, and what it may do with them.
#include "texture_rig.hpp"

#include <cmath>
#include <numeric>

namespace metalloid::test {
namespace {

class TextureLanguage : public TextureRig {
public:
  // Runs kernel `k` on the textures, from index 0, and gives the floats of its one buffer.
  std::vector<float> results(const std::string& source, const std::vector<MTL::Texture*>& textures, size_t count,
                             MTL::Size threads = size(1), const Encode& more = {}) {
    MTL::Buffer* out = output<float>(count);
    run(pipeline(prelude + source), {out}, threads, threads, [&](MTL::ComputeCommandEncoder* encoder) {
      for (size_t index = 0; index < textures.size(); ++index) encoder->setTexture(textures[index], index);
      if (more) more(encoder);
    });
    return read<float>(out);
  }

  MTL::Texture* row(const std::vector<float>& values) {
    return texture(MTL::PixelFormatR32Float, size(values.size()), values);
  }
};

TEST_F(TextureLanguage, EachShapeTellsItsSizes) {
  const auto made = [&](MTL::TextureType type, MTL::Size box, size_t levels = 1, size_t length = 1) {
    return texture(describe(MTL::PixelFormatR8Unorm, box, type, levels, length));
  };
  EXPECT_TRUE(
      same(results(R"(
    kernel void k(device float* out, texture1d_array<half> a, texture2d<float, access::write> b, texture3d<float> c,
                  texturecube_array<float> d, texture_buffer<float, access::read> e, texture2d<float> none) {
      const uint all[] = {a.get_width(), a.get_array_size(), b.get_width(1), b.get_height(3), b.get_num_mip_levels(),
                          c.get_depth(1), d.get_height(), d.get_array_size(), e.get_width(), is_null_texture(b),
                          is_null_texture(none), is_null_texture(texture2d<float>())};
      for (uint each : all) *out++ = each;
    })",
                   {made(MTL::TextureType1DArray, size(7), 1, 3), made(MTL::TextureType2D, size(19, 5), 4),
                    made(MTL::TextureType3D, size(2, 2, 6), 2), made(MTL::TextureTypeCubeArray, size(4, 4), 1, 2),
                    made(MTL::TextureTypeTextureBuffer, size(70000))},
                   12),
           {7, 3, 9, 1, 4, 3, 4, 2, 70000, 0, 1, 1}));
}

TEST_F(TextureLanguage, EachShapeIsWrittenAndReadAtItsPlace) {
  const auto made = [&](MTL::TextureType type, MTL::Size box, size_t levels, size_t length) {
    return texture(describe(MTL::PixelFormatR16Uint, box, type, levels, length));
  };
  const std::vector textures{
      made(MTL::TextureType1DArray, size(3), 1, 2), made(MTL::TextureType2DArray, size(5, 4), 2, 3),
      made(MTL::TextureType3D, size(4, 4, 4), 2, 1), made(MTL::TextureTypeCubeArray, size(2, 2), 2, 2)};
  EXPECT_TRUE(same(results(R"(
    constexpr access both = access::read_write;
    kernel void k(device float* out, texture1d_array<uint, both> a, texture2d_array<ushort, both> b,
                  texture3d<uint, both> c, texturecube_array<uint, both> d) {
      a.write(1, 2, 1);
      b.write(ushort4(2), ushort2(0, 1), 2, 1);
      c.write(3, uint3(1, 0, 1), 1);
      d.write(4, uint2(1, 1), 4, 1);
      a.fence(), b.fence(), c.fence(), d.fence();
      out[0] = a.read(2, 1).r, out[1] = b.read(uint2(0, 1), 2, 1).r, out[2] = c.read(ushort3(1, 0, 1), 1).r;
      out[3] = d.read(ushort2(1), 4, 1).r;
    })",
                           textures, 4),
                   {1, 2, 3, 4}));
  EXPECT_EQ(read<uint16_t>(textures[0], 1, 0, 1)[2], 1);
  EXPECT_EQ(read<uint16_t>(textures[1], 1, 1, 2)[2], 2);
  EXPECT_EQ(read<uint16_t>(textures[2], 1, 1)[5], 3);
  EXPECT_EQ(read<uint16_t>(textures[3], 1, 0, 10)[3], 4);
}

TEST_F(TextureLanguage, OutsideReadsGiveDefaultsAndWritesDoNothing) {
  MTL::Texture* red = row({5, 6});
  EXPECT_TRUE(same(results(R"(
    kernel void k(device float4* out, texture2d<float, access::read_write> red, texture2d<float> full, texture2d<float> none) {
      red.write(9, uint2(2, 0)), red.write(9, uint2(0, 1)), red.write(9, uint2(-1, 1)), red.write(9, uint2(0), 1);
      out[0] = red.read(uint2(-1, 0));
      out[1] = full.read(uint2(0), 1);
      out[2] = none.read(uint2(0)) + none.sample(sampler(filter::linear, address::repeat), 0.5);
      out[3] = full.sample(sampler(filter::linear, address::mirrored_repeat), float2(NAN, 1e30));
    })",
                           {red, texture(MTL::PixelFormatRGBA8Unorm, size(1), std::vector{~0U})}, 16),
                   {0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1}));
  EXPECT_TRUE(same(read<float>(red), {5, 6}));
}

TEST_F(TextureLanguage, SamplersAreMadeInTheSourceFromEachSetting) {
  MTL::Texture* levels = texture(describe(MTL::PixelFormatDepth32Float, size(2), MTL::TextureType2D, 2));
  write<float>(levels, {1, 3});
  write<float>(levels, {8}, 1);
  EXPECT_TRUE(same(results(R"(
    constexpr sampler plain;
    constant sampler smooth(filter::linear, max_anisotropy(4));
    constexpr array<sampler, 2> wrapping = {sampler(s_address::repeat), sampler(address::mirrored_repeat, t_address::repeat)};
    kernel void k(device float* out, depth2d<float> t, uint i [[thread_position_in_grid]]) {
      constexpr sampler pixels(coord::pixel, address::clamp_to_border, border_color::opaque_white, mag_filter::linear);
      const float all[] = {
          t.sample(plain, 0.6), t.sample(smooth, 0.5), t.sample(wrapping[i], 1.2), t.sample(wrapping[i + 1], 1.2),
          t.sample(pixels, float2(2, 0.5)), t.sample(sampler(address::clamp_to_zero), -1),
          t.sample(sampler(mip_filter::linear, lod_clamp(0.25, MAXFLOAT)), 0), t.sample(sampler(mip_filter::nearest, bias(-1)), 0, level(1)),
          t.sample(sampler(mip_filter::nearest), 0, min_lod_clamp(1)), t.sample(sampler(min_filter::linear), 0.5, level(1)),
          t.sample(sampler(filter::linear, reduction::maximum), 0.4), t.sample_compare(sampler(compare_func::less_equal), 0, 1),
          t.sample_compare(sampler(compare_func::not_equal), 0, 1, level(0)), t.sparse_sample(plain, float2(0)).value()};
      for (float each : all) *out++ = each;
    })",
                           {levels}, 14),
                   {3, 2, 1, 3, 2, 0, 2.75, 1, 8, 2, 3, 1, 0, 1}));
}

TEST_F(TextureLanguage, APositionThatWasDividedByTheSizeFindsItsTexel) {
  std::vector<float> values(997);
  std::iota(values.begin(), values.end(), 0);
  std::vector<float> wanted = values;
  wanted.insert(wanted.end(), values.begin(), values.end());
  EXPECT_TRUE(same(results(R"(
    kernel void k(device float* out, texture2d<float> t, uint i [[thread_position_in_grid]]) {
      out[i] = t.sample(sampler(), float2(i * (1.0 / t.get_width()), 0)).r;
      out[i + 997] = t.sample(sampler(filter::linear), float2((i + 0.5) / t.get_width(), 0.5)).r;
    })",
                           {row(values)}, wanted.size(), size(values.size())),
                   wanted));
}

TEST_F(TextureLanguage, AFilterSeesWhatTheDispatchBeforeItWrote) {
  constexpr size_t side = 64, steps = 9;
  MTL::ComputePipelineState* shift = pipeline(prelude + R"(
    kernel void k(texture2d<float> in, texture2d<float, access::write> out, uint2 at [[thread_position_in_grid]]) {
      out.write(in.sample(sampler(filter::linear, address::repeat), (float2(at) + 1.5) / 64), at);
    })");
  const std::vector<uint32_t> start = randomValues<uint32_t>(side * side, 0, UINT32_MAX);
  const std::array pair{texture(MTL::PixelFormatRGBA8Unorm, size(side, side), start),
                        texture(MTL::PixelFormatRGBA8Unorm, size(side, side), start)};
  submit([&](MTL::ComputeCommandEncoder* encoder) {
    encoder->setComputePipelineState(shift);
    for (size_t step = 0; step < steps; ++step) {
      encoder->setTexture(pair[step % 2], 0);
      encoder->setTexture(pair[1 - step % 2], 1);
      encoder->dispatchThreads(size(side, side), size(8, 8));
    }
  });
  std::vector<uint32_t> wanted(start.size());
  for (size_t at = 0; at < wanted.size(); ++at)
    wanted[at] = start[(at / side + steps) % side * side + (at + steps) % side];
  EXPECT_TRUE(same(read<uint32_t>(pair[1]), wanted));
}

TEST_F(TextureLanguage, ATexelWithNoWeightDoesNotCount) {
  EXPECT_TRUE(same(results(R"(kernel void k(device float* out, texture2d<float> t) {
      *out = t.sample(sampler(filter::linear, coord::pixel), 0.5).r;
    })",
                           {row({2, INFINITY})}, 1),
                   {2}));
}

TEST_F(TextureLanguage, TexturesPassThroughArraysStructuresAndHelpers) {
  const std::vector textures{row({1}), texture(MTL::PixelFormatR16Float, size(1), std::vector<_Float16>{2}), row({4}),
                             row({8}), row({16})};
  EXPECT_TRUE(same(results(R"(
    struct Pair { texture2d<float> a [[texture(3)]]; sampler s; };
    constant texture2d<float> everywhere [[texture(4)]];
    constant sampler shared [[sampler(7)]];
    template <class T> T first(const thread texture2d<T>& t) { return t.read(uint2(0)).r; }
    float sum(array_ref<texture2d<float>> all) {
      float total = 0;
      for (size_t i = 0; i < all.size(); ++i) total += first(all[i]);
      return total;
    }
    float global() { return everywhere.sample(shared, 0).r; }
    kernel void k(device float3* out, const array<texture2d<float>, 3> list [[texture(0)]], Pair pair, uint i [[thread_position_in_grid]]) {
      out[i] = float3(first(list[i]), first(i == 1 ? pair.a : list[0]), sum(list) + pair.a.sample(pair.s, 0).r + global());
      ((device float*)out)[4 * i + 3] = 0;
    })",
                           textures, 12, size(3)),
                   {1, 1, 31, 0, 2, 8, 31, 0, 4, 1, 31, 0}));
}

TEST_F(TextureLanguage, AKernelMayHaveEveryIndex) {
  std::vector<MTL::Texture*> textures(128);
  for (size_t index = 0; index < textures.size(); ++index) textures[index] = row({float(index)});
  EXPECT_TRUE(same(results(R"(kernel void k(device float* out, array<texture2d<float>, 128> t, array<sampler, 16> s) {
      *out = t[127].sample(s[15], 0).r + t[70].read(uint2(0)).r + t[1].read(uint2(0)).r;
    })",
                           textures, 1),
                   {198}));
}

TEST_F(TextureLanguage, FunctionConstantsLeaveOutTexturesAndSamplers) {
  MTL::Library* source = library(prelude + R"(
    constant bool masked [[function_constant(0)]];
    kernel void k(device float* out, texture2d<float> mask [[texture(0), function_constant(masked)]],
                  sampler s [[sampler(0), function_constant(masked)]]) { *out = *out != 0 ? mask.sample(s, 0).r : 7; })");
  for (const bool masked : {false, true}) {
    auto* constants = MTL::FunctionConstantValues::alloc()->init()->autorelease();
    constants->setConstantValue(&masked, MTL::DataTypeBool, NS::UInteger(0));
    MTL::Buffer* out = buffer(std::vector{float(masked)});
    run(pipeline(source, "k", constants), {out}, size(1), size(1),
        [&](auto* encoder) { encoder->setTexture(row({3}), 0); });
    EXPECT_EQ(read<float>(out)[0], masked ? 3 : 7);
  }
}

TEST_F(TextureLanguage, OnePipelineServesMoreSamplersThanItHasVariants) {
  MTL::ComputePipelineState* state = pipeline(
      prelude + "kernel void k(device float* out, texture2d<float> t, sampler s) { *out = t.sample(s, 0).r; }");
  MTL::Texture* levels = texture(describe(MTL::PixelFormatR32Float, size(2), MTL::TextureType2D, 2));
  write<float>(levels, {0, 0});
  write<float>(levels, {64}, 1);
  auto* descriptor = MTL::SamplerDescriptor::alloc()->init()->autorelease();
  descriptor->setMipFilter(MTL::SamplerMipFilterLinear);
  for (int step = 0; step < 36; ++step) {
    descriptor->setLodMinClamp(float(step) / 64);
    MTL::Buffer* out = output<float>(1);
    run(state, {out}, size(1), size(1), [&](MTL::ComputeCommandEncoder* encoder) {
      encoder->setTexture(levels, 0);
      encoder->setSamplerState(device->newSamplerState(descriptor)->autorelease(), 0);
    });
    EXPECT_EQ(read<float>(out)[0], step);
  }
}

TEST_F(TextureLanguage, AtomicsUpdateTexels) {
  MTL::Texture *counts = texture(MTL::PixelFormatR32Sint, size(9), std::vector{0, 0, -1, 0, 0, 0, 0, 0, 5}),
               *wide = texture(MTL::PixelFormatRG32Uint, size(2), std::vector<uint64_t>{0, ~0ULL});
  EXPECT_TRUE(same(results(R"(
    kernel void k(device float* out, texture2d<int, access::read_write> t, texture2d<ulong, access::read_write> wide,
                  uint i [[thread_position_in_grid]]) {
      const auto at = [](uint x) { return uint2(x, 0); };
      t.atomic_fetch_add(at(0), 2), t.atomic_fetch_sub(at(1), 1), t.atomic_fetch_and(at(2), ~(1 << i % 4));
      t.atomic_fetch_or(at(3), 1 << i % 4), t.atomic_fetch_xor(at(4), i), t.atomic_fetch_min(at(5), -int(i)), t.atomic_fetch_max(at(6), i);
      for (int4 seen = 0; !t.atomic_compare_exchange_weak(at(7), &seen, seen + 1);) {}
      wide.atomic_max(at(0), ulong(i) << 32 | 1), wide.atomic_min(at(1), ulong(i + 1) << 40);
      if (i != 0) return;
      out[0] = t.atomic_exchange(at(8), 6).x, out[1] = t.atomic_load(at(8)).x;
      t.atomic_store(7, at(8));
    })",
                           {counts, wide}, 2, size(99)),
                   {5, 6}));
  EXPECT_TRUE(same(read<int>(counts), {198, -99, -16, 15, 99, -98, 98, 99, 7}));
  EXPECT_TRUE(same(read<uint64_t>(wide), {98ULL << 32 | 1, 1ULL << 40}));
}

TEST_F(TextureLanguage, MisuseIsRefusedAtItsLine) {
  const auto errorIn = [&](const std::string& parameter, const std::string& body) {
    return compileError(prelude + "kernel void k(" + parameter + ") {\n" + body + "; }");
  };
  EXPECT_TRUE(contains(errorIn("texture2d<float> t", "t.write(0, uint2(0))"), {"source:4:", "access::write"}));
  EXPECT_TRUE(
      contains(errorIn("texture2d<float, access::write> t", "t.read(uint2(0))"), {"source:4:", "cannot be read"}));
  EXPECT_TRUE(
      contains(errorIn("texture2d<float, access::read> t", "t.sample(sampler(), 0)"), {"source:4:", "access::sample"}));
  EXPECT_TRUE(contains(errorIn("texture2d<char> t", ""), {"source:3:", "components must be"}));
  EXPECT_TRUE(contains(errorIn("texture2d<float> t [[buffer(0)]]", ""), {"[[buffer]] does not suit the type of 't'"}));
  EXPECT_TRUE(contains(errorIn("texture2d<float> t [[texture(128)]]", ""), {"from 0 to 127"}));
  EXPECT_TRUE(
      contains(errorIn("sampler a [[sampler(1)]], sampler b [[sampler(1)]]", ""), {"as an earlier argument does"}));
  EXPECT_TRUE(contains(errorIn("texture2d_ms<float> t", ""), {"multisample textures are unsupported"}));
}

TEST_F(TextureLanguage, KernelsOnBuffersRunWhateverTheOthersHold) {
  const std::string source = R"(
    constant float level = 3;
    kernel void broken(texture2d<float> t [[texture(0)]]) { t.no_such_member(); }
    kernel void k(device float* out) { *out = level; })";
  EXPECT_TRUE(same(results(source, {}, 1), {3}));
  NS::Error* error = nullptr;
  MTL::Library* compiled = device->newLibrary(string(prelude + source), nullptr, &error)->autorelease();
  EXPECT_TRUE(contains(message(error), {"source:5:", "warning: no member named 'no_such_member'"}));
  EXPECT_EQ(device->newComputePipelineState(compiled->newFunction(string("broken"))->autorelease(), &error), nullptr);
  EXPECT_TRUE(contains(message(error), {"'broken' cannot run", "no_such_member"}));
  EXPECT_TRUE(same(results(R"(
    constant int make_array_ref = 2, get_num_samples = 3;
    struct Odd { texture2d<uchar> t; texture2d<float4> u; };
    kernel void odd(constant Odd& all) {}
    kernel void k(device float* out) { *out = make_array_ref * get_num_samples; })",
                           {}, 1),
                   {6}));
}

TEST_F(TextureLanguage, SourcesOfManyHabitsCompileWithNothingLeftOut) {
  for (
      const char* source :
      {"constant constexpr sampler s; kernel void k(texture2d<float> t, device float4* out) { *out = t.sample(s, 0); }",
       R"(float4 first(texture_buffer<float, access::read> t) { return t.read(0u); }
              kernel void k(texture_buffer<float> t, device float4* out) { *out = first(t); })",
       R"(float4 shade(texture2d<float> t) { return simd_is_helper_thread() || quad_is_helper_thread() ? 0 : get_num_samples(); }
              kernel void k(texture2d<float> t, device float4* out) { *out = t.read(uint2(0)); })",
       R"(constant float bias = 1;
              kernel void k(texture2d<float> t, device float4* out) { *out = t.sample(sampler(), 0, level(0)) + bias; })"}) {
    EXPECT_NE(pipeline(prelude + source), nullptr) << source;
  }
}

} // namespace
} // namespace metalloid::test
