// Buffers and heaps, and what all resources have.
#pragma once

#include "check/checker.hpp"
#include "metal/device.hpp"
#include "support/row_copy.hpp"

#include <mutex>

namespace metalloid::runtime {

// The fields of MTL::ResourceOptions.
enum class OptionField { CpuCache = 0, Storage = 4, HazardTracking = 8 };

template <class Mode> Mode modeOf(MTL::ResourceOptions options, OptionField field) {
  return static_cast<Mode>(options >> static_cast<int>(field) & 0xF);
}

inline MTL::ResourceOptions withMode(MTL::ResourceOptions options, OptionField field, NS::UInteger mode) {
  const int shift = static_cast<int>(field);
  return (options & ~(MTL::ResourceOptions(0xF) << shift)) | (mode & 0xF) << shift;
}

// The options, with the default hazard tracking replaced by `mode`.
inline MTL::ResourceOptions trackedByDefault(MTL::ResourceOptions options, MTL::HazardTrackingMode mode) {
  const bool isDefault = modeOf<MTL::HazardTrackingMode>(options, OptionField::HazardTracking) == 0;
  return isDefault ? withMode(options, OptionField::HazardTracking, mode) : options;
}

// An engine's memory, which counts towards its device's allocated size.
class Storage {
public:
  Storage(MTL::Device* device, uint64_t size, std::unique_ptr<engine::Memory> memory);
  Storage(const Storage&) = delete;
  ~Storage();

  engine::Memory& memory() const { return *memory_; }

private:
  State<MTL::Device>& device_;
  uint64_t size_;
  std::unique_ptr<engine::Memory> memory_;
};

// A part of some memory.
template <> struct State<MTL::Allocation> : DeviceChild {
  State(MTL::Device* maker, MTL::ResourceOptions modes, engine::Memory& whole, Range part)
      : DeviceChild(maker), options(modes), memory(whole), range(part), address(whole.address() + part.begin) {}

  MTL::StorageMode storageMode() const { return modeOf<MTL::StorageMode>(options, OptionField::Storage); }
  bool isPrivate() const { return storageMode() == MTL::StorageModePrivate; }
  uint64_t length() const { return range.size(); }

  // Nothing is ever purged, so the state is only remembered.
  MTL::PurgeableState exchangePurgeableState(MTL::PurgeableState state) {
    return state == MTL::PurgeableStateKeepCurrent ? purgeableState.load() : purgeableState.exchange(state);
  }

  const MTL::ResourceOptions options;
  engine::Memory& memory;
  const Range range;
  const uint64_t address;
  const State* referent = nullptr; // what a kernel that uses this one reaches through it
  check::Allocation checked{{address, address + length()}};
  std::atomic<MTL::PurgeableState> purgeableState = MTL::PurgeableStateNonVolatile;
  std::atomic<bool> wasRefused = false; // a heap had no room, or a buffer no contents, and the user has been told
};

template <> struct State<MTL::Heap> : State<MTL::Allocation> {
  State(MTL::Device* maker, MTL::ResourceOptions modes, MTL::HeapType kind, uint64_t size,
        std::unique_ptr<Storage> owned);

  // A buffer or a texture, which is made from the further arguments. An automatic heap chooses the offset. Throws an
  // Error if there is no room, but only the first time.
  template <class Public>
  Ref<Public> place(uint64_t length, MTL::ResourceOptions wanted, std::optional<uint64_t> offset, const auto&... more) {
    const std::optional<Range> part = claim(length, wanted, offset);
    if (!part) return nullptr;
    auto resource = make<Public>(device, options, memory, *part, more...);
    adopt(stateOf(resource));
    return resource;
  }

  // Makes a resource's room available to others.
  void reclaim(Range part);

  const std::unique_ptr<Storage> storage;
  const MTL::HeapType type;
  std::mutex mutex;
  engine::FreeList free; // of an automatic heap
  uint64_t usedSize = 0;

private:
  std::optional<Range> claim(uint64_t size, MTL::ResourceOptions wanted, std::optional<uint64_t> offset);
  void adopt(State<MTL::Resource>& resource);
};

template <> struct State<MTL::Resource> : State<MTL::Allocation> {
  using State<MTL::Allocation>::State;
  ~State() override { makeAliasable(); }

  void makeAliasable() {
    if (heap && !isAliasable.exchange(true)) stateOf(heap).reclaim(range);
  }

  // The resource that owns the memory.
  State& root() { return base ? stateOf(base).root() : *this; }

  // Tells the checker of a copy to these offsets.
  void markWritten(const RowCopy& copy) const;

  // It has one of these three.
  std::unique_ptr<Storage> storage;
  Ref<MTL::Heap> heap;
  Ref<MTL::Resource> base;

  std::atomic<bool> isAddressKnown = false; // to the program, and so perhaps to kernels
  std::atomic<bool> isAliasable = false;
};

template <> struct State<MTL::Buffer> : State<MTL::Resource> {
  using State<MTL::Resource>::State;
  ~State() override;

  std::function<void()> deallocate;
};

// Throws an Error unless the `size` bytes at `offset` are all in the buffer.
Range checkedRange(const State<MTL::Buffer>& buffer, uint64_t offset, uint64_t size, const char* what);

// Throws an Error unless a device can make a buffer or a heap of this length and with these options.
void requirePossible(const MTL::Device* device, uint64_t length, MTL::ResourceOptions options);

// A resource that owns its memory, and is made from the further arguments.
template <class Public>
Ref<Public> resourceOver(MTL::Device* device, std::unique_ptr<engine::Memory> memory, uint64_t length,
                         MTL::ResourceOptions options, const auto&... more) {
  auto storage = std::make_unique<Storage>(device, length, std::move(memory));
  auto resource = make<Public>(device, trackedByDefault(options, MTL::HazardTrackingModeTracked), storage->memory(),
                               Range{0, length}, more...);
  stateOf(resource).storage = std::move(storage);
  return resource;
}

// It holds a copy of `bytes`, or zeros if that is null. Throws if there is no room.
Ref<MTL::Buffer> makeBuffer(MTL::Device* device, const void* bytes, uint64_t length, MTL::ResourceOptions options);

} // namespace metalloid::runtime

