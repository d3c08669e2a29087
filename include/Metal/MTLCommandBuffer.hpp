// Command queues and command buffers.
#pragma once

#include "MTLDiagnostics.hpp"
#include "MTLPassDescriptors.hpp"

namespace MTL {

METALLOID_API extern NS::String* const CommandBufferErrorDomain;

enum CommandBufferStatus : NS::UInteger {
  CommandBufferStatusNotEnqueued = 0,
  CommandBufferStatusEnqueued = 1,
  CommandBufferStatusCommitted = 2,
  CommandBufferStatusScheduled = 3,
  CommandBufferStatusCompleted = 4,
  CommandBufferStatusError = 5,
};

enum CommandBufferError : NS::UInteger {
  CommandBufferErrorNone = 0,
  CommandBufferErrorInternal = 1,
  CommandBufferErrorTimeout = 2,
  CommandBufferErrorPageFault = 3,
  CommandBufferErrorAccessRevoked = 4,
  CommandBufferErrorBlacklisted = 4,
  CommandBufferErrorNotPermitted = 7,
  CommandBufferErrorOutOfMemory = 8,
  CommandBufferErrorInvalidResource = 9,
  CommandBufferErrorMemoryless = 10,
  CommandBufferErrorDeviceRemoved = 11,
  CommandBufferErrorStackOverflow = 12,
};

using CommandBufferErrorOption = NS::UInteger;
enum : CommandBufferErrorOption {
  CommandBufferErrorOptionNone = 0,
  CommandBufferErrorOptionEncoderExecutionStatus = 1,
};

class METALLOID_API CommandBufferDescriptor : public NS::Copying<CommandBufferDescriptor> {
public:
  static CommandBufferDescriptor* alloc();
  CommandBufferDescriptor* init();

  bool retainedReferences() const;
  void setRetainedReferences(bool retained);
  CommandBufferErrorOption errorOptions() const;
  void setErrorOptions(CommandBufferErrorOption options);
  LogState* logState() const; // in place of the queue's
  void setLogState(const LogState* state);
};

// @name(MTLCommandBufferHandler)
using HandlerFunction = std::function<void(CommandBuffer* commandBuffer)>;

// One thread at a time encodes into a command buffer. Any thread may wait for it, or read its status.
class METALLOID_API CommandBuffer : public NS::Referencing<CommandBuffer> { // @protocol
public:
  Device* device() const;
  CommandQueue* commandQueue() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);
  bool retainedReferences() const;
  CommandBufferErrorOption errorOptions() const;

  ComputeCommandEncoder* computeCommandEncoder(); // @nullable
  // @selector(computeCommandEncoderWithDispatchType:) @nullable
  ComputeCommandEncoder* computeCommandEncoder(DispatchType type);
  // @selector(computeCommandEncoderWithDescriptor:) @nullable
  ComputeCommandEncoder* computeCommandEncoder(const ComputePassDescriptor* descriptor);
  BlitCommandEncoder* blitCommandEncoder(); // @nullable
  // @selector(blitCommandEncoderWithDescriptor:) @nullable
  BlitCommandEncoder* blitCommandEncoder(const BlitPassDescriptor* descriptor);
  // @selector(encodeWaitForEvent:value:)
  void encodeWait(const Event* event, std::uint64_t value);
  // @selector(encodeSignalEvent:value:)
  void encodeSignalEvent(const Event* event, std::uint64_t value);
  void useResidencySet(const ResidencySet* set);
  // @selector(useResidencySets:count:)
  void useResidencySets(const ResidencySet* const sets[], NS::UInteger count);
  void pushDebugGroup(const NS::String* name);
  void popDebugGroup();

  void addScheduledHandler(const HandlerFunction& handler);
  void addCompletedHandler(const HandlerFunction& handler);
  void enqueue();
  void commit();

  // Each returns once the handlers of its stage have run.
  void waitUntilScheduled();
  void waitUntilCompleted();

  CommandBufferStatus status() const;
  NS::Error* error() const;   // @nullable
  LogContainer* logs() const; // the checker's errors, once it is complete

  // Seconds on the clock of CACurrentMediaTime, and 0 until the command buffer completes. The "kernel" times are
  // those that the host spent in scheduling it.
  CFTimeInterval GPUStartTime() const;
  CFTimeInterval GPUEndTime() const;
  CFTimeInterval kernelStartTime() const;
  CFTimeInterval kernelEndTime() const;
};

class METALLOID_API CommandQueueDescriptor : public NS::Copying<CommandQueueDescriptor> {
public:
  static CommandQueueDescriptor* alloc();
  CommandQueueDescriptor* init();

  NS::UInteger maxCommandBufferCount() const;
  void setMaxCommandBufferCount(NS::UInteger count);
  LogState* logState() const;
  void setLogState(const LogState* state);
};

class METALLOID_API CommandQueue : public NS::Referencing<CommandQueue> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  CommandBuffer* commandBuffer(); // @nullable
  // @selector(commandBufferWithDescriptor:) @nullable
  CommandBuffer* commandBuffer(const CommandBufferDescriptor* descriptor);
  CommandBuffer* commandBufferWithUnretainedReferences(); // @nullable
  void insertDebugCaptureBoundary();

  void addResidencySet(const ResidencySet* set);
  // @selector(addResidencySets:count:)
  void addResidencySets(const ResidencySet* const sets[], NS::UInteger count);
  void removeResidencySet(const ResidencySet* set);
  // @selector(removeResidencySets:count:)
  void removeResidencySets(const ResidencySet* const sets[], NS::UInteger count);
};

} // namespace MTL
