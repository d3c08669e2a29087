// Encoders. Misuse of one ends its command buffer in an error that names the call and the cause.
#pragma once

#include "MTLCommandBuffer.hpp"

namespace MTL {

using ResourceUsage = NS::UInteger;
enum : ResourceUsage { ResourceUsageRead = 1, ResourceUsageWrite = 2, ResourceUsageSample = 4 };

using BarrierScope = NS::UInteger;
enum : BarrierScope { BarrierScopeBuffers = 1, BarrierScopeTextures = 2, BarrierScopeRenderTargets = 4 };

// Which part of a texture that has both depth and stencil is copied to or from a buffer.
using BlitOption = NS::UInteger;
enum : BlitOption {
  BlitOptionNone = 0,
  BlitOptionDepthFromDepthStencil = 1,
  BlitOptionStencilFromDepthStencil = 2,
  BlitOptionRowLinearPVRTC = 4,
};

inline constexpr NS::UInteger AttributeStrideStatic = UINTPTR_MAX;

struct DispatchThreadgroupsIndirectArguments {
  std::uint32_t threadgroupsPerGrid[3];
};

class METALLOID_API CommandEncoder : public NS::Referencing<CommandEncoder> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  void endEncoding();

  void insertDebugSignpost(const NS::String* name);
  void pushDebugGroup(const NS::String* name);
  void popDebugGroup();
};

class METALLOID_API ComputeCommandEncoder : public NS::Referencing<ComputeCommandEncoder, CommandEncoder> { // @protocol
public:
  DispatchType dispatchType() const;

  void setComputePipelineState(const ComputePipelineState* state);
  // @selector(setBuffer:offset:atIndex:) @nullable(buffer)
  void setBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index);
  // @selector(setBuffers:offsets:withRange:) @nullable(buffers)
  void setBuffers(const Buffer* const buffers[], const NS::UInteger offsets[], NS::Range indices);
  // @selector(setBufferOffset:atIndex:)
  void setBufferOffset(NS::UInteger offset, NS::UInteger index);
  // @selector(setBytes:length:atIndex:)
  void setBytes(const void* bytes, NS::UInteger length, NS::UInteger index);
  // @selector(setThreadgroupMemoryLength:atIndex:)
  void setThreadgroupMemoryLength(NS::UInteger length, NS::UInteger index);
  // @selector(setVisibleFunctionTable:atBufferIndex:) @nullable(table)
  void setVisibleFunctionTable(const VisibleFunctionTable* table, NS::UInteger index);
  // @selector(setVisibleFunctionTables:withBufferRange:) @nullable(tables)
  void setVisibleFunctionTables(const VisibleFunctionTable* const tables[], NS::Range indices);

  // @selector(setTexture:atIndex:) @nullable(texture)
  void setTexture(const Texture* texture, NS::UInteger index);
  // @selector(setTextures:withRange:) @nullable(textures)
  void setTextures(const Texture* const textures[], NS::Range indices);
  // @selector(setSamplerState:atIndex:) @nullable(sampler)
  void setSamplerState(const SamplerState* sampler, NS::UInteger index);
  // @selector(setSamplerStates:withRange:) @nullable(samplers)
  void setSamplerStates(const SamplerState* const samplers[], NS::Range indices);
  // The clamps take the place of the sampler's own.
  // @selector(setSamplerState:lodMinClamp:lodMaxClamp:atIndex:) @nullable(sampler)
  void setSamplerState(const SamplerState* sampler, float lodMinClamp, float lodMaxClamp, NS::UInteger index);
  // @selector(setSamplerStates:lodMinClamps:lodMaxClamps:withRange:) @nullable(samplers)
  void setSamplerStates(const SamplerState* const samplers[], const float lodMinClamps[], const float lodMaxClamps[],
                        NS::Range indices);

  // A stride serves only [[stage_in]] arguments, which no kernel has.
  // @selector(setBuffer:offset:attributeStride:atIndex:) @nullable(buffer)
  void setBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger stride, NS::UInteger index);
  // @selector(setBuffers:offsets:attributeStrides:withRange:) @nullable(buffers)
  void setBuffers(const Buffer* const buffers[], const NS::UInteger offsets[], const NS::UInteger strides[],
                  NS::Range indices);
  // @selector(setBufferOffset:attributeStride:atIndex:)
  void setBufferOffset(NS::UInteger offset, NS::UInteger stride, NS::UInteger index);
  // @selector(setBytes:length:attributeStride:atIndex:)
  void setBytes(const void* bytes, NS::UInteger length, NS::UInteger stride, NS::UInteger index);

  // These declare what a kernel reaches through addresses that it loads.
  // @selector(useResource:usage:)
  void useResource(const Resource* resource, ResourceUsage usage);
  // @selector(useResources:count:usage:)
  void useResources(const Resource* const resources[], NS::UInteger count, ResourceUsage usage);
  void useHeap(const Heap* heap);
  // @selector(useHeaps:count:)
  void useHeaps(const Heap* const heaps[], NS::UInteger count);

  // @selector(dispatchThreads:threadsPerThreadgroup:)
  void dispatchThreads(Size threadsPerGrid, Size threadsPerThreadgroup);
  // @selector(dispatchThreadgroups:threadsPerThreadgroup:)
  void dispatchThreadgroups(Size threadgroupsPerGrid, Size threadsPerThreadgroup);
  // @selector(dispatchThreadgroupsWithIndirectBuffer:indirectBufferOffset:threadsPerThreadgroup:)
  void dispatchThreadgroups(const Buffer* indirectBuffer, NS::UInteger offset, Size threadsPerThreadgroup);

  // The commands, and the range in a buffer, are read when their turn comes, after the commit.
  // @selector(executeCommandsInBuffer:withRange:)
  void executeCommandsInBuffer(const IndirectCommandBuffer* commands, NS::Range range);
  // @selector(executeCommandsInBuffer:indirectBuffer:indirectBufferOffset:)
  void executeCommandsInBuffer(const IndirectCommandBuffer* commands, const Buffer* rangeBuffer, NS::UInteger offset);

  // @selector(sampleCountersInBuffer:atSampleIndex:withBarrier:)
  void sampleCountersInBuffer(const CounterSampleBuffer* buffer, NS::UInteger index, bool barrier);

  // @selector(memoryBarrierWithScope:)
  void memoryBarrier(BarrierScope scope);
  // @selector(memoryBarrierWithResources:count:)
  void memoryBarrier(const Resource* const resources[], NS::UInteger count);
  void updateFence(const Fence* fence);
  void waitForFence(const Fence* fence);
};

