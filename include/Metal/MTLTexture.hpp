// Images of one to three dimensions, which kernels read, write and sample.
#pragma once

#include "MTLPixelFormat.hpp"
#include "MTLResource.hpp"

namespace MTL {

// No multisample texture can be made.
enum TextureType : NS::UInteger {
  TextureType1D = 0,
  TextureType1DArray = 1,
  TextureType2D = 2,
  TextureType2DArray = 3,
  TextureType2DMultisample = 4,
  TextureTypeCube = 5,
  TextureTypeCubeArray = 6,
  TextureType3D = 7,
  TextureType2DMultisampleArray = 8,
  TextureTypeTextureBuffer = 9,
};

using TextureUsage = NS::UInteger;
enum : TextureUsage {
  TextureUsageUnknown = 0,
  TextureUsageShaderRead = 1,
  TextureUsageShaderWrite = 2,
  TextureUsageRenderTarget = 4,
  TextureUsagePixelFormatView = 16,
  TextureUsageShaderAtomic = 32,
};

enum TextureCompressionType : NS::Integer { TextureCompressionTypeLossless = 0, TextureCompressionTypeLossy = 1 };

enum TextureSwizzle : std::uint8_t {
  TextureSwizzleZero = 0,
  TextureSwizzleOne = 1,
  TextureSwizzleRed = 2,
  TextureSwizzleGreen = 3,
  TextureSwizzleBlue = 4,
  TextureSwizzleAlpha = 5,
};

// What a kernel gets as each component of a colour.
struct TextureSwizzleChannels {
  constexpr TextureSwizzleChannels()
      : TextureSwizzleChannels(TextureSwizzleRed, TextureSwizzleGreen, TextureSwizzleBlue, TextureSwizzleAlpha) {}
  constexpr TextureSwizzleChannels(TextureSwizzle r, TextureSwizzle g, TextureSwizzle b, TextureSwizzle a)
      : red(r), green(g), blue(b), alpha(a) {}
  static constexpr TextureSwizzleChannels Make(TextureSwizzle r, TextureSwizzle g, TextureSwizzle b, TextureSwizzle a) {
    return {r, g, b, a};
  }
  // @cpp_only
  static constexpr TextureSwizzleChannels Default() { return {}; }

  TextureSwizzle red;
  TextureSwizzle green;
  TextureSwizzle blue;
  TextureSwizzle alpha;
};

inline constexpr TextureSwizzleChannels TextureSwizzleChannelsDefault =
    MTL::TextureSwizzleChannels::Make(TextureSwizzleRed, TextureSwizzleGreen, TextureSwizzleBlue, TextureSwizzleAlpha);

// At first it describes one RGBA8Unorm texel in 2D, in managed storage, for kernels to read.
class METALLOID_API TextureDescriptor : public NS::Copying<TextureDescriptor> {
public:
  // @selector(texture2DDescriptorWithPixelFormat:width:height:mipmapped:)
  static TextureDescriptor* texture2DDescriptor(PixelFormat format, NS::UInteger width, NS::UInteger height,
                                                bool mipmapped);
  // @selector(textureCubeDescriptorWithPixelFormat:size:mipmapped:)
  static TextureDescriptor* textureCubeDescriptor(PixelFormat format, NS::UInteger size, bool mipmapped);
  // @selector(textureBufferDescriptorWithPixelFormat:width:resourceOptions:usage:)
  static TextureDescriptor* textureBufferDescriptor(PixelFormat format, NS::UInteger width, ResourceOptions options,
                                                    TextureUsage usage);
  static TextureDescriptor* alloc();
  TextureDescriptor* init();

  TextureType textureType() const;
  void setTextureType(TextureType type);
  PixelFormat pixelFormat() const;
  void setPixelFormat(PixelFormat format);
  NS::UInteger width() const;
  void setWidth(NS::UInteger width);
  NS::UInteger height() const;
  void setHeight(NS::UInteger height);
  NS::UInteger depth() const;
  void setDepth(NS::UInteger depth);
  NS::UInteger mipmapLevelCount() const;
  void setMipmapLevelCount(NS::UInteger count);
  NS::UInteger arrayLength() const;
  void setArrayLength(NS::UInteger length);
  NS::UInteger sampleCount() const;
  void setSampleCount(NS::UInteger count);
  TextureUsage usage() const;
  void setUsage(TextureUsage usage);
  TextureSwizzleChannels swizzle() const;
  void setSwizzle(TextureSwizzleChannels swizzle);

