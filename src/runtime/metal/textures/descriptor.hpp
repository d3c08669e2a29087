#pragma once

#include "metal/resources/buffer.hpp"
#include "metal/textures/pixel_format.hpp"

namespace metalloid::runtime {

// What a texture and its descriptor both say.
struct TextureSettings {
  // Throws an Error unless a texture can be like this.
  void requireValid() const;

  bool isCube() const { return textureType == MTL::TextureTypeCube || textureType == MTL::TextureTypeCubeArray; }
  uint64_t slicesInAnElement() const { return isCube() ? 6 : 1; }
  bool allows(MTL::TextureUsage wanted) const { return usage == MTL::TextureUsageUnknown || (usage & wanted) != 0; }

  MTL::TextureType textureType = MTL::TextureType2D;
  MTL::PixelFormat pixelFormat = MTL::PixelFormatRGBA8Unorm;
  NS::UInteger width = 1, height = 1, depth = 1, mipmapLevelCount = 1, arrayLength = 1, sampleCount = 1;
  MTL::TextureUsage usage = MTL::TextureUsageShaderRead;
  MTL::TextureSwizzleChannels swizzle;
  bool allowGPUOptimizedContents = true;
  MTL::TextureCompressionType compressionType = MTL::TextureCompressionTypeLossless;
};

template <> struct State<MTL::TextureDescriptor> : Copyable<MTL::TextureDescriptor>, TextureSettings {
  MTL::ResourceOptions options = MTL::ResourceStorageModeManaged;
};

struct TextureTypeFacts {
  MTL::TextureType value;
  std::string_view name;
  unsigned dimensions;
  bool isArray;
  NS::UInteger longestSide;
};

// Throws an Error unless textures can have this type.
const TextureTypeFacts& factsOf(MTL::TextureType type);

// What each component is of a value, given the value's own and the two constants.
template <class Component>
std::array<Component, 4> swizzled(const std::array<Component, 4>& own, Component zero, Component one,
                                  MTL::TextureSwizzleChannels swizzle) {
  const std::array choices{zero, one, own[0], own[1], own[2], own[3]};
  const auto choose = [&](MTL::TextureSwizzle which) {
    if (which >= choices.size()) fail("{} is not a valid swizzle", unsigned(which));
    return choices[which];
  };
  return {choose(swizzle.red), choose(swizzle.green), choose(swizzle.blue), choose(swizzle.alpha)};
}

} // namespace metalloid::runtime
