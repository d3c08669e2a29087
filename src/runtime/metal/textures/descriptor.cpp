#include "metal/textures/descriptor.hpp"

#include <bit>

namespace metalloid::runtime {
namespace {

constexpr NS::UInteger longestSide = 16384, mostSlices = 2048;

constexpr TextureTypeFacts types[] = {
    {MTL::TextureType1D, "1D", 1, false, longestSide},
    {MTL::TextureType1DArray, "1D array", 1, true, longestSide},
    {MTL::TextureType2D, "2D", 2, false, longestSide},
    {MTL::TextureType2DArray, "2D array", 2, true, longestSide},
    {MTL::TextureTypeCube, "cube", 2, false, longestSide},
    {MTL::TextureTypeCubeArray, "cube array", 2, true, longestSide},
    {MTL::TextureType3D, "3D", 3, false, 2048},
    {MTL::TextureTypeTextureBuffer, "buffer", 1, false, 1 << 28},
};

NS::UInteger levelsFor(NS::UInteger side) { return std::bit_width(side | 1); }

MTL::TextureDescriptor* describe(const TextureSettings& settings) {
  auto descriptor = make<MTL::TextureDescriptor>();
  static_cast<TextureSettings&>(stateOf(descriptor)) = settings;
  return autoreleased(std::move(descriptor));
}

} // namespace

const TextureTypeFacts& factsOf(MTL::TextureType type) {
  if (const auto* found = std::ranges::find(types, type, &TextureTypeFacts::value); found != std::end(types))
    return *found;
  if (type == MTL::TextureType2DMultisample || type == MTL::TextureType2DMultisampleArray)
    fail("multisample textures are unsupported");
  fail("{} is not a valid texture type", NS::UInteger(type));
}

void TextureSettings::requireValid() const {
  const TextureTypeFacts& type = factsOf(textureType);
  const PixelFormatFacts& format = factsOf(pixelFormat);
  if (sampleCount != 1) fail("the sample count is {}, and multisample textures are unsupported", sampleCount);
  const auto requireUpTo = [&](NS::UInteger most, const char* what, NS::UInteger value) {
    if (value == 0 || value > most)
      fail("the {} is {}, and must be {} for this {} texture", what, value,
           most == 1 ? "1" : fmt::format("from 1 to {}", most), type.name);
  };
  requireUpTo(type.longestSide, "width", width);
  requireUpTo(type.dimensions >= 2 ? type.longestSide : 1, "height", height);
  requireUpTo(type.dimensions == 3 ? type.longestSide : 1, "depth", depth);
  requireUpTo(type.isArray ? mostSlices / slicesInAnElement() : 1, "array length", arrayLength);
  requireUpTo(type.dimensions >= 2 ? levelsFor(std::max({width, height, depth})) : 1, "mipmap level count",
              mipmapLevelCount);
  if (isCube() && width != height) fail("the faces of a cube must be square, and are {} x {}", width, height);
  if (!format.isColor() && type.dimensions != 2) fail("a {} texture cannot have the format {}", type.name, format.name);
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(MTL::TextureDescriptor)
METALLOID_PROPERTY(MTL::TextureDescriptor, MTL::TextureType, textureType, setTextureType)
METALLOID_PROPERTY(MTL::TextureDescriptor, MTL::PixelFormat, pixelFormat, setPixelFormat)
METALLOID_PROPERTY(MTL::TextureDescriptor, NS::UInteger, width, setWidth)
METALLOID_PROPERTY(MTL::TextureDescriptor, NS::UInteger, height, setHeight)
METALLOID_PROPERTY(MTL::TextureDescriptor, NS::UInteger, depth, setDepth)
METALLOID_PROPERTY(MTL::TextureDescriptor, NS::UInteger, mipmapLevelCount, setMipmapLevelCount)
METALLOID_PROPERTY(MTL::TextureDescriptor, NS::UInteger, arrayLength, setArrayLength)
METALLOID_PROPERTY(MTL::TextureDescriptor, NS::UInteger, sampleCount, setSampleCount)
METALLOID_PROPERTY(MTL::TextureDescriptor, MTL::TextureUsage, usage, setUsage)
METALLOID_PROPERTY(MTL::TextureDescriptor, MTL::TextureSwizzleChannels, swizzle, setSwizzle)
METALLOID_PROPERTY(MTL::TextureDescriptor, bool, allowGPUOptimizedContents, setAllowGPUOptimizedContents)
METALLOID_PROPERTY(MTL::TextureDescriptor, MTL::TextureCompressionType, compressionType, setCompressionType)
METALLOID_DESCRIPTOR_MODES(MTL::TextureDescriptor)

MTL::TextureDescriptor* MTL::TextureDescriptor::texture2DDescriptor(PixelFormat format, NS::UInteger width,
                                                                    NS::UInteger height, bool mipmapped) {
  const NS::UInteger levels = mipmapped ? levelsFor(std::max(width, height)) : 1;
  return shielded(
      [&] { return describe({.pixelFormat = format, .width = width, .height = height, .mipmapLevelCount = levels}); });
}

MTL::TextureDescriptor* MTL::TextureDescriptor::textureCubeDescriptor(PixelFormat format, NS::UInteger size,
                                                                      bool mipmapped) {
  TextureDescriptor* descriptor = texture2DDescriptor(format, size, size, mipmapped);
  descriptor->setTextureType(TextureTypeCube);
  return descriptor;
}

MTL::TextureDescriptor* MTL::TextureDescriptor::textureBufferDescriptor(PixelFormat format, NS::UInteger width,
                                                                        ResourceOptions options, TextureUsage usage) {
  TextureDescriptor* descriptor = shielded([&] {
    return describe({.textureType = TextureTypeTextureBuffer, .pixelFormat = format, .width = width, .usage = usage});
  });
  descriptor->setResourceOptions(options);
  return descriptor;
}
