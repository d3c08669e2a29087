#include "metal/residency_set.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::ResidencySetDescriptor> : Copyable<MTL::ResidencySetDescriptor> {
  Ref<NS::String> label;
  NS::UInteger initialCapacity = 0;
};

std::vector<Ref<MTL::Allocation>> State<MTL::ResidencySet>::committedAllocations() {
  const std::lock_guard lock(mutex);
  std::vector<Ref<MTL::Allocation>> result;
  for (const auto& [key, allocation] : members)
    if (!added.contains(key)) result.push_back(allocation);
  for (const auto& [key, allocation] : removed) result.push_back(allocation);
  return result;
}

namespace {

using Set = State<MTL::ResidencySet>;

template <class Body> auto locked(const MTL::ResidencySet* set, Body body) {
  return with(set, [&](Set& self) {
    const std::lock_guard lock(self.mutex);
    return body(self);
  });
}

void remove(Set& set, const MTL::Allocation* allocation) {
  if (auto member = set.members.extract(allocation); member && set.added.erase(allocation) == 0)
    set.removed.insert(std::move(member));
}

} // namespace
} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(MTL::ResidencySetDescriptor)
METALLOID_OBJECT_PROPERTY(MTL::ResidencySetDescriptor, NS::String, label, setLabel, copied)
METALLOID_PROPERTY(MTL::ResidencySetDescriptor, NS::UInteger, initialCapacity, setInitialCapacity)

MTL::ResidencySet* MTL::Device::newResidencySet(const ResidencySetDescriptor* descriptor, NS::Error** error) {
  return with(this, [&](auto&) {
    return reporting(error, NS::POSIXErrorDomain, ENOMEM, [&] {
      auto set = make<ResidencySet>(this);
      stateOf(set).setLabel(descriptor->label());
      return owned(std::move(set));
    });
  });
}

METALLOID_GETTER(MTL::ResidencySet, MTL::Device*, device, self.device)
METALLOID_GETTER(MTL::ResidencySet, NS::String*, label, autoreleased(self.label()))

void MTL::ResidencySet::addAllocation(const Allocation* allocation) {
  locked(this, [&](Set& self) {
    if (allocation && self.members.try_emplace(allocation, retained(allocation)).second &&
        self.removed.erase(allocation) == 0)
      self.added.emplace(allocation, retained(allocation));
  });
}

void MTL::ResidencySet::addAllocations(const Allocation* const allocations[], NS::UInteger count) {
  for (const Allocation* allocation : std::span(allocations, count)) addAllocation(allocation);
}

void MTL::ResidencySet::removeAllocation(const Allocation* allocation) {
  locked(this, [&](Set& self) { remove(self, allocation); });
}

void MTL::ResidencySet::removeAllocations(const Allocation* const allocations[], NS::UInteger count) {
  for (const Allocation* allocation : std::span(allocations, count)) removeAllocation(allocation);
}

void MTL::ResidencySet::removeAllAllocations() {
  locked(this, [](Set& self) {
    while (!self.members.empty()) remove(self, self.members.begin()->first);
  });
}

void MTL::ResidencySet::commit() {
  // The result is dropped after the lock, since a last release may call the program.
  locked(this, [](Set& self) {
    for (const auto& [key, allocation] : std::exchange(self.added, {})) self.committedSize += key->allocatedSize();
    for (const auto& [key, allocation] : self.removed) self.committedSize -= key->allocatedSize();
    return std::exchange(self.removed, {});
  });
}

bool MTL::ResidencySet::containsAllocation(const Allocation* allocation) {
  return locked(this, [&](Set& self) { return self.members.contains(allocation); });
}

NS::Array* MTL::ResidencySet::allAllocations() const {
  return locked(this, [](Set& self) {
    std::vector<Ref<NS::Object>> all;
    all.reserve(self.members.size());
    for (const auto& [key, allocation] : self.members) all.emplace_back(allocation);
    return autoreleased(make<NS::Array>(std::move(all)));
  });
}

NS::UInteger MTL::ResidencySet::allocationCount() const {
  return locked(this, [](Set& self) { return self.members.size(); });
}

uint64_t MTL::ResidencySet::allocatedSize() const {
  return locked(this, [](Set& self) { return self.committedSize; });
}

// Allocations never leave the device.
void MTL::ResidencySet::requestResidency() {}
void MTL::ResidencySet::endResidency() {}
