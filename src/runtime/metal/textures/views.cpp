#include "foundation/probe.hpp"
#include "metal/textures/texture.hpp"

namespace metalloid::runtime {
namespace {

struct ViewSettings {
  MTL::PixelFormat pixelFormat = MTL::PixelFormatInvalid;
  MTL::TextureType textureType = MTL::TextureType2D;
  NS::Range levelRange{0, 1}, sliceRange{0, 1};
  MTL::TextureSwizzleChannels swizzle;
};

void requireWithin(NS::Range range, uint64_t count, const char* what) {
  if (range.length == 0) fail("the range of {} is empty", what);
  if (range.location > count || range.length > count - range.location)
    fail("{} {} from {} pass the texture's {}", range.length, what, range.location, count);
}

void checkFormat(const State<MTL::Texture>& parent, const PixelFormatFacts& format) {
  if (format.texel.size() != parent.layout.texelSize || format.holds != parent.format.holds)
    fail("a texture of {} cannot be viewed as {}", parent.format.name, format.name);
  const bool keepsChannels =
      format.texel.bits == parent.format.texel.bits && format.texel.sources == parent.format.texel.sources;
  if (!keepsChannels && !parent.allows(MTL::TextureUsagePixelFormatView))
    explainOnce("newTextureView", fmt::format("a texture of {} is viewed as {}, but lacks TextureUsagePixelFormatView",
                                              parent.format.name, format.name));
}

// The parent's, for some levels and slices of it.
TextureSettings settingsFor(const State<MTL::Texture>& parent, MTL::TextureType type, NS::Range levels,
                            NS::Range slices) {
  requireWithin(levels, parent.mipmapLevelCount, "levels");
  requireWithin(slices, parent.layout.record.slices, "slices");
  const MTL::Size size = parent.layout.sizeOf(levels.location);
  TextureSettings settings = parent;
  settings.textureType = type;
  settings.width = size.width;
  settings.height = size.height;
  settings.depth = size.depth;
  settings.mipmapLevelCount = levels.length;
  const uint64_t inAnElement = settings.slicesInAnElement();
  settings.arrayLength = slices.length / inAnElement;
  if (slices.length % inAnElement != 0 || (!factsOf(type).isArray && settings.arrayLength != 1))
    fail("a {} view cannot have {} slices", factsOf(type).name, slices.length);
  return settings;
}

MTL::Texture* newView(State<MTL::Texture>& parent, const ViewSettings& view) {
  const TextureTypeFacts &own = factsOf(parent.textureType), &type = factsOf(view.textureType);
  if (type.dimensions != own.dimensions ||
      (type.value == MTL::TextureTypeTextureBuffer) != (own.value == MTL::TextureTypeTextureBuffer))
    fail("a {} texture cannot have a {} view", own.name, type.name);
  checkFormat(parent, factsOf(view.pixelFormat));
  TextureSettings settings = settingsFor(parent, view.textureType, view.levelRange, view.sliceRange);
  settings.pixelFormat = view.pixelFormat;
  settings.swizzle = std::bit_cast<MTL::TextureSwizzleChannels>(
      swizzled(std::bit_cast<std::array<MTL::TextureSwizzle, 4>>(parent.swizzle), MTL::TextureSwizzleZero,
               MTL::TextureSwizzleOne, view.swizzle));
  auto texture =
      textureOver(parent, settings, parent.layout.part(settings, view.levelRange.location, view.sliceRange.location));
  stateOf(texture).parentRelativeLevel = view.levelRange.location;
  stateOf(texture).parentRelativeSlice = view.sliceRange.location;
  return owned(std::move(texture));
}

} // namespace

template <> struct State<MTL::TextureViewDescriptor> : Copyable<MTL::TextureViewDescriptor>, ViewSettings {};

Ref<MTL::Texture> levelOf(State<MTL::Texture>& texture, uint64_t level, MTL::TextureType type) {
  TextureSettings settings = settingsFor(texture, type, {level, 1}, {0, texture.layout.record.slices});
  settings.usage = MTL::TextureUsageUnknown;
  settings.swizzle = {};
  return textureOver(texture, settings, texture.layout.part(settings, level, 0));
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(MTL::TextureViewDescriptor)
METALLOID_PROPERTY(MTL::TextureViewDescriptor, MTL::PixelFormat, pixelFormat, setPixelFormat)
METALLOID_PROPERTY(MTL::TextureViewDescriptor, MTL::TextureType, textureType, setTextureType)
METALLOID_PROPERTY(MTL::TextureViewDescriptor, MTL::TextureSwizzleChannels, swizzle, setSwizzle)

// A range has no value of zero for `with` to give.
NS::Range MTL::TextureViewDescriptor::levelRange() const {
  return with(this, [](const ViewSettings& self) { return self; }).levelRange;
}

NS::Range MTL::TextureViewDescriptor::sliceRange() const {
  return with(this, [](const ViewSettings& self) { return self; }).sliceRange;
}

void MTL::TextureViewDescriptor::setLevelRange(NS::Range levels) {
  with(this, [&](auto& self) { self.levelRange = levels; });
}

void MTL::TextureViewDescriptor::setSliceRange(NS::Range slices) {
  with(this, [&](auto& self) { self.sliceRange = slices; });
}

MTL::Texture* MTL::Texture::newTextureView(PixelFormat format) {
  return with(this, [&](auto& self) {
    return newView(self, {format, self.textureType, {0, self.mipmapLevelCount}, {0, self.layout.record.slices}});
  });
}

MTL::Texture* MTL::Texture::newTextureView(PixelFormat format, TextureType type, NS::Range levels, NS::Range slices) {
  return newTextureView(format, type, levels, slices, {});
}

MTL::Texture* MTL::Texture::newTextureView(PixelFormat format, TextureType type, NS::Range levels, NS::Range slices,
                                           TextureSwizzleChannels swizzle) {
  return with(this, [&](auto& self) { return newView(self, {format, type, levels, slices, swizzle}); });
}

MTL::Texture* MTL::Texture::newTextureView(const TextureViewDescriptor* descriptor) {
  return with(this, [&](auto& self) {
    ViewSettings view = required(descriptor, "descriptor");
    if (view.pixelFormat == PixelFormatInvalid) view.pixelFormat = self.pixelFormat;
    return newView(self, view);
  });
}
