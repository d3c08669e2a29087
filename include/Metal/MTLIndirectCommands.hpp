// Lists of dispatches that the host writes once, and that an encoder runs any number of times.
#pragma once

#include "MTLResource.hpp"

namespace MTL {

// Only the two kinds of dispatch can be encoded.
using IndirectCommandType = NS::UInteger;
enum : IndirectCommandType {
  IndirectCommandTypeDraw = 1,
  IndirectCommandTypeDrawIndexed = 2,
  IndirectCommandTypeDrawPatches = 4,
  IndirectCommandTypeDrawIndexedPatches = 8,
  IndirectCommandTypeConcurrentDispatch = 32,
  IndirectCommandTypeConcurrentDispatchThreads = 64,
};

struct IndirectCommandBufferExecutionRange {
  static constexpr IndirectCommandBufferExecutionRange Make(std::uint32_t first, std::uint32_t count) {
    return {first, count};
  }

  std::uint32_t location;
  std::uint32_t length;
};

class METALLOID_API IndirectCommandBufferDescriptor : public NS::Copying<IndirectCommandBufferDescriptor> {
public:
  static IndirectCommandBufferDescriptor* alloc();
  IndirectCommandBufferDescriptor* init();

  IndirectCommandType commandTypes() const;
  void setCommandTypes(IndirectCommandType types);

  // Whether the commands start from what the encoder that runs them has been given.
  bool inheritPipelineState() const;
  void setInheritPipelineState(bool inherits);
  bool inheritBuffers() const;
  void setInheritBuffers(bool inherits);

  NS::UInteger maxKernelBufferBindCount() const;
  void setMaxKernelBufferBindCount(NS::UInteger count);
  NS::UInteger maxKernelThreadgroupMemoryBindCount() const;
  void setMaxKernelThreadgroupMemoryBindCount(NS::UInteger count);

  // These concern drawing and ray tracing, and change nothing.
  NS::UInteger maxVertexBufferBindCount() const;
  void setMaxVertexBufferBindCount(NS::UInteger count);
  NS::UInteger maxFragmentBufferBindCount() const;
  void setMaxFragmentBufferBindCount(NS::UInteger count);
  bool supportRayTracing() const;
  void setSupportRayTracing(bool supports);
  bool supportDynamicAttributeStride() const;
  void setSupportDynamicAttributeStride(bool supports);
};

// It retains its pipeline and its buffers. Misuse is reported on standard error, and changes nothing.
class METALLOID_API IndirectComputeCommand : public NS::Referencing<IndirectComputeCommand> { // @protocol
public:
  void setComputePipelineState(const ComputePipelineState* state);
  // @selector(setKernelBuffer:offset:atIndex:)
  void setKernelBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index);
  // @selector(setKernelBuffer:offset:attributeStride:atIndex:)
  void setKernelBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger stride, NS::UInteger index);
  // @selector(setThreadgroupMemoryLength:atIndex:)
  void setThreadgroupMemoryLength(NS::UInteger length, NS::UInteger index);

  // @selector(concurrentDispatchThreadgroups:threadsPerThreadgroup:)
  void concurrentDispatchThreadgroups(Size threadgroupsPerGrid, Size threadsPerThreadgroup);
  // @selector(concurrentDispatchThreads:threadsPerThreadgroup:)
  void concurrentDispatchThreads(Size threadsPerGrid, Size threadsPerThreadgroup);

  // A barrier makes this command wait for those before it.
  void setBarrier();
  void clearBarrier();
  void reset();
};

class METALLOID_API IndirectCommandBuffer : public NS::Referencing<IndirectCommandBuffer, Resource> { // @protocol
public:
  NS::UInteger size() const; // in commands
  ResourceID gpuResourceID() const;

  // @selector(indirectComputeCommandAtIndex:)
  IndirectComputeCommand* indirectComputeCommand(NS::UInteger index);
  // @selector(resetWithRange:)
  void reset(NS::Range range);
};

} // namespace MTL
