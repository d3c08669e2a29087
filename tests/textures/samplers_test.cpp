// Each option of a sampler, on each shape of texture, beside the peer.
#include "lookups.hpp"

#include <cmath>

namespace metalloid::test {
namespace {

struct Shape {
  const char* name;
  MTL::TextureType type;
  MTL::Size size;
  size_t arrayLength;
  std::string metal, place; // after "texture", and the operands of `sample`
  std::string glsl, peersPlace;

  bool isCube() const { return metal.starts_with("cube"); }
  bool isLine() const { return metal.starts_with("1d"); }
};

const Shape line{"Line", MTL::TextureType1D, size(8), 1, "1d", "p.x", "1D", "p.x"},
    lines{"Lines", MTL::TextureType1DArray, size(5), 3, "1d_array", "p.x, uint(p.w)", "1DArray", "p.xw"},
    plane{"Plane", MTL::TextureType2D, size(13, 6), 1, "2d", "p.xy", "2D", "p.xy"},
    planes{"Planes", MTL::TextureType2DArray, size(8, 11), 3, "2d_array", "p.xy, uint(p.w)", "2DArray", "p.xyw"},
    volume{"Volume", MTL::TextureType3D, size(9, 4, 6), 1, "3d", "p.xyz", "3D", "p.xyz"},
    cube{"Cube", MTL::TextureTypeCube, size(8, 8), 1, "cube", "p.xyz", "Cube", "p.xyz"},
    cubes{"Cubes", MTL::TextureTypeCubeArray, size(8, 8), 2, "cube_array", "p.xyz, uint(p.w)", "CubeArray", "p"};

constexpr size_t levels = 3;

class Samplers : public Lookups {
public:
  // Positions lie around the texture too. Weights have 8 bits, so a lookup keeps clear of where a rounding would decide
  // which texel or level it takes. It also keeps clear of a cube's corners, where implementations may differ.
  static std::vector<Probe> probesFor(const Shape& shape) {
    std::vector<Probe> probes;
    const std::vector<float> values = randomValues<float>(8 * 1500, 0, 1);
    for (const float* x = values.data(); x != values.data() + values.size(); x += 8) {
      const Probe probe{{5 * x[0] - 2.5F, 5 * x[1] - 2.5F, 5 * x[2] - 2.5F, std::floor(4 * x[3])},
                        {4 * x[4] - 1, x[5], x[6], x[7]}};
      std::array lengths{std::abs(probe.p[0]), std::abs(probe.p[1]), std::abs(probe.p[2])};
      std::ranges::sort(lengths);
      const auto isClear = [](float at) { return std::abs(2 * at - std::round(2 * at)) > 0.03; };
      bool isUsable = isClear(probe.q[0]) && (!shape.isCube() || lengths[0] < 0.49 * lengths[2]);
      const std::array sides{shape.size.width, shape.size.height, shape.size.depth};
      for (size_t level = 0; level < levels; ++level)
        for (size_t axis = 0; axis < (shape.isCube() ? 2 : 3); ++axis)
          isUsable &= isClear((shape.isCube() ? 0.5F + lengths[axis] / lengths[2] / 2 : probe.p[axis]) *
                              float(std::max<size_t>(sides[axis] >> level, 1)));
      if (isUsable) probes.push_back(probe);
    }
    return probes;
  }

  void compare(const Shape& shape, const std::string& lookup, const std::string& peersLookup, double tolerance = 0.01) {
    const bool isDepth = format == VK_FORMAT_D32_SFLOAT;
    const size_t count = shape.isLine() || !sampler->normalizedCoordinates() ? 1 : levelCount;
    const Picture picture =
        randomPicture(describe(metalFormat, shape.size, shape.type, count, shape.arrayLength), format, texelSize);
    const std::vector<Probe> probes = probesFor(shape);
    const std::string shadow = lookup.find("compare") != std::string::npos ? "Shadow" : "";
    const auto wanted = floatsOf(peerLookups(picture, sampler, "sampler" + shape.glsl + shadow, peersLookup, probes));
    for (const Passing passing : bothWays) {
      const std::string type = (isDepth ? "depth" : "texture") + shape.metal + "<float>";
      EXPECT_TRUE(
          close(floatsOf(runFor(probes, passing, upload(picture), sampler, type, "result = bits(t." + lookup + ")")),
                wanted, tolerance))
          << lookup << ", passed " << (passing == Passing::InBuffer ? "in a buffer" : "as arguments");
    }
  }

  void compareAtLevels(const Shape& shape) {
    compare(shape, "sample(s, " + shape.place + (shape.isLine() ? ")" : ", level(q.x))"),
            "textureLod(t, " + shape.peersPlace + (shape.isLine() ? ", 0)" : ", q.x)"));
  }