class METALLOID_API BlitCommandEncoder : public NS::Referencing<BlitCommandEncoder, CommandEncoder> { // @protocol
public:
  // @selector(copyFromBuffer:sourceOffset:toBuffer:destinationOffset:size:)
  void copyFromBuffer(const Buffer* source, NS::UInteger sourceOffset, const Buffer* destination,
                      NS::UInteger destinationOffset, NS::UInteger size);
  // @selector(copyFromTensor:sourceOrigin:sourceDimensions:toTensor:destinationOrigin:destinationDimensions:)
  void copyFromTensor(const Tensor* source, const TensorExtents* sourceOrigin, const TensorExtents* sourceDimensions,
                      const Tensor* destination, const TensorExtents* destinationOrigin,
                      const TensorExtents* destinationDimensions);
  // @selector(fillBuffer:range:value:)
  void fillBuffer(const Buffer* buffer, NS::Range range, std::uint8_t value);
  void synchronizeResource(const Resource* resource);

  // clang-format off
  // @selector(copyFromBuffer:sourceOffset:sourceBytesPerRow:sourceBytesPerImage:sourceSize:toTexture:destinationSlice:destinationLevel:destinationOrigin:)
  void copyFromBuffer(const Buffer* source, NS::UInteger sourceOffset, NS::UInteger bytesPerRow,
                      NS::UInteger bytesPerImage, Size size, const Texture* destination, NS::UInteger slice,
                      NS::UInteger level, Origin origin);
  // @selector(copyFromBuffer:sourceOffset:sourceBytesPerRow:sourceBytesPerImage:sourceSize:toTexture:destinationSlice:destinationLevel:destinationOrigin:options:)
  void copyFromBuffer(const Buffer* source, NS::UInteger sourceOffset, NS::UInteger bytesPerRow,
                      NS::UInteger bytesPerImage, Size size, const Texture* destination, NS::UInteger slice,
                      NS::UInteger level, Origin origin, BlitOption options);
  // @selector(copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toBuffer:destinationOffset:destinationBytesPerRow:destinationBytesPerImage:)
  void copyFromTexture(const Texture* source, NS::UInteger slice, NS::UInteger level, Origin origin, Size size,
                       const Buffer* destination, NS::UInteger destinationOffset, NS::UInteger bytesPerRow,
                       NS::UInteger bytesPerImage);
  // @selector(copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toBuffer:destinationOffset:destinationBytesPerRow:destinationBytesPerImage:options:)
  void copyFromTexture(const Texture* source, NS::UInteger slice, NS::UInteger level, Origin origin, Size size,
                       const Buffer* destination, NS::UInteger destinationOffset, NS::UInteger bytesPerRow,
                       NS::UInteger bytesPerImage, BlitOption options);
  // @selector(copyFromTexture:sourceSlice:sourceLevel:sourceOrigin:sourceSize:toTexture:destinationSlice:destinationLevel:destinationOrigin:)
  void copyFromTexture(const Texture* source, NS::UInteger sourceSlice, NS::UInteger sourceLevel, Origin sourceOrigin,
                       Size size, const Texture* destination, NS::UInteger destinationSlice,
                       NS::UInteger destinationLevel, Origin destinationOrigin);
  // @selector(copyFromTexture:sourceSlice:sourceLevel:toTexture:destinationSlice:destinationLevel:sliceCount:levelCount:)
  void copyFromTexture(const Texture* source, NS::UInteger sourceSlice, NS::UInteger sourceLevel,
                       const Texture* destination, NS::UInteger destinationSlice, NS::UInteger destinationLevel,
                       NS::UInteger sliceCount, NS::UInteger levelCount);
  // clang-format on
  // All the levels of equal size, in as many slices as both have. @selector(copyFromTexture:toTexture:)
  void copyFromTexture(const Texture* source, const Texture* destination);
  // @selector(generateMipmapsForTexture:)
  void generateMipmaps(const Texture* texture);

