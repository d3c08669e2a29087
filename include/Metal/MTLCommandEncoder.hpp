// Encoders. Misuse of one ends its command buffer in an error that names the call and the cause.
#pragma once

#include "MTLCommandBuffer.hpp"

namespace MTL {

using ResourceUsage = NS::UInteger;
enum : ResourceUsage { ResourceUsageRead = 1, ResourceUsageWrite = 2, ResourceUsageSample = 4 };

using BarrierScope = NS::UInteger;
enum : BarrierScope { BarrierScopeBuffers = 1, BarrierScopeTextures = 2, BarrierScopeRenderTargets = 4 };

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
  // @selector(fillBuffer:range:value:)
  void fillBuffer(const Buffer* buffer, NS::Range range, std::uint8_t value);
  void synchronizeResource(const Resource* resource);

  void updateFence(const Fence* fence);
  void waitForFence(const Fence* fence);
};

} // namespace MTL