  void filter(int magnifies, int minifies, int betweenLevels = MTL::SamplerMipFilterNotMipmapped) const {
    sampler->setMagFilter(MTL::SamplerMinMagFilter(magnifies));
    sampler->setMinFilter(MTL::SamplerMinMagFilter(minifies));
    sampler->setMipFilter(MTL::SamplerMipFilter(betweenLevels));
  }

  void address(int s, int t, int r) const {
    sampler->setSAddressMode(MTL::SamplerAddressMode(s));
    sampler->setTAddressMode(MTL::SamplerAddressMode(t));
    sampler->setRAddressMode(MTL::SamplerAddressMode(r));
  }

  void use(MTL::PixelFormat ours, VkFormat theirs, size_t size) {
    std::tie(metalFormat, format, texelSize) = std::tie(ours, theirs, size);
  }

  MTL::SamplerDescriptor* sampler = newSampler();
  MTL::PixelFormat metalFormat = MTL::PixelFormatRGBA8Unorm;
  VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
  size_t texelSize = 4, levelCount = levels;
};

struct EachShape : Samplers, testing::WithParamInterface<const Shape*> {};

TEST_P(EachShape, HasEachAddressModeAndFilter) {
  const Shape& shape = *GetParam();
  for (int mode = 0; mode < (shape.isCube() ? 2 : 6); ++mode) {
    SCOPED_TRACE(mode);
    address(mode, (mode + 1) % 6, (mode + 2) % 6);
    filter(mode % 2, mode / 2 % 2, mode % 3);
    compareAtLevels(shape);
    filter(1 - mode % 2, 1 - mode / 2 % 2, (mode + 2) % 3);
    compareAtLevels(shape);
  }
}

INSTANTIATE_TEST_SUITE_P(, EachShape, testing::Values(&line, &lines, &plane, &planes, &volume, &cube, &cubes),
                         [](const auto& info) { return info.param->name; });

TEST_F(Samplers, FilterEachKindOfFormatAfterConvertingIt) {
  filter(1, 1);
  address(MTL::SamplerAddressModeClampToZero, MTL::SamplerAddressModeClampToZero, 0);
  for (const auto& [ours, theirs, size] : {std::tuple(MTL::PixelFormatR8Unorm, VK_FORMAT_R8_UNORM, 1),
                                           {MTL::PixelFormatBGRA8Unorm, VK_FORMAT_B8G8R8A8_UNORM, 4},
                                           {MTL::PixelFormatRGBA8Unorm_sRGB, VK_FORMAT_R8G8B8A8_SRGB, 4},
                                           {MTL::PixelFormatRG16Unorm, VK_FORMAT_R16G16_UNORM, 4},
                                           {MTL::PixelFormatRGBA32Float, VK_FORMAT_R32G32B32A32_SFLOAT, 16}}) {
    SCOPED_TRACE(ours);
    use(ours, theirs, size);
    compare(plane, "sample(s, p.xy / 2)", "textureLod(t, p.xy / 2, 0)");
  }
}

// On NVIDIA, this goes through the texture units.
TEST_F(Samplers, FilterOneLevelOfAlignedRows) {
  const Shape aligned{"", MTL::TextureType2D, size(128, 33), 1, "2d", "p.xy", "2D", "p.xy"};
  levelCount = 1;
  filter(1, 1);
  int mode = 0;
  for (const auto& [ours, theirs, size] : {std::tuple(MTL::PixelFormatRGBA8Unorm, VK_FORMAT_R8G8B8A8_UNORM, 4),
                                           {MTL::PixelFormatRGBA16Unorm, VK_FORMAT_R16G16B16A16_UNORM, 8},
                                           {MTL::PixelFormatBGRA8Unorm, VK_FORMAT_B8G8R8A8_UNORM, 4},
                                           {MTL::PixelFormatRG16Unorm, VK_FORMAT_R16G16_UNORM, 4},
                                           {MTL::PixelFormatR8Unorm, VK_FORMAT_R8_UNORM, 1}}) {
    SCOPED_TRACE(ours);
    use(ours, theirs, size);
    address(mode, mode < 2 ? 0 : 6 - mode, 0);
    ++mode;
    compare(aligned, "sample(s, p.xy / 2)", "textureLod(t, p.xy / 2, 0)");
  }
  sampler->setNormalizedCoordinates(false);
  address(MTL::SamplerAddressModeClampToZero, MTL::SamplerAddressModeClampToEdge, 0);
  compare(aligned, "sample(s, p.xy * 60)", "textureLod(t, p.xy * 60, 0)");
}

TEST_F(Samplers, HaveEachBorderAndCoordinatesInPixels) {
  sampler->setNormalizedCoordinates(false);
  address(MTL::SamplerAddressModeClampToBorderColor, MTL::SamplerAddressModeClampToEdge, 0);
  for (int border = 0; border < 3; ++border) {
    sampler->setBorderColor(MTL::SamplerBorderColor(border));
    filter(border % 2, border % 2);
    compare(plane, "sample(s, p.xy * float2(13, 6))", "textureLod(t, p.xy * vec2(13, 6), 0)");
  }
}

TEST_F(Samplers, ClampAndBiasTheirLevel) {
  filter(0, 1, MTL::SamplerMipFilterLinear);
  sampler->setLodBias(-0.5);
  compareAtLevels(plane);
  sampler->setLodMinClamp(0.25);
  sampler->setLodMaxClamp(1.5);
  compareAtLevels(plane);
  compare(plane, "sample(s, p.xy, bias(q.x), min_lod_clamp(-9))", "textureLod(t, p.xy, q.x)");
}

// Along one axis, since a level need only approximate the length of a gradient.
TEST_F(Samplers, FindTheirLevelFromGradients) {
  filter(1, 1, MTL::SamplerMipFilterLinear);
  compare(plane, "sample(s, p.xy, gradient2d(float2(q.y / 2, 0), float2(0, q.z)))",
          "textureGrad(t, p.xy, vec2(q.y / 2, 0), vec2(0, q.z))", 0.05);
  compare(volume, "sample(s, p.xyz, gradient3d(float3(0, 0, q.y), float3(0, q.z, 0)))",
          "textureGrad(t, p.xyz, vec3(0, 0, q.y), vec3(0, q.z, 0))", 0.05);
  compare(cube, "sample(s, float3(p.xy / 3, 2), gradientcube(float3(3 * q.y, 0, 0), float3(0, q.z, 0)))",
          "textureGrad(t, vec3(p.xy / 3, 2), vec3(3 * q.y, 0, 0), vec3(0, q.z, 0))", 0.05);
}

TEST_F(Samplers, TakeOffsets) {
  for (int mode = 0; mode < 5; ++mode) {
    address(mode, mode, mode);
    filter(mode % 2, 1, MTL::SamplerMipFilterNearest);
    compare(planes, "sample(s, p.xy, uint(p.w), level(q.x), int2(-8, 7))",
            "textureLodOffset(t, p.xyw, q.x, ivec2(-8, 7))");
  }
  compare(volume, "sample(s, p.xyz, int3(1, -2, 3))", "textureLodOffset(t, p.xyz, 0, ivec3(1, -2, 3))");
}

TEST_F(Samplers, GatherEachComponent) {
  address(MTL::SamplerAddressModeRepeat, MTL::SamplerAddressModeClampToEdge, 0);
  compare(plane, "gather(s, p.xy)", "textureGather(t, p.xy)");
  compare(planes, "gather(s, p.xy, uint(p.w), int2(2, -1), component::y)",
          "textureGatherOffset(t, p.xyw, ivec2(2, -1), 1)");
  filter(1, 1);
  compare(cube, "gather(s, p.xyz, component::z)", "textureGather(t, p.xyz, 2)");
  compare(cubes, "gather(s, p.xyz, uint(p.w), component::w)", "textureGather(t, p, 3)");
}

TEST_F(Samplers, CompareDepthsInEachWay) {
  use(MTL::PixelFormatDepth32Float, VK_FORMAT_D32_SFLOAT, 4);
  address(MTL::SamplerAddressModeRepeat, MTL::SamplerAddressModeRepeat, 0);
  for (int function = 0; function < 8; ++function) {
    sampler->setCompareFunction(MTL::CompareFunction(function));
    filter(function / 2 % 2, function / 2 % 2);
    compare(plane, "sample_compare(s, p.xy, q.y)", "textureLod(t, vec3(p.xy, q.y), 0)");
  }
  sampler->setCompareFunction(MTL::CompareFunctionLess);
  compare(planes, "gather_compare(s, p.xy, uint(p.w), q.y)", "textureGather(t, p.xyw, q.y)");
  compare(cube, "gather_compare(s, p.xyz, q.y)", "textureGather(t, p.xyz, q.y)");
  compare(cubes, "sample(s, p.xyz, uint(p.w))", "textureLod(t, p, 0).x");
}

TEST_F(Samplers, TakeTheLeastOrTheGreatestTexel) {
  filter(1, 1, MTL::SamplerMipFilterNearest);
  address(MTL::SamplerAddressModeRepeat, MTL::SamplerAddressModeRepeat, 0);
  for (const int mode : {1, 2}) {
    sampler->setReductionMode(MTL::SamplerReductionMode(mode));
    compareAtLevels(plane);
  }
}

} // namespace
} // namespace metalloid::test