  // These are only remembered, since texels are always stored row by row, as they are.
  bool allowGPUOptimizedContents() const;
  void setAllowGPUOptimizedContents(bool allows);
  TextureCompressionType compressionType() const;
  void setCompressionType(TextureCompressionType type);

  ResourceOptions resourceOptions() const;
  void setResourceOptions(ResourceOptions options);
  CPUCacheMode cpuCacheMode() const;
  void setCpuCacheMode(CPUCacheMode mode);
  StorageMode storageMode() const;
  void setStorageMode(StorageMode mode);
  HazardTrackingMode hazardTrackingMode() const;
  void setHazardTrackingMode(HazardTrackingMode mode);
};

// At first it describes the first level of the first slice, in 2D and in the texture's own format.
class METALLOID_API TextureViewDescriptor : public NS::Copying<TextureViewDescriptor> {
public:
  static TextureViewDescriptor* alloc();
  TextureViewDescriptor* init();

  PixelFormat pixelFormat() const;
  void setPixelFormat(PixelFormat format);
  TextureType textureType() const;
  void setTextureType(TextureType type);
  NS::Range levelRange() const;
  void setLevelRange(NS::Range levels);
  NS::Range sliceRange() const;
  void setSliceRange(NS::Range slices);
  TextureSwizzleChannels swizzle() const;
  void setSwizzle(TextureSwizzleChannels swizzle);
};

// Each face of a cube is a slice.
class METALLOID_API Texture : public NS::Referencing<Texture, Resource> { // @protocol
public:
  ResourceID gpuResourceID() const; // what a texture in an argument buffer holds

  TextureType textureType() const;
  PixelFormat pixelFormat() const;
  NS::UInteger width() const;
  NS::UInteger height() const;
  NS::UInteger depth() const;
  NS::UInteger mipmapLevelCount() const;
  NS::UInteger arrayLength() const;
  NS::UInteger sampleCount() const;
  TextureUsage usage() const;
  TextureSwizzleChannels swizzle() const;
  bool allowGPUOptimizedContents() const;
  TextureCompressionType compressionType() const;

  // These are all false or 0.
  bool isFramebufferOnly() const;
  bool framebufferOnly() const;
  bool isShareable() const;
  bool shareable() const;
  bool isSparse() const;
  NS::UInteger firstMipmapInTail() const;
  NS::UInteger tailSizeInBytes() const;

  // Null and zeros unless it is a view.
  Texture* parentTexture() const; // @nullable
  NS::UInteger parentRelativeLevel() const;
  NS::UInteger parentRelativeSlice() const;
  // Null and zeros unless it is over a buffer.
  Buffer* buffer() const; // @nullable
  NS::UInteger bufferOffset() const;
  NS::UInteger bufferBytesPerRow() const;
  // The texture or the buffer that owns the memory of a view or of a texture over a buffer.
  Resource* rootResource() const; // @nullable

  // These act at once, whatever work is in flight. The pitches are those of `bytes`.
  // @selector(replaceRegion:mipmapLevel:withBytes:bytesPerRow:)
  void replaceRegion(Region region, NS::UInteger level, const void* bytes, NS::UInteger bytesPerRow);
  // @selector(replaceRegion:mipmapLevel:slice:withBytes:bytesPerRow:bytesPerImage:)
  void replaceRegion(Region region, NS::UInteger level, NS::UInteger slice, const void* bytes, NS::UInteger bytesPerRow,
                     NS::UInteger bytesPerImage);
  // @selector(getBytes:bytesPerRow:fromRegion:mipmapLevel:)
  void getBytes(void* bytes, NS::UInteger bytesPerRow, Region region, NS::UInteger level);
  // @selector(getBytes:bytesPerRow:bytesPerImage:fromRegion:mipmapLevel:slice:)
  void getBytes(void* bytes, NS::UInteger bytesPerRow, NS::UInteger bytesPerImage, Region region, NS::UInteger level,
                NS::UInteger slice);

  // A view shares the texture's memory. Its swizzle applies to the result of the texture's.
  // @selector(newTextureViewWithPixelFormat:)
  Texture* newTextureView(PixelFormat format);
  // @selector(newTextureViewWithPixelFormat:textureType:levels:slices:)
  Texture* newTextureView(PixelFormat format, TextureType type, NS::Range levels, NS::Range slices);
  // @selector(newTextureViewWithPixelFormat:textureType:levels:slices:swizzle:)
  Texture* newTextureView(PixelFormat format, TextureType type, NS::Range levels, NS::Range slices,
                          TextureSwizzleChannels swizzle);
  // @selector(newTextureViewWithDescriptor:)
  Texture* newTextureView(const TextureViewDescriptor* descriptor);
};

} // namespace MTL
