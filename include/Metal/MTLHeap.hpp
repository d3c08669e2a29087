#pragma once

#include "MTLDevice.hpp"

namespace MTL {

enum HeapType : NS::Integer { HeapTypeAutomatic = 0, HeapTypePlacement = 1 };

class METALLOID_API HeapDescriptor : public NS::Copying<HeapDescriptor> {
public:
  static HeapDescriptor* alloc();
  HeapDescriptor* init();

  NS::UInteger size() const;
  void setSize(NS::UInteger size);
  HeapType type() const;
  void setType(HeapType type);

  // The three modes are fields of the options.
  ResourceOptions resourceOptions() const;
  void setResourceOptions(ResourceOptions options);
  CPUCacheMode cpuCacheMode() const;
  void setCpuCacheMode(CPUCacheMode mode);
  StorageMode storageMode() const;
  void setStorageMode(StorageMode mode);
  HazardTrackingMode hazardTrackingMode() const;
  void setHazardTrackingMode(HazardTrackingMode mode);
};

class METALLOID_API Heap : public NS::Referencing<Heap, Allocation> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  HeapType type() const;
  ResourceOptions resourceOptions() const;
  CPUCacheMode cpuCacheMode() const;
  StorageMode storageMode() const;
  HazardTrackingMode hazardTrackingMode() const;
  PurgeableState setPurgeableState(PurgeableState state);

  NS::UInteger size() const;
  NS::UInteger usedSize() const;
  NS::UInteger currentAllocatedSize() const;
  // @selector(maxAvailableSizeWithAlignment:)
  NS::UInteger maxAvailableSize(NS::UInteger alignment);

  // Those with an offset are for a placement heap, the others for an automatic one.
  // @selector(newBufferWithLength:options:)
  Buffer* newBuffer(NS::UInteger length, ResourceOptions options);
  // @selector(newBufferWithLength:options:offset:)
  Buffer* newBuffer(NS::UInteger length, ResourceOptions options, NS::UInteger offset);
  // @selector(newTextureWithDescriptor:)
  Texture* newTexture(const TextureDescriptor* descriptor);
  // @selector(newTextureWithDescriptor:offset:)
  Texture* newTexture(const TextureDescriptor* descriptor, NS::UInteger offset);
};

} // namespace MTL
