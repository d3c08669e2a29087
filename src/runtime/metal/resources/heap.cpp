#include "metal/resources/buffer.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::HeapDescriptor> : Copyable<MTL::HeapDescriptor> {
  NS::UInteger size = 0;
  MTL::HeapType type = MTL::HeapTypeAutomatic;
  MTL::ResourceOptions options = MTL::ResourceStorageModePrivate;
};

namespace {

uint64_t footprint(uint64_t length) { return roundUp(length, engine::bufferAlignment); }

void requireSuited(const State<MTL::Heap>& heap, uint64_t length, MTL::ResourceOptions options,
                   std::optional<uint64_t> offset) {
  if (length == 0) fail("the length is 0");
  if (offset.has_value() != (heap.type == MTL::HeapTypePlacement))
    fail("a resource takes an offset in a placement heap, and none in an automatic one");
  if (const auto mode = modeOf<NS::UInteger>(options, OptionField::Storage); mode != heap.storageMode())
    fail("the storage mode is {}, and the heap's is {}", mode, NS::UInteger(heap.storageMode()));
  if (!offset) return;
  if (*offset % engine::bufferAlignment != 0)
    fail("the offset {} is not a multiple of {}", *offset, engine::bufferAlignment);
  if (length > heap.length() || *offset > heap.length() - length)
    fail("{} bytes at offset {} pass the end of the heap, which has {}", length, *offset, heap.length());
}

MTL::Buffer* newHeapBuffer(MTL::Heap* handle, uint64_t length, MTL::ResourceOptions options,
                           std::optional<uint64_t> offset) {
  return with(
      handle, [&](State<MTL::Heap>& heap) { return owned(heap.place<MTL::Buffer>(length, options, offset)); },
      "newBuffer");
}

} // namespace

State<MTL::Heap>::State(MTL::Device* maker, MTL::ResourceOptions modes, MTL::HeapType kind, uint64_t size,
                        std::unique_ptr<Storage> owned)
    : State<MTL::Allocation>(maker, modes, owned->memory(), {0, size}), storage(std::move(owned)), type(kind) {
  if (type == MTL::HeapTypeAutomatic) free.give(range);
  if (type == MTL::HeapTypePlacement) checked.startUninitialized();
}

std::optional<Range> State<MTL::Heap>::claim(uint64_t size, MTL::ResourceOptions wanted,
                                             std::optional<uint64_t> offset) {
  requireSuited(*this, size, wanted, offset);
  const std::lock_guard lock(mutex);
  if (!offset && size <= length())
    if (const auto room = free.take(footprint(size), engine::bufferAlignment)) offset = room->begin;
  // Allocators try a full heap again and again, and then turn to the device.
  if (!offset && wasRefused.exchange(true)) return std::nullopt;
  if (!offset)
    fail("the heap has no room for {} bytes, with {} of its {} in use (said once for each heap)", size, usedSize,
         length());
  usedSize += footprint(size);
  return Range{*offset, *offset + size};
}

void State<MTL::Heap>::adopt(State<MTL::Resource>& resource) {
  resource.heap = retained(handleOf(*this));
  // A resource that is placed over another takes over its contents.
  if (type == MTL::HeapTypePlacement)
    resource.checked.shareContentsOf(checked);
  else
    resource.checked.startUninitialized();
}

void State<MTL::Heap>::reclaim(Range part) {
  const std::lock_guard lock(mutex);
  usedSize -= footprint(part.size());
  if (type == MTL::HeapTypeAutomatic) free.give({part.begin, part.begin + footprint(part.size())});
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(MTL::HeapDescriptor)
METALLOID_PROPERTY(MTL::HeapDescriptor, NS::UInteger, size, setSize)
METALLOID_PROPERTY(MTL::HeapDescriptor, MTL::HeapType, type, setType)
METALLOID_DESCRIPTOR_MODES(MTL::HeapDescriptor)

MTL::SizeAndAlign MTL::Device::heapBufferSizeAndAlign(NS::UInteger length, ResourceOptions /*options*/) {
  return {footprint(length), engine::bufferAlignment};
}

MTL::Heap* MTL::Device::newHeap(const HeapDescriptor* descriptor) {
  return with(this, [&](auto& self) {
    requirePossible(this, required(descriptor, "descriptor").size, descriptor->resourceOptions());
    const uint64_t size = footprint(descriptor->size());
    return owned(make<Heap>(this, trackedByDefault(descriptor->resourceOptions(), HazardTrackingModeUntracked),
                            descriptor->type(), size,
                            std::make_unique<Storage>(this, size, self.engine.allocate(size, nullptr))));
  });
}

METALLOID_DEVICE_CHILD(MTL::Heap)
METALLOID_RESOURCE_MODES(MTL::Heap)
METALLOID_GETTER(MTL::Heap, MTL::HeapType, type, self.type)
METALLOID_GETTER(MTL::Heap, NS::UInteger, size, self.length())
METALLOID_GETTER(MTL::Heap, NS::UInteger, currentAllocatedSize, self.length())

NS::UInteger MTL::Heap::usedSize() const {
  return with(this, [](auto& self) {
    const std::lock_guard lock(self.mutex);
    return self.usedSize;
  });
}

NS::UInteger MTL::Heap::maxAvailableSize(NS::UInteger alignment) {
  return with(this, [&](auto& self) {
    const std::lock_guard lock(self.mutex);
    return self.free.largest(std::max(alignment, engine::bufferAlignment));
  });
}

MTL::PurgeableState MTL::Heap::setPurgeableState(PurgeableState state) {
  return with(this, [&](auto& self) { return self.exchangePurgeableState(state); });
}

MTL::Buffer* MTL::Heap::newBuffer(NS::UInteger length, ResourceOptions options) {
  return newHeapBuffer(this, length, options, std::nullopt);
}

MTL::Buffer* MTL::Heap::newBuffer(NS::UInteger length, ResourceOptions options, NS::UInteger offset) {
  return newHeapBuffer(this, length, options, offset);
}
