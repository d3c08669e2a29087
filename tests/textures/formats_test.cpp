// How each pixel format is read and written.
#include "lookups.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

namespace metalloid::test {
namespace {

struct Format {
  std::string name;
  MTL::PixelFormat metal;
  VkFormat vulkan;
  size_t size;

  bool has(std::string_view part) const { return name.find(part) != std::string::npos; }
  bool isInteger() const { return has("int") || has("Stencil"); }
  std::string component() const { return has("Sint") ? "int" : isInteger() ? "uint" : "float"; }
  std::string peersType() const { return (isInteger() ? component().substr(0, 1) : "") + "sampler2D"; }
};

#define FORMAT(metal, vulkan, size)                                                                                    \
  Format { #metal, MTL::PixelFormat##metal, VK_FORMAT_##vulkan, size }
#define OF_8_BITS(metal, vulkan, size)                                                                                 \
  FORMAT(metal##Unorm, vulkan##_UNORM, size), FORMAT(metal##Unorm_sRGB, vulkan##_SRGB, size),                          \
      FORMAT(metal##Snorm, vulkan##_SNORM, size), FORMAT(metal##Uint, vulkan##_UINT, size),                            \
      FORMAT(metal##Sint, vulkan##_SINT, size)
#define OF_32_BITS(metal, vulkan, size)                                                                                \
  FORMAT(metal##Float, vulkan##_SFLOAT, size), FORMAT(metal##Uint, vulkan##_UINT, size),                               \
      FORMAT(metal##Sint, vulkan##_SINT, size)
#define OF_16_BITS(metal, vulkan, size)                                                                                \
  OF_32_BITS(metal, vulkan, size), FORMAT(metal##Unorm, vulkan##_UNORM, size),                                         \
      FORMAT(metal##Snorm, vulkan##_SNORM, size)

const Format colorFormats[] = {OF_8_BITS(R8, R8, 1),
                               OF_8_BITS(RG8, R8G8, 2),
                               OF_8_BITS(RGBA8, R8G8B8A8, 4),
                               OF_16_BITS(R16, R16, 2),
                               OF_16_BITS(RG16, R16G16, 4),
                               OF_16_BITS(RGBA16, R16G16B16A16, 8),
                               OF_32_BITS(R32, R32, 4),
                               OF_32_BITS(RG32, R32G32, 8),
                               OF_32_BITS(RGBA32, R32G32B32A32, 16),
                               FORMAT(BGRA8Unorm, B8G8R8A8_UNORM, 4),
                               FORMAT(BGRA8Unorm_sRGB, B8G8R8A8_SRGB, 4),
                               FORMAT(B5G6R5Unorm, R5G6B5_UNORM_PACK16, 2),
                               FORMAT(A1BGR5Unorm, R5G5B5A1_UNORM_PACK16, 2),
                               FORMAT(ABGR4Unorm, R4G4B4A4_UNORM_PACK16, 2),
                               FORMAT(BGR5A1Unorm, A1R5G5B5_UNORM_PACK16, 2),
                               FORMAT(RGB10A2Unorm, A2B10G10R10_UNORM_PACK32, 4),
                               FORMAT(RGB10A2Uint, A2B10G10R10_UINT_PACK32, 4),
                               FORMAT(BGR10A2Unorm, A2R10G10B10_UNORM_PACK32, 4),
                               FORMAT(RG11B10Float, B10G11R11_UFLOAT_PACK32, 4),
                               FORMAT(RGB9E5Float, E5B9G9R9_UFLOAT_PACK32, 4)};
const Format depthFormats[] = {FORMAT(Depth16Unorm, D16_UNORM, 2), FORMAT(Depth32Float, D32_SFLOAT, 4),
                               FORMAT(Stencil8, S8_UINT, 1)};

constexpr size_t texels = 256;

class Texels : public Lookups {
public:
  std::vector<Bits> readAll(MTL::Texture* texture, const std::string& component = "float",
                            Passing passing = Passing::AsArguments) {
    return runFor(std::vector<Probe>(texture->width()), passing, texture, newSampler(), "texture2d<" + component + ">",
                  "result = bits(t.read(uint2(i, 0)))");
  }

  template <class T>
  MTL::Texture* written(MTL::PixelFormat format, const std::vector<T>& components,
                        const std::string& component = "float", Passing passing = Passing::AsArguments) {
    std::vector<Probe> probes(components.size() / 4);
    for (size_t i = 0; i < components.size(); ++i) probes[i / 4].p[i % 4] = std::bit_cast<float>(components[i]);
    MTL::Texture* made = texture(describe(format, size(probes.size())));
    runFor(probes, passing, made, newSampler(), "texture2d<" + component + ", access::write>",
           "t.write(as_type<" + component + "4>(p), uint2(i, 0))");
    return made;
  }

  static std::vector<Bits> readByPeer(const Picture& picture, const Format& format) {
    std::vector<Probe> probes(texels);
    for (size_t x = 0; x < texels; ++x) probes[x].p[0] = float(x);
    return peerLookups(picture, newSampler(), format.peersType(), "texelFetch(t, ivec2(p.xy), 0)", probes);
  }
};

class EachFormat : public Texels, public testing::WithParamInterface<Format> {
  void SetUp() override {
    if (!peerHas(GetParam().vulkan)) GTEST_SKIP() << "this Vulkan driver lacks the format";
  }
};

struct ColorFormat : EachFormat {};
struct AnyFormat : EachFormat {};

TEST_P(AnyFormat, IsReadAsThePeerReadsIt) {
  const Format& format = GetParam();
  const Picture picture = randomPicture(describe(format.metal, size(texels)), format.vulkan, format.size);
  const std::vector<Bits> wanted = readByPeer(picture, format);
  for (const Passing passing : bothWays) {
    const std::vector<Bits> got = readAll(upload(picture), format.component(), passing);
    if (format.isInteger())
      EXPECT_EQ(got, wanted);
    else
      EXPECT_TRUE(allMatch(floatsOf(got), floatsOf(wanted), [&](float value, float want) {
        // On the sRGB curve, half a step is allowed.
        const float allowed = format.has("sRGB") ? std::max(0.5F / 255 / 12.92F, std::pow(want, 1.4F / 2.4F) / 255)
                                                 : 0x3p-24F * std::abs(want);
        return value == want || (std::isnan(value) && std::isnan(want)) ||
               std::abs(value - want) <= std::max(allowed, 0x1p-126F);
      }));
  }
}

// The channels of a texel, from its low bits up.
std::vector<unsigned> widthsOf(const Format& format) {
  if (format.has("RG11B10")) return {11, 11, 10};
  if (format.has("16Float")) return {16};
  return std::vector<unsigned>(format.size, 8);
}

std::vector<uint32_t> fieldsOf(const Bytes& bytes, const std::vector<unsigned>& widths) {
  std::vector<uint32_t> fields;
  for (size_t bit = 0; bit < 8 * bytes.size();) {
    const unsigned width = widths[fields.size() % widths.size()];
    fields.push_back(0);
    for (unsigned own = 0; own < width; ++own, ++bit) fields.back() |= (bytes[bit / 8] >> bit % 8 & 1U) << own;
  }
  return fields;
}

TEST_P(ColorFormat, IsWrittenAsThePeerWritesIt) {
  const Format& format = GetParam();
  std::vector<uint32_t> components;
  for (const float x : randomValues<float>(4 * texels, -1.25, 1.25)) {
    // Vulkan lets a subnormal be flushed.
    const float large = (x + std::copysign(0.25F, x)) * std::exp2(float(components.size() / 4 % 27) - 12);
    // What a clear does with an integer that does not fit is not defined.
    const int limit = format.has("10A2") ? 3 : format.has("8") ? 100 : format.has("16") ? 25000 : 1 << 30;
    components.push_back(!format.isInteger() ? std::bit_cast<uint32_t>(format.has("Float") ? large : x)
                                             : uint32_t(int((format.has("Sint") ? x : std::abs(x)) * float(limit))));
  }
  std::vector<Bits> colors(texels);
  std::memcpy(colors.data(), components.data(), components.size() * sizeof(uint32_t));
  const std::vector<uint32_t> wanted = fieldsOf(peerTexels(format.vulkan, format.size, colors), widthsOf(format));
  // The specification allows a step on the sRGB curve, and Vulkan's lets floats of under 32 bits be truncated.
  const int allowed = format.has("sRGB") || format.has("RG11B10") || format.has("16Float");
  for (const Passing passing : bothWays) {
    const Bytes got = read<uint8_t>(written(format.metal, components, format.component(), passing), format.size);
    EXPECT_TRUE(allMatch(fieldsOf(got, widthsOf(format)), wanted,
                         [&](int field, int want) { return std::abs(field - want) <= allowed; }));
  }
}

const auto nameOf = [](const testing::TestParamInfo<Format>& info) { return info.param.name; };
INSTANTIATE_TEST_SUITE_P(Color, AnyFormat, testing::ValuesIn(colorFormats), nameOf);
INSTANTIATE_TEST_SUITE_P(Depth, AnyFormat, testing::ValuesIn(depthFormats), nameOf);
INSTANTIATE_TEST_SUITE_P(Color, ColorFormat, testing::ValuesIn(colorFormats), nameOf);

TEST_F(Texels, NormalizedIntegersAreReadCorrectlyRounded) {
  std::vector<uint16_t> all(1 << 16);
  std::iota(all.begin(), all.end(), 0);
  std::vector<float> wide, narrow, asHalves;
  for (const uint16_t value : all) wide.push_back(float(value) / 65535);
  for (size_t value = 0; value < 256; ++value) {
    narrow.push_back(float(value) / 255);
    asHalves.push_back(_Float16(narrow.back()));
  }
  EXPECT_TRUE(same(floatsOf(readAll(texture(MTL::PixelFormatRGBA16Unorm, size(1 << 14), all))), wide));
  MTL::Texture* bytes = texture(MTL::PixelFormatRGBA8Unorm, size(64), Bytes(all.begin(), all.begin() + 256));
  EXPECT_TRUE(same(floatsOf(readAll(bytes)), narrow));
  EXPECT_TRUE(same(floatsOf(readAll(bytes, "half")), asHalves));
}

TEST_F(Texels, WhatIsReadIsWrittenBackUnchanged) {
  for (const MTL::PixelFormat format :
       {MTL::PixelFormatRGBA8Unorm_sRGB, MTL::PixelFormatRGB10A2Unorm, MTL::PixelFormatRG11B10Float}) {
    std::vector<uint32_t> all(1024);
    for (uint32_t value = 0; value < all.size(); ++value) all[value] = value;
    EXPECT_TRUE(same(read<uint32_t>(written(format, floatsOf(readAll(texture(format, size(all.size()), all))))), all));
  }
}

TEST_F(Texels, WritesSaturateRoundToEvenAndTakeNanForZero) {
  const std::vector<float> edges{NAN, INFINITY, -INFINITY, 0.5};
  for (const Passing passing : bothWays) {
    EXPECT_TRUE(same(read<uint8_t>(written(MTL::PixelFormatRGBA8Unorm, edges, "float", passing), 4), {0, 255, 0, 128}));
    EXPECT_TRUE(
        same(read<uint8_t>(written(MTL::PixelFormatRGBA8Unorm_sRGB, edges, "float", passing), 4), {0, 255, 0, 128}));
    EXPECT_TRUE(
        same(read<int8_t>(written(MTL::PixelFormatRGBA8Snorm, edges, "float", passing), 4), {0, 127, -127, 64}));
    EXPECT_TRUE(
        same(read<int8_t>(written<int>(MTL::PixelFormatRGBA8Sint, {-129, 128, INT32_MIN, -3}, "int", passing), 4),
             {-128, 127, -128, -3}));
    EXPECT_TRUE(
        same(read<uint16_t>(written<uint32_t>(MTL::PixelFormatRGBA16Uint, {65536, ~0U, 65535, 3}, "uint", passing), 4),
             {65535, 65535, 65535, 3}));
    const std::vector<float> small = floatsOf(readAll(written<float>(
        MTL::PixelFormatRG11B10Float, {INFINITY, -1, 1 + 0x3p-6, 0, 1 + 0x1p-7, 0x3p-21, NAN, 0}, "float", passing)));
    EXPECT_TRUE(same(std::vector(small.begin(), small.begin() + 6), {INFINITY, 0, 1 + 0x1p-4, 1, 1, 0x1p-19}));
    EXPECT_TRUE(std::isnan(small[6]));
  }
}

// Vulkan has none of these, so the values are those of Apple's descriptions.
TEST_F(Texels, ApplesOwnFormatsKeepTheirRanges) {
  for (const Passing passing : bothWays) {
    const auto through = [&](MTL::PixelFormat format, const std::vector<float>& color) {
      return floatsOf(readAll(written(format, color, "float", passing), "float", passing));
    };
    EXPECT_TRUE(same(through(MTL::PixelFormatA8Unorm, {1, 1, 1, 0.2F}), {0, 0, 0, 0.2F}));
    EXPECT_TRUE(close(through(MTL::PixelFormatBGR10_XR, {-1, 2, 0.5, 0}), {-0.752941F, 1.25294F, 0.5, 1}, 1e-5));
    EXPECT_TRUE(close(through(MTL::PixelFormatBGRA10_XR, {-0.1F, 1.2F, 0, 2}), {-0.1F, 1.2F, 0, 1}, 1e-6));
    EXPECT_TRUE(close(through(MTL::PixelFormatBGR10_XR_sRGB, {-1, 2, 0.5, 0}), {-0.5271F, 1.6749F, 0.5, 1}, 2e-3));
    EXPECT_TRUE(close(through(MTL::PixelFormatBGRA10_XR_sRGB, {-0.2F, 1, 0, 0.5}), {-0.2F, 1, 0, 0.5}, 2e-3));
  }
  EXPECT_EQ(read<uint32_t>(written<float>(MTL::PixelFormatBGR10_XR, {1, 0, 0, 0}))[0], 894U << 20 | 384U << 10 | 384U);
}

TEST_F(Texels, FormatsThatOlderDriversLackAgreeWithTheirKin) {
  const std::vector<float> color{0.2F, 0.4F, 0.6F, 0.8F};
  const Bytes all = read<uint8_t>(written(MTL::PixelFormatRGBA8Unorm_sRGB, color), 4);
  EXPECT_EQ(read<uint8_t>(written(MTL::PixelFormatR8Unorm_sRGB, color))[0], all[0]);
  EXPECT_TRUE(same(read<uint8_t>(written(MTL::PixelFormatRG8Unorm_sRGB, color), 2), {all[0], all[1]}));
  EXPECT_EQ(read<uint16_t>(written(MTL::PixelFormatABGR4Unorm, color))[0], 0x369C);
}

TEST_F(Texels, DepthAndStencilAreReadApart) {
  MTL::Texture* both =
      texture(MTL::PixelFormatDepth32Float_Stencil8, size(1), std::vector{std::bit_cast<uint32_t>(0.25F), 7U});
  EXPECT_EQ(floatsOf(runFor({{}}, Passing::AsArguments, both, newSampler(), "depth2d<float>",
                            "result = bits(t.read(uint2(0)))"))[0],
            0.25);
  EXPECT_EQ(readAll(both->newTextureView(MTL::PixelFormatX32_Stencil8)->autorelease(), "uint")[0][0], 7U);
}

} // namespace
} // namespace metalloid::test
