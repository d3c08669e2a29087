#pragma once

#include "MTLArgumentEncoder.hpp"
#include "MTLComputePipeline.hpp"
#include "MTLCounterSampling.hpp"
#include "MTLDeviceFeatures.hpp"
#include "MTLResource.hpp"
#include "MTLSampler.hpp"
#include "MTLTexture.hpp"

namespace MTL {

enum DeviceLocation : NS::UInteger {
  DeviceLocationBuiltIn = 0,
  DeviceLocationSlot = 1,
  DeviceLocationExternal = 2,
  DeviceLocationUnspecified = NS::UIntegerMax,
};

using NewLibraryCompletionHandlerFunction = std::function<void(Library*, NS::Error*)>;
using NewComputePipelineStateCompletionHandlerFunction = std::function<void(ComputePipelineState*, NS::Error*)>;
using NewComputePipelineStateWithReflectionCompletionHandlerFunction =
    std::function<void(ComputePipelineState*, ComputePipelineReflection*, NS::Error*)>;

// The device that METALLOID_DEVICE names, else the first GPU, else the CPU. If the named one is absent, this says why
// on standard error and returns null.
METALLOID_API Device* CreateSystemDefaultDevice();

// The GPUs, then the CPU. With METALLOID_DEVICE set, that device alone.
METALLOID_API NS::Array* CopyAllDevices(); // @of(Device)

using DeviceNotificationName = NS::String*;
METALLOID_API extern NS::String* const DeviceWasAddedNotification;
METALLOID_API extern NS::String* const DeviceRemovalRequestedNotification;
METALLOID_API extern NS::String* const DeviceWasRemovedNotification;

using DeviceNotificationHandlerFunction = std::function<void(Device* device, DeviceNotificationName name)>;

// Devices neither come nor go, so the handler is never called. The caller releases the observer. @of(Device)
METALLOID_API NS::Array* CopyAllDevicesWithObserver(NS::Object** observer,
                                                    const DeviceNotificationHandlerFunction& handler);
METALLOID_API void RemoveDeviceObserver(const NS::Object* observer);

class METALLOID_API Architecture : public NS::Copying<Architecture> {
public:
  NS::String* name() const;
};

class METALLOID_API Device : public NS::Referencing<Device> { // @protocol
public:
  NS::String* name() const;
  std::uint64_t registryID() const;
  Architecture* architecture() const;
  DeviceLocation location() const;
  NS::UInteger locationNumber() const;
  bool hasUnifiedMemory() const;
  bool isHeadless() const;
  bool headless() const;
  bool isLowPower() const;
  bool lowPower() const;
  bool isRemovable() const;
  bool removable() const;
  std::uint64_t maxTransferRate() const; // 0, for unknown
  std::uint64_t peerGroupID() const;     // 0, for no group
  std::uint32_t peerIndex() const;
  std::uint32_t peerCount() const;

  bool supportsFamily(GPUFamily family);
  bool supportsFeatureSet(FeatureSet set);
  bool supportsCounterSampling(CounterSamplingPoint point);
  bool supportsDynamicLibraries() const;
  bool supportsFunctionPointers() const;
  ArgumentBuffersTier argumentBuffersSupport() const;

  bool supports32BitFloatFiltering() const;
  bool supportsTextureSampleCount(NS::UInteger count); // only 1
  bool isDepth24Stencil8PixelFormatSupported() const;
  bool depth24Stencil8PixelFormatSupported() const;
  ReadWriteTextureTier readWriteTextureSupport() const;
  NS::UInteger maxArgumentBufferSamplerCount() const;
  // @selector(minimumLinearTextureAlignmentForPixelFormat:)
  NS::UInteger minimumLinearTextureAlignmentForPixelFormat(PixelFormat format);
  // @selector(minimumTextureBufferAlignmentForPixelFormat:)
  NS::UInteger minimumTextureBufferAlignmentForPixelFormat(PixelFormat format);

