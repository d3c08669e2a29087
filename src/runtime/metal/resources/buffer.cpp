#include "metal/resources/buffer.hpp"

#include "metal/commands/validation.hpp"
#include "objc/program.hpp"

#include <Metalloid/Metalloid.hpp>
#include <sys/mman.h>
#include <unistd.h>

namespace metalloid::runtime {
namespace {

// Only private buffers are made over it, so no engine is ever asked to keep a host view of it in step.
class BorrowedMemory : public engine::Memory {
public:
  explicit BorrowedMemory(uint64_t address) : address_(address) {}
  uint64_t address() const override { return address_; }
  std::byte* contents() override { return nullptr; }

private:
  uint64_t address_;
};

bool isMapped(const void* memory, uint64_t length) {
  const uint64_t begin = reinterpret_cast<uint64_t>(memory), first = roundDown(begin, getpagesize());
  // With this flag, the call does nothing but look for holes.
  return msync(reinterpret_cast<void*>(first), begin - first + length, MS_ASYNC) == 0 || errno != ENOMEM;
}

void noteKnownAddress(State<MTL::Buffer>& buffer) {
  buffer.isAddressKnown = true;
  stateOf(buffer.device).earlyWork.forbid();
}

} // namespace

Storage::Storage(MTL::Device* device, uint64_t size, std::unique_ptr<engine::Memory> memory)
    : device_(stateOf(device)), size_(roundUp(size, engine::bufferAlignment)), memory_(std::move(memory)) {
  device_.allocatedSize += size_;
}

Storage::~Storage() { device_.allocatedSize -= size_; }

void State<MTL::Resource>::markWritten(const RowCopy& copy) const {
  for (uint64_t row = 0, at = copy.to; row < copy.rows; ++row, at += copy.toStride)
    checked.markWritten({at, at + copy.size});
}

State<MTL::Buffer>::~State() {
  // The engine lets go of the program's memory first.
  storage.reset();
  if (deallocate) callProgram(deallocate);
}

Range checkedRange(const State<MTL::Buffer>& buffer, uint64_t offset, uint64_t size, const char* what) {
  if (offset > buffer.length() || size > buffer.length() - offset)
    fail("{} bytes at offset {} pass the end of the {}, which has {}", size, offset, what, buffer.length());
  return {offset, offset + size};
}

void requirePossible(const MTL::Device* device, uint64_t length, MTL::ResourceOptions options) {
  if (length == 0 || length > device->maxBufferLength())
    fail("the length is {}, and must be from 1 to the device's maxBufferLength, {}", length, device->maxBufferLength());
  if (const auto mode = modeOf<NS::UInteger>(options, OptionField::Storage); mode > MTL::StorageModePrivate)
    fail("the storage mode is {}, and must be shared, managed or private", mode);
}

Ref<MTL::Buffer> makeBuffer(MTL::Device* device, const void* bytes, uint64_t length, MTL::ResourceOptions options) {
  return resourceOver<MTL::Buffer>(
      device, stateOf(device).engine.allocate(length, static_cast<const std::byte*>(bytes)), length, options);
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

MTL::Buffer* MTL::Device::newBuffer(NS::UInteger length, ResourceOptions options) {
  return newBuffer(nullptr, length, options);
}

MTL::Buffer* MTL::Device::newBuffer(const void* bytes, NS::UInteger length, ResourceOptions options) {
  return with(this, [&](auto&) {
    requirePossible(this, length, options);
    return owned(makeBuffer(this, bytes, length, options));
  });
}

MTL::Buffer* MTL::Device::newBuffer(const void* memory, NS::UInteger length, ResourceOptions options,
                                    const std::function<void(void*, NS::UInteger)>& deallocator) {
  return with(this, [&](auto& self) {
    if (!memory) fail("the pointer is null");
    requirePossible(this, length, options);
    if (modeOf<StorageMode>(options, OptionField::Storage) == StorageModePrivate)
      fail("a buffer over the program's own memory cannot be private");
    if (!isMapped(memory, length)) fail("not all of the {} bytes at {} are mapped", length, memory);
    auto* host = static_cast<std::byte*>(const_cast<void*>(memory));
    auto buffer = resourceOver<MTL::Buffer>(this, self.engine.wrap({host, length}), length, options);
    if (deallocator) stateOf(buffer).deallocate = [=] { deallocator(host, length); };
    return owned(std::move(buffer));
  });
}

MTL::Buffer* Metalloid::newBufferAtAddress(MTL::Device* device, MTL::GPUAddress address, NS::UInteger length) {
  return shielded([&] {
    required(device, "device");
    if (address == 0 || length == 0 || length > UINT64_MAX - address)
      fail("no memory has the address {:#x} and the length {}", address, length);
    MTL::Buffer* buffer = owned(resourceOver<MTL::Buffer>(device, std::make_unique<BorrowedMemory>(address), length,
                                                          MTL::ResourceStorageModePrivate));
    noteKnownAddress(stateOf(buffer));
    return buffer;
  });
}

METALLOID_GETTER(MTL::Allocation, NS::UInteger, allocatedSize,
                 roundUp((self.referent ? *self.referent : self).length(), engine::bufferAlignment))

METALLOID_DEVICE_CHILD(MTL::Resource)
METALLOID_RESOURCE_MODES(MTL::Resource)
METALLOID_GETTER(MTL::Resource, MTL::Heap*, heap, self.root().heap.get())
METALLOID_GETTER(MTL::Resource, NS::UInteger, heapOffset, self.root().range.begin)

MTL::PurgeableState MTL::Resource::setPurgeableState(PurgeableState state) {
  return with(this, [&](auto& self) { return self.exchangePurgeableState(state); });
}

METALLOID_METHOD(MTL::Resource, void, makeAliasable(), self.makeAliasable())
METALLOID_METHOD(MTL::Resource, bool, isAliasable(), self.root().isAliasable)

METALLOID_GETTER(MTL::Buffer, NS::UInteger, length, self.length())

MTL::GPUAddress MTL::Buffer::gpuAddress() const {
  return with(this, [](auto& self) {
    noteKnownAddress(self);
    self.checked.markAddressable();
    return self.address;
  });
}

void* MTL::Buffer::contents() {
  return with(this, [](auto& self) -> void* {
    if (self.isPrivate()) {
      // A program may ask in order to learn the storage mode.
      if (self.wasRefused.exchange(true)) return nullptr;
      fail("the buffer is private, so the host has no view of it");
    }
    self.checked.markWritten({0, self.length()});
    return self.memory.contents() + self.range.begin;
  });
}

// Managed storage is kept in step as shared storage is, with no help from the program.
void MTL::Buffer::didModifyRange(NS::Range /*range*/) {
  with(this, [](auto& self) {
    try {
      check::report(misusedStorage(self, "didModifyRange"));
    } catch (const check::Failure&) {
      return; // It has been published, and there is no work to fail.
    }
  });
}

// Markers are for a GPU trace.
void MTL::Buffer::addDebugMarker(const NS::String* /*marker*/, NS::Range /*range*/) {}
void MTL::Buffer::removeAllDebugMarkers() {}