// The getters for the three modes in `self.options`.
#define METALLOID_RESOURCE_MODES(Class)                                                                                \
  METALLOID_GETTER(Class, MTL::ResourceOptions, resourceOptions, self.options)                                         \
  METALLOID_GETTER(Class, MTL::CPUCacheMode, cpuCacheMode, modeOf<CPUCacheMode>(self.options, OptionField::CpuCache))  \
  METALLOID_GETTER(Class, MTL::StorageMode, storageMode, modeOf<StorageMode>(self.options, OptionField::Storage))      \
  METALLOID_GETTER(Class, MTL::HazardTrackingMode, hazardTrackingMode,                                                 \
                   modeOf<HazardTrackingMode>(self.options, OptionField::HazardTracking))

// Those, and the setters of a descriptor.
#define METALLOID_DESCRIPTOR_MODES(Class)                                                                              \
  METALLOID_RESOURCE_MODES(Class)                                                                                      \
  void Class::setResourceOptions(ResourceOptions options) {                                                            \
    with(this, [&](auto& self) { self.options = options; });                                                           \
  }                                                                                                                    \
  void Class::setCpuCacheMode(CPUCacheMode mode) {                                                                     \
    setResourceOptions(withMode(resourceOptions(), OptionField::CpuCache, mode));                                      \
  }                                                                                                                    \
  void Class::setStorageMode(StorageMode mode) {                                                                       \
    setResourceOptions(withMode(resourceOptions(), OptionField::Storage, mode));                                       \
  }                                                                                                                    \
  void Class::setHazardTrackingMode(HazardTrackingMode mode) {                                                         \
    setResourceOptions(withMode(resourceOptions(), OptionField::HazardTracking, mode));                                \
  }