  // Of rendering, ray tracing, and compressed or sparse textures there is nothing, so these are all false or 0.
  bool supportsRaytracing() const;
  bool supportsRaytracingFromRender() const;
  bool supportsPrimitiveMotionBlur() const;
  bool supportsFunctionPointersFromRender() const;
  bool supportsRenderDynamicLibraries() const;
  bool supports32BitMSAA() const;
  bool supportsBCTextureCompression() const;
  bool supportsPullModelInterpolation() const;
  bool supportsQueryTextureLOD() const;
  bool supportsShaderBarycentricCoordinates() const;
  bool supportsVertexAmplificationCount(NS::UInteger count);
  bool areBarycentricCoordsSupported() const;
  bool barycentricCoordsSupported() const;
  bool areProgrammableSamplePositionsSupported() const;
  bool programmableSamplePositionsSupported() const;
  bool areRasterOrderGroupsSupported() const;
  bool rasterOrderGroupsSupported() const;
  NS::UInteger sparseTileSizeInBytes() const;

  Size maxThreadsPerThreadgroup() const;
  NS::UInteger maxThreadgroupMemoryLength() const;
  NS::UInteger maxBufferLength() const;
  std::uint64_t recommendedMaxWorkingSetSize() const;
  NS::UInteger currentAllocatedSize() const;

  // Compilations with a completion handler always use every core.
  NS::UInteger maximumConcurrentCompilationTaskCount() const;
  bool shouldMaximizeConcurrentCompilation() const;
  void setShouldMaximizeConcurrentCompilation(bool maximizes);

  NS::Array* counterSets() const; // @of(CounterSet)
  // @selector(newCounterSampleBufferWithDescriptor:error:)
  CounterSampleBuffer* newCounterSampleBuffer(const CounterSampleBufferDescriptor* descriptor, NS::Error** error);
  std::uint64_t queryTimestampFrequency();
  // @selector(sampleTimestamps:gpuTimestamp:)
  void sampleTimestamps(Timestamp* cpuTimestamp, Timestamp* gpuTimestamp);

  CommandQueue* newCommandQueue();
  // @selector(newCommandQueueWithMaxCommandBufferCount:)
  CommandQueue* newCommandQueue(NS::UInteger maxCommandBufferCount);
  // @selector(newCommandQueueWithDescriptor:)
  CommandQueue* newCommandQueue(const CommandQueueDescriptor* descriptor);
  // @selector(newLogStateWithDescriptor:error:)
  LogState* newLogState(const LogStateDescriptor* descriptor, NS::Error** error);

  // Zeroed, a copy of `bytes`, and over the caller's own memory. Null if there is no room.
  // @selector(newBufferWithLength:options:)
  Buffer* newBuffer(NS::UInteger length, ResourceOptions options);
  // @selector(newBufferWithBytes:length:options:)
  Buffer* newBuffer(const void* bytes, NS::UInteger length, ResourceOptions options);
  // @selector(newBufferWithBytesNoCopy:length:options:deallocator:) @nullable(deallocator)
  Buffer* newBuffer(const void* memory, NS::UInteger length, ResourceOptions options,
                    const std::function<void(void*, NS::UInteger)>& deallocator);

  // @selector(newTextureWithDescriptor:)
  Texture* newTexture(const TextureDescriptor* descriptor);
  // @selector(newSamplerStateWithDescriptor:)
  SamplerState* newSamplerState(const SamplerDescriptor* descriptor);

  // @selector(newTensorWithDescriptor:error:)
  Tensor* newTensor(const TensorDescriptor* descriptor, NS::Error** error);
  // @selector(tensorSizeAndAlignWithDescriptor:)
  SizeAndAlign tensorSizeAndAlign(const TensorDescriptor* descriptor);

  // @selector(newHeapWithDescriptor:)
  Heap* newHeap(const HeapDescriptor* descriptor);
  // @selector(heapBufferSizeAndAlignWithLength:options:)
  SizeAndAlign heapBufferSizeAndAlign(NS::UInteger length, ResourceOptions options);
  // @selector(heapTextureSizeAndAlignWithDescriptor:)
  SizeAndAlign heapTextureSizeAndAlign(const TextureDescriptor* descriptor);
  // @selector(newResidencySetWithDescriptor:error:)
  ResidencySet* newResidencySet(const ResidencySetDescriptor* descriptor, NS::Error** error);

