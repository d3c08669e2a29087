// Sets of allocations that kernels may reach through addresses, with no call to useResource.
#pragma once

#include "MTLResource.hpp"

namespace MTL {

class METALLOID_API ResidencySetDescriptor : public NS::Copying<ResidencySetDescriptor> {
public:
  static ResidencySetDescriptor* alloc();
  ResidencySetDescriptor* init();

  NS::String* label() const;
  void setLabel(const NS::String* label);
  NS::UInteger initialCapacity() const;
  void setInitialCapacity(NS::UInteger capacity);
};

class METALLOID_API ResidencySet : public NS::Referencing<ResidencySet> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;

  // Changes reach command buffers after commit().
  void addAllocation(const Allocation* allocation);
  // @selector(addAllocations:count:)
  void addAllocations(const Allocation* const allocations[], NS::UInteger count);
  void removeAllocation(const Allocation* allocation);
  // @selector(removeAllocations:count:)
  void removeAllocations(const Allocation* const allocations[], NS::UInteger count);
  void removeAllAllocations();
  void commit();

  bool containsAllocation(const Allocation* allocation);
  NS::Array* allAllocations() const; // @of(Allocation)
  NS::UInteger allocationCount() const;
  std::uint64_t allocatedSize() const;

  void requestResidency();
  void endResidency();
};

} // namespace MTL