  // These have nothing to do. @selector(synchronizeTexture:slice:level:)
  void synchronizeTexture(const Texture* texture, NS::UInteger slice, NS::UInteger level);
  // @selector(optimizeContentsForCPUAccess:)
  void optimizeContentsForCPUAccess(const Texture* texture);
  // @selector(optimizeContentsForCPUAccess:slice:level:)
  void optimizeContentsForCPUAccess(const Texture* texture, NS::UInteger slice, NS::UInteger level);
  // @selector(optimizeContentsForGPUAccess:)
  void optimizeContentsForGPUAccess(const Texture* texture);
  // @selector(optimizeContentsForGPUAccess:slice:level:)
  void optimizeContentsForGPUAccess(const Texture* texture, NS::UInteger slice, NS::UInteger level);

  // @selector(resetCommandsInBuffer:withRange:)
  void resetCommandsInBuffer(const IndirectCommandBuffer* commands, NS::Range range);
  // @selector(copyIndirectCommandBuffer:sourceRange:destination:destinationIndex:)
  void copyIndirectCommandBuffer(const IndirectCommandBuffer* source, NS::Range sourceRange,
                                 const IndirectCommandBuffer* destination, NS::UInteger destinationIndex);
  // @selector(optimizeIndirectCommandBuffer:withRange:)
  void optimizeIndirectCommandBuffer(const IndirectCommandBuffer* commands, NS::Range range);

  // @selector(sampleCountersInBuffer:atSampleIndex:withBarrier:)
  void sampleCountersInBuffer(const CounterSampleBuffer* buffer, NS::UInteger index, bool barrier);
  // @selector(resolveCounters:inRange:destinationBuffer:destinationOffset:)
  void resolveCounters(const CounterSampleBuffer* samples, NS::Range range, const Buffer* destination,
                       NS::UInteger destinationOffset);

  void updateFence(const Fence* fence);
  void waitForFence(const Fence* fence);
};

} // namespace MTL
