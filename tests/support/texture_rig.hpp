// A fixture that also makes textures, fills them and reads them.
#pragma once

#include "rig.hpp"

namespace metalloid::test {

inline MTL::Size sizeOf(const MTL::Texture* texture, size_t level = 0) {
  const auto side = [&](size_t whole) { return std::max<size_t>(whole >> level, 1); };
  return {side(texture->width()), side(texture->height()), side(texture->depth())};
}

inline MTL::Region regionOf(MTL::Size box) { return {0, 0, 0, box.width, box.height, box.depth}; }

// These move one whole level of one slice. A texel is `perTexel` values.
template <class T> void write(MTL::Texture* texture, const std::vector<T>& values, size_t level = 0, size_t slice = 0) {
  const MTL::Size box = sizeOf(texture, level);
  const size_t image = values.size() * sizeof(T) / box.depth;
  texture->replaceRegion(regionOf(box), level, slice, values.data(), image / box.height, image);
}

template <class T> std::vector<T> read(MTL::Texture* texture, size_t perTexel = 1, size_t level = 0, size_t slice = 0) {
  const MTL::Size box = sizeOf(texture, level);
  std::vector<T> values(box.width * box.height * box.depth * perTexel);
  const size_t row = box.width * perTexel * sizeof(T);
  texture->getBytes(values.data(), row, row * box.height, regionOf(box), level, slice);
  return values;
}

// What a call says on standard error.
inline std::string saidBy(const std::function<void()>& call) {
  testing::internal::CaptureStderr();
  call();
  return testing::internal::GetCapturedStderr();
}

struct TextureRig : Rig {
  // For any use, in shared storage.
  static MTL::TextureDescriptor* describe(MTL::PixelFormat format, MTL::Size box,
                                          MTL::TextureType type = MTL::TextureType2D, size_t levels = 1,
                                          size_t arrayLength = 1) {
    auto* descriptor = MTL::TextureDescriptor::texture2DDescriptor(format, box.width, box.height, false);
    descriptor->setDepth(box.depth);
    descriptor->setTextureType(type);
    descriptor->setMipmapLevelCount(levels);
    descriptor->setArrayLength(arrayLength);
    descriptor->setUsage(MTL::TextureUsageUnknown);
    descriptor->setStorageMode(MTL::StorageModeShared);
    return descriptor;
  }

  MTL::Texture* texture(const MTL::TextureDescriptor* descriptor) {
    MTL::Texture* made = device->newTexture(descriptor);
    if (!made) throw std::runtime_error("the texture cannot be made");
    return made->autorelease();
  }

  template <class T> MTL::Texture* texture(MTL::PixelFormat format, MTL::Size box, const std::vector<T>& values) {
    MTL::Texture* made = texture(describe(format, box, box.depth > 1 ? MTL::TextureType3D : MTL::TextureType2D));
    write(made, values);
    return made;
  }
};

} // namespace metalloid::test
