#include "metal/textures/texture.hpp"

#include "foundation/probe.hpp"

#include <Metalloid/Metalloid.hpp>

namespace metalloid::runtime {
namespace {

// An Apple GPU's, for the offset and the rows of a texture over a buffer.
constexpr uint64_t linearAlignment = 16;

Ref<MTL::Texture> textureOverBuffer(State<MTL::Buffer>& buffer, const TextureSettings& wanted, uint64_t offset,
                                    uint64_t bytesPerRow) {
  TextureLayout layout(wanted);
  if (wanted.mipmapLevelCount > 1) fail("a texture over a buffer cannot have mipmaps");
  const MTL::Size size(wanted.width, wanted.height, wanted.depth * layout.record.slices);
  const Pitched rows = pitchedAs(0, size, layout.texelSize, bytesPerRow, 0);
  if (rows.strides[1] % layout.texelSize != 0 || (buffer.address + offset) % layout.texelSize != 0)
    fail("the offset {} and bytesPerRow {} must put each row at a multiple of a texel's {} bytes", offset, bytesPerRow,
         layout.texelSize);
  checkedRange(buffer, offset, rows.extent(size, layout.texelSize).size(), "buffer");
  layout.record.texels = offset;
  layout.record.sliceStride = wanted.depth * rows.strides[2] / layout.texelSize;
  if (layout.record.sliceStride > UINT32_MAX)
    fail("the rows would span {} texels, and the limit is {}", layout.record.sliceStride, UINT32_MAX);
  layout.record.rowStride = rows.strides[1] / layout.texelSize;
  // Its bytes now have two names.
  buffer.isAddressKnown = true;
  return textureOver(buffer, wanted, layout);
}

MTL::Texture* newHeapTexture(MTL::Heap* handle, const MTL::TextureDescriptor* descriptor,
                             std::optional<uint64_t> offset) {
  const auto place = [&](State<MTL::Heap>& heap) {
    const auto& wanted = required(descriptor, "descriptor");
    const TextureLayout layout(wanted);
    return owned(heap.place<MTL::Texture>(layout.extent().size(), wanted.options, offset, wanted, layout));
  };
  return with(handle, place, "newTexture");
}

const State<MTL::Buffer>* bufferUnder(State<MTL::Texture>& texture) {
  return dynamic_cast<const State<MTL::Buffer>*>(&texture.root());
}

} // namespace

State<MTL::Texture>::State(MTL::Device* maker, MTL::ResourceOptions modes, engine::Memory& whole, Range part,
                           const TextureSettings& settings, const TextureLayout& arrangement)
    : State<MTL::Resource>(maker, modes, whole, part), TextureSettings(settings), layout(arrangement) {
  layout.record.texels = 0;
}

ir::TextureRecord State<MTL::Texture>::record() const {
  ir::TextureRecord result = layout.record;
  result.texels = address;
  return result;
}

uint64_t State<MTL::Texture>::residentRecord() {
  const std::lock_guard lock(mutex_);
  if (!residentRecord_) {
    const ir::TextureRecord copy = record();
    residentRecord_ = makeBuffer(device, &copy, sizeof copy, MTL::ResourceStorageModePrivate);
    isAddressKnown = true;
    stateOf(device).earlyWork.forbid();
    checked.markAddressable();
  }
  // Not by gpuAddress, or the checker would want the program to make it resident.
  return stateOf(residentRecord_).address;
}

Ref<MTL::Texture> makeTexture(MTL::Device* device, const TextureSettings& settings, MTL::ResourceOptions options) {
  const TextureLayout layout(settings);
  const uint64_t length = layout.extent().size();
  requirePossible(device, length, options);
  auto texture = resourceOver<MTL::Texture>(device, stateOf(device).engine.allocate(length, nullptr), length, options,
                                            settings, layout);
  stateOf(texture).checked.startUninitialized();
  return texture;
}

Ref<MTL::Texture> textureOver(State<MTL::Resource>& base, const TextureSettings& settings,
                              const TextureLayout& layout) {
  const Range bytes = layout.extent();
  auto texture =
      make<MTL::Texture>(base.device, base.options, base.memory,
                         Range{base.range.begin + bytes.begin, base.range.begin + bytes.end}, settings, layout);
  stateOf(texture).base = retained(handleOf(base));
  stateOf(texture).checked.shareContentsOf(base.checked);
  return texture;
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

MTL::Texture* MTL::Device::newTexture(const TextureDescriptor* descriptor) {
  return with(this, [&](auto&) {
    const auto& wanted = required(descriptor, "descriptor");
    return owned(makeTexture(this, wanted, wanted.options));
  });
}

MTL::SizeAndAlign MTL::Device::heapTextureSizeAndAlign(const TextureDescriptor* descriptor) {
  return with(this, [&](auto&) {
    const auto& wanted = required(descriptor, "descriptor");
    return heapBufferSizeAndAlign(TextureLayout(wanted).extent().size(), wanted.options);
  });
}

NS::UInteger MTL::Device::minimumLinearTextureAlignmentForPixelFormat(PixelFormat format) {
  return with(this, [&](auto&) { return std::max<uint64_t>(factsOf(format).texel.size(), linearAlignment); });
}

NS::UInteger MTL::Device::minimumTextureBufferAlignmentForPixelFormat(PixelFormat format) {
  return minimumLinearTextureAlignmentForPixelFormat(format);
}

MTL::Texture* MTL::Heap::newTexture(const TextureDescriptor* descriptor) {
  return newHeapTexture(this, descriptor, std::nullopt);
}

MTL::Texture* MTL::Heap::newTexture(const TextureDescriptor* descriptor, NS::UInteger offset) {
  return newHeapTexture(this, descriptor, offset);
}

MTL::Texture* MTL::Buffer::newTexture(const TextureDescriptor* descriptor, NS::UInteger offset,
                                      NS::UInteger bytesPerRow) {
  return with(this, [&](auto& self) {
    auto texture = textureOverBuffer(self, required(descriptor, "descriptor"), offset, bytesPerRow);
    if (offset % linearAlignment != 0 || (texture->height() > 1 && bytesPerRow % linearAlignment != 0))
      explainOnce("newTexture", fmt::format("Metal needs the offset and bytesPerRow of a texture over a buffer to be "
                                            "multiples of {}",
                                            linearAlignment));
    if (const auto& made = stateOf(texture);
        !made.format.isColor() || (made.textureType != TextureType2D && made.textureType != TextureTypeTextureBuffer))
      explainOnce("newTexture", "Metal needs a texture over a buffer to be of colors, and 2D or a texture buffer");
    if (descriptor->storageMode() != storageMode())
      explainOnce("newTexture", "Metal needs the descriptor of a texture over a buffer to have its storage mode");
    return owned(std::move(texture));
  });
}

MTL::Texture* Metalloid::newTexture(MTL::Buffer* buffer, const MTL::TextureDescriptor* descriptor, NS::UInteger offset,
                                    NS::UInteger bytesPerRow, NS::Error** error) {
  return shielded([&] {
    return reporting(error, NS::POSIXErrorDomain, EINVAL, [&] {
      return owned(
          textureOverBuffer(required(buffer, "buffer"), required(descriptor, "descriptor"), offset, bytesPerRow));
    });
  });
}

METALLOID_GETTER(MTL::Texture, MTL::ResourceID, gpuResourceID, {self.residentRecord()})
METALLOID_GETTER(MTL::Texture, MTL::TextureType, textureType, self.textureType)
METALLOID_GETTER(MTL::Texture, MTL::PixelFormat, pixelFormat, self.pixelFormat)
METALLOID_GETTER(MTL::Texture, NS::UInteger, width, self.width)
METALLOID_GETTER(MTL::Texture, NS::UInteger, height, self.height)
METALLOID_GETTER(MTL::Texture, NS::UInteger, depth, self.depth)
METALLOID_GETTER(MTL::Texture, NS::UInteger, mipmapLevelCount, self.mipmapLevelCount)
METALLOID_GETTER(MTL::Texture, NS::UInteger, arrayLength, self.arrayLength)
METALLOID_GETTER(MTL::Texture, NS::UInteger, sampleCount, self.sampleCount)
METALLOID_GETTER(MTL::Texture, MTL::TextureUsage, usage, self.usage)
METALLOID_GETTER(MTL::Texture, MTL::TextureSwizzleChannels, swizzle, self.swizzle)
METALLOID_GETTER(MTL::Texture, bool, allowGPUOptimizedContents, self.allowGPUOptimizedContents)
METALLOID_GETTER(MTL::Texture, MTL::TextureCompressionType, compressionType, self.compressionType)

bool MTL::Texture::isFramebufferOnly() const { return false; }
bool MTL::Texture::framebufferOnly() const { return false; }
bool MTL::Texture::isShareable() const { return false; }
bool MTL::Texture::shareable() const { return false; }
bool MTL::Texture::isSparse() const { return false; }
NS::UInteger MTL::Texture::firstMipmapInTail() const { return 0; }
NS::UInteger MTL::Texture::tailSizeInBytes() const { return 0; }

METALLOID_GETTER(MTL::Texture, MTL::Resource*, rootResource, self.base ? handleOf(self.root()) : nullptr)
METALLOID_GETTER(MTL::Texture, MTL::Texture*, parentTexture,
                 stateIf<Texture>(self.base.get()) ? static_cast<Texture*>(self.base.get()) : nullptr)
METALLOID_GETTER(MTL::Texture, NS::UInteger, parentRelativeLevel, self.parentRelativeLevel)
METALLOID_GETTER(MTL::Texture, NS::UInteger, parentRelativeSlice, self.parentRelativeSlice)
METALLOID_GETTER(MTL::Texture, MTL::Buffer*, buffer,
                 bufferUnder(self) ? static_cast<Buffer*>(handleOf(self.root())) : nullptr)
METALLOID_GETTER(MTL::Texture, NS::UInteger, bufferOffset, bufferUnder(self) ? self.address - self.root().address : 0)
METALLOID_GETTER(MTL::Texture, NS::UInteger, bufferBytesPerRow,
                 bufferUnder(self) ? self.layout.record.rowStride* self.layout.texelSize : 0)