  // @selector(newArgumentEncoderWithArguments:) @of(ArgumentDescriptor)
  ArgumentEncoder* newArgumentEncoder(const NS::Array* arguments);
  // @selector(newArgumentEncoderWithBufferBinding:)
  ArgumentEncoder* newArgumentEncoder(const BufferBinding* binding);

  // @selector(newIndirectCommandBufferWithDescriptor:maxCommandCount:options:)
  IndirectCommandBuffer* newIndirectCommandBuffer(const IndirectCommandBufferDescriptor* descriptor,
                                                  NS::UInteger maxCommandCount, ResourceOptions options);

  Fence* newFence();
  Event* newEvent();
  SharedEvent* newSharedEvent();
  // @selector(newSharedEventWithHandle:)
  SharedEvent* newSharedEvent(const SharedEventHandle* handle);

  // The library that is embedded in the executable, else default.metallib beside it.
  Library* newDefaultLibrary();
  // @selector(newDefaultLibraryWithBundle:error:)
  Library* newDefaultLibrary(const NS::Bundle* bundle, NS::Error** error);
  // @selector(newLibraryWithFile:error:)
  Library* newLibrary(const NS::String* path, NS::Error** error);
  // @selector(newLibraryWithURL:error:)
  Library* newLibrary(const NS::URL* url, NS::Error** error);
  // @selector(newLibraryWithData:error:)
  Library* newLibrary(dispatch_data_t data, NS::Error** error);

  // If the source compiles with warnings, `error` holds them.
  // @selector(newLibraryWithSource:options:error:) @nullable(options)
  Library* newLibrary(const NS::String* source, const CompileOptions* options, NS::Error** error);
  // @selector(newLibraryWithSource:options:completionHandler:) @nullable(options)
  void newLibrary(const NS::String* source, const CompileOptions* options,
                  const NewLibraryCompletionHandlerFunction& handler);

  // @selector(newDynamicLibrary:error:)
  DynamicLibrary* newDynamicLibrary(const Library* library, NS::Error** error);
  // @selector(newDynamicLibraryWithURL:error:)
  DynamicLibrary* newDynamicLibrary(const NS::URL* url, NS::Error** error);
  // @selector(newBinaryArchiveWithDescriptor:error:)
  BinaryArchive* newBinaryArchive(const BinaryArchiveDescriptor* descriptor, NS::Error** error);
  // @selector(functionHandleWithFunction:) @nullable
  FunctionHandle* functionHandle(const Function* function);

  // @selector(newComputePipelineStateWithFunction:error:)
  ComputePipelineState* newComputePipelineState(const Function* function, NS::Error** error);
  // @selector(newComputePipelineStateWithFunction:options:reflection:error:)
  ComputePipelineState* newComputePipelineState(const Function* function, PipelineOption options,
                                                const AutoreleasedComputePipelineReflection* reflection,
                                                NS::Error** error);
  // @selector(newComputePipelineStateWithDescriptor:options:reflection:error:)
  ComputePipelineState* newComputePipelineState(const ComputePipelineDescriptor* descriptor, PipelineOption options,
                                                const AutoreleasedComputePipelineReflection* reflection,
                                                NS::Error** error);
  // @selector(newComputePipelineStateWithFunction:completionHandler:)
  void newComputePipelineState(const Function* function,
                               const NewComputePipelineStateCompletionHandlerFunction& handler);
  // @selector(newComputePipelineStateWithFunction:options:completionHandler:)
  void newComputePipelineState(const Function* function, PipelineOption options,
                               const NewComputePipelineStateWithReflectionCompletionHandlerFunction& handler);
  // @selector(newComputePipelineStateWithDescriptor:options:completionHandler:)
  void newComputePipelineState(const ComputePipelineDescriptor* descriptor, PipelineOption options,
                               const NewComputePipelineStateWithReflectionCompletionHandlerFunction& handler);
};

} // namespace MTL
