#include "metal/commands/blit_encoder.hpp"

#include "metal/commands/indirect_commands.hpp"
#include "metal/commands/validation.hpp"
#include "metal/resources/tensor.hpp"

namespace metalloid::runtime {

Range State<MTL::BlitCommandEncoder>::use(const MTL::Buffer* handle, uint64_t offset, uint64_t size, bool writes) {
  const char* what = writes ? "destination buffer" : "source buffer";
  State<MTL::Buffer>& buffer = required(handle, what);
  const Range bytes = checkedRange(buffer, offset, size, what);
  commands.hold(buffer, what);
  if (size > 0) commands.use(buffer, bytes, writes);
  const Range addresses{buffer.address + bytes.begin, buffer.address + bytes.end};
  commands.hazards.use(buffer, addresses, writes);
  return addresses;
}

State<MTL::IndirectCommandBuffer>& State<MTL::BlitCommandEncoder>::use(const MTL::IndirectCommandBuffer* handle,
                                                                       NS::Range range) {
  auto& list = required(handle, "indirect command buffer");
  list.requireRange(range);
  commands.hold(list, "indirect command buffer");
  return list;
}

void State<MTL::BlitCommandEncoder>::copyBytes(const MTL::Buffer* source, uint64_t sourceOffset,
                                               const MTL::Buffer* destination, uint64_t destinationOffset,
                                               uint64_t size) {
  const Range from = use(source, sourceOffset, size, false);
  const Range to = use(destination, destinationOffset, size, true);
  if (from.overlaps(to)) fail("the source and the destination overlap");
  if (size > 0) commands.batch().commands.emplace_back(engine::Copy{to.begin, from.begin, size});
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

MTL::BlitCommandEncoder* MTL::CommandBuffer::blitCommandEncoder() {
  return with(this, [](auto& self) { return autoreleased(make<BlitCommandEncoder>(self)); });
}

MTL::BlitCommandEncoder* MTL::CommandBuffer::blitCommandEncoder(const BlitPassDescriptor* descriptor) {
  BlitCommandEncoder* encoder = blitCommandEncoder();
  encoding(encoder, "blitCommandEncoder", [&](auto& self) { self.attach(attachmentsOf(descriptor)); });
  return encoder;
}

void MTL::BlitCommandEncoder::copyFromBuffer(const Buffer* source, NS::UInteger sourceOffset, const Buffer* destination,
                                             NS::UInteger destinationOffset, NS::UInteger size) {
  encoding(this, "copyFromBuffer",
           [&](auto& self) { self.copyBytes(source, sourceOffset, destination, destinationOffset, size); });
}

void MTL::BlitCommandEncoder::copyFromTensor(const Tensor* source, const TensorExtents* sourceOrigin,
                                             const TensorExtents* sourceDimensions, const Tensor* destination,
                                             const TensorExtents* destinationOrigin,
                                             const TensorExtents* destinationDimensions) {
  encoding(this, "copyFromTensor", [&](auto& self) {
    const auto &from = required(source, "source tensor"), &to = required(destination, "destination tensor");
    if (from.dataType != to.dataType) fail("the tensors have different data types");
    forEachPiece(from.bytesOf(sourceOrigin, sourceDimensions), to.bytesOf(destinationOrigin, destinationDimensions),
                 [&](uint64_t sourceOffset, uint64_t destinationOffset, uint64_t size) {
                   self.copyBytes(from.elements.get(), sourceOffset, to.elements.get(), destinationOffset, size);
                 });
  });
}

void MTL::BlitCommandEncoder::fillBuffer(const Buffer* buffer, NS::Range range, uint8_t value) {
  encoding(this, "fillBuffer", [&](auto& self) {
    const Range to = self.use(buffer, range.location, range.length, true);
    if (!to.empty()) self.commands.batch().commands.emplace_back(engine::Fill{to.begin, to.size(), value});
  });
}

// Managed storage is kept in step as shared storage is.
void MTL::BlitCommandEncoder::synchronizeResource(const Resource* resource) {
  encoding(this, "synchronizeResource",
           [&](auto&) { check::report(misusedStorage(required(resource, "resource"), "synchronizeResource")); });
}

void MTL::BlitCommandEncoder::resetCommandsInBuffer(const IndirectCommandBuffer* commands, NS::Range range) {
  constexpr const char* call = "resetCommandsInBuffer";
  encoding(this, call, [&](auto& self) {
    self.commands.defer(call, Step::Turn::InOrder, [&list = self.use(commands, range), range] { list.reset(range); });
  });
}

void MTL::BlitCommandEncoder::copyIndirectCommandBuffer(const IndirectCommandBuffer* source, NS::Range sourceRange,
                                                        const IndirectCommandBuffer* destination,
                                                        NS::UInteger destinationIndex) {
  constexpr const char* call = "copyIndirectCommandBuffer";
  encoding(this, call, [&](State<BlitCommandEncoder>& self) {
    auto& from = self.use(source, sourceRange);
    auto& to = self.use(destination, {destinationIndex, sourceRange.length});
    self.commands.defer(call, Step::Turn::InOrder,
                        [=, &from, &to] { to.write(destinationIndex, from.read(sourceRange)); });
  });
}

// A replay passes over empty commands anyway.
void MTL::BlitCommandEncoder::optimizeIndirectCommandBuffer(const IndirectCommandBuffer* commands, NS::Range range) {
  encoding(this, "optimizeIndirectCommandBuffer", [&](auto& self) { self.use(commands, range); });
}

void MTL::BlitCommandEncoder::sampleCountersInBuffer(const CounterSampleBuffer* buffer, NS::UInteger index,
                                                     bool /*barrier*/) {
  encoding(this, "sampleCountersInBuffer", [&](auto& self) { self.sample(buffer, index); });
}

// Samples are on the host, and are known only once the work around them has finished.
void MTL::BlitCommandEncoder::resolveCounters(const CounterSampleBuffer* samples, NS::Range range,
                                              const Buffer* destination, NS::UInteger destinationOffset) {
  constexpr const char* call = "resolveCounters";
  encoding(this, call, [&](State<BlitCommandEncoder>& self) {
    const std::span<std::atomic<uint64_t>> part = required(samples, "sample buffer").at(range);
    self.commands.hold(stateOf(samples), "sample buffer");
    if (part.empty()) return;
    State<Buffer>& staging = self.commands.temporaryBuffer(part.size_bytes());
    self.commands.defer(call, Step::Turn::AfterEarlierWork, [part, &staging] {
      std::ranges::copy(part, reinterpret_cast<uint64_t*>(staging.memory.contents()));
    });
    self.copyBytes(handleOf(staging), 0, destination, destinationOffset, part.size_bytes());
  });
}

void MTL::BlitCommandEncoder::updateFence(const Fence* fence) {
  passFence(this, "updateFence", fence, &Hazards::update);
}
void MTL::BlitCommandEncoder::waitForFence(const Fence* fence) {
  passFence(this, "waitForFence", fence, &Hazards::waitFor);
}
