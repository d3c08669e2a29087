// Buffers, and what they have in common with textures and heaps.
#pragma once

#include "MTLTypes.hpp"

namespace MTL {

enum CPUCacheMode : NS::UInteger { CPUCacheModeDefaultCache = 0, CPUCacheModeWriteCombined = 1 };

enum StorageMode : NS::UInteger {
  StorageModeShared = 0,
  StorageModeManaged = 1,
  StorageModePrivate = 2,
  StorageModeMemoryless = 3,
};

enum HazardTrackingMode : NS::UInteger {
  HazardTrackingModeDefault = 0,
  HazardTrackingModeUntracked = 1,
  HazardTrackingModeTracked = 2,
};

enum PurgeableState : NS::UInteger {
  PurgeableStateKeepCurrent = 1,
  PurgeableStateNonVolatile = 2,
  PurgeableStateVolatile = 3,
  PurgeableStateEmpty = 4,
};

using ResourceOptions = NS::UInteger;
enum : ResourceOptions {
  ResourceCPUCacheModeDefaultCache = 0,
  ResourceCPUCacheModeWriteCombined = 1,
  ResourceOptionCPUCacheModeDefault = 0,
  ResourceOptionCPUCacheModeWriteCombined = 1,
  ResourceStorageModeShared = 0,
  ResourceStorageModeManaged = 16,
  ResourceStorageModePrivate = 32,
  ResourceStorageModeMemoryless = 48,
  ResourceHazardTrackingModeDefault = 0,
  ResourceHazardTrackingModeUntracked = 256,
  ResourceHazardTrackingModeTracked = 512,
};

// Where the three modes lie in the options.
inline constexpr NS::UInteger ResourceCPUCacheModeShift = 0;
inline constexpr NS::UInteger ResourceCPUCacheModeMask = 0xF << ResourceCPUCacheModeShift;
inline constexpr NS::UInteger ResourceStorageModeShift = 4;
inline constexpr NS::UInteger ResourceStorageModeMask = 0xF << ResourceStorageModeShift;
inline constexpr NS::UInteger ResourceHazardTrackingModeShift = 8;
inline constexpr NS::UInteger ResourceHazardTrackingModeMask = 0x3 << ResourceHazardTrackingModeShift;

class METALLOID_API Allocation : public NS::Referencing<Allocation> { // @protocol
public:
  NS::UInteger allocatedSize() const;
};

class METALLOID_API Resource : public NS::Referencing<Resource, Allocation> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  ResourceOptions resourceOptions() const;
  CPUCacheMode cpuCacheMode() const;
  StorageMode storageMode() const;
  HazardTrackingMode hazardTrackingMode() const;
  PurgeableState setPurgeableState(PurgeableState state);

  Heap* heap() const; // @nullable
  NS::UInteger heapOffset() const;
  void makeAliasable();
  bool isAliasable();
};

class METALLOID_API Buffer : public NS::Referencing<Buffer, Resource> { // @protocol
public:
  NS::UInteger length() const;
  GPUAddress gpuAddress() const;

  // The same pointer for the buffer's whole life. Null for private storage.
  void* contents();
  void didModifyRange(NS::Range range);

  // @selector(newTensorWithDescriptor:offset:error:)
  Tensor* newTensor(const TensorDescriptor* descriptor, NS::UInteger offset, NS::Error** error);
  // A 2D texture or a texture buffer, with one level, that shares this memory.
  // @selector(newTextureWithDescriptor:offset:bytesPerRow:)
  Texture* newTexture(const TextureDescriptor* descriptor, NS::UInteger offset, NS::UInteger bytesPerRow);

  // @selector(addDebugMarker:range:)
  void addDebugMarker(const NS::String* marker, NS::Range range);
  void removeAllDebugMarkers();
};

} // namespace MTL
