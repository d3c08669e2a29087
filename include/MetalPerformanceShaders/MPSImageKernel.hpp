// What the image filters have in common. They take the first level of 2D textures whose format is not of integers.
#pragma once

#include "MPSKernel.hpp"

namespace MPS {

struct Offset {
  NS::Integer x;
  NS::Integer y;
  NS::Integer z;
};

// What a filter reads outside its source. The last is taken as the first.
enum ImageEdgeMode : NS::UInteger {
  ImageEdgeModeZero = 0,
  ImageEdgeModeClamp = 1,
  ImageEdgeModeMirror = 2,
  ImageEdgeModeMirrorWithEdge = 3,
  ImageEdgeModeConstant = 4,
};

// A region that holds any image.
METALLOID_API extern const MTL::Region RectNoClip;

// Makes the destination for a filter that does not work in place. Its caller takes over the reference.
using CopyAllocator =
    std::function<MTL::Texture*(Kernel* filter, MTL::CommandBuffer* commandBuffer, MTL::Texture* source)>;

class METALLOID_API UnaryImageKernel : public NS::Copying<UnaryImageKernel, Kernel> {
public:
  // For a subclass in Objective-C.
  static UnaryImageKernel* alloc();

  // The part of the destination that is written, and where its origin lies in the source.
  MTL::Region clipRect() const;
  void setClipRect(MTL::Region region);
  Offset offset() const;
  void setOffset(Offset offset);
  ImageEdgeMode edgeMode() const;
  void setEdgeMode(ImageEdgeMode mode);

  // @selector(encodeToCommandBuffer:sourceTexture:destinationTexture:)
  void encodeToCommandBuffer(MTL::CommandBuffer* commandBuffer, const MTL::Texture* sourceTexture,
                             const MTL::Texture* destinationTexture);
  // If the allocator is called, the texture is released, and the new one takes its place.
  // @selector(encodeToCommandBuffer:inPlaceTexture:fallbackCopyAllocator:) @nullable(allocator)
  bool encodeToCommandBuffer(MTL::CommandBuffer* commandBuffer, MTL::Texture** texture, const CopyAllocator& allocator);
};

} // namespace MPS
