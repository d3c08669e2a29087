#include "metal/code/function_table.hpp"
#include "metal/commands/encoder.hpp"
#include "metal/commands/indirect_commands.hpp"
#include "metal/resources/tensor.hpp"
#include "metal/textures/sampler.hpp"

#include <Metalloid/Metalloid.hpp>

namespace metalloid::runtime {
namespace {

void useDeclared(const Dispatcher::Declared& declared, Step& step) {
  step.followsPointers = true;
  for (const auto& [allocation, writes] : declared) step.use(*allocation, {0, allocation->length()}, writes);
}

} // namespace

template <> struct State<MTL::ComputeCommandEncoder> : State<MTL::CommandEncoder> {
  State(CommandBuffer& target, MTL::DispatchType type) : State<MTL::CommandEncoder>(target), dispatchType(type) {}

  void declare(State<MTL::Allocation>& allocation, bool writes) {
    commands.hold(allocation, "resource");
    dispatcher.declared()->emplace_back(&allocation, writes);
  }

  // For null, those of the default sampler.
  ir::SamplerSettings settingsOf(const MTL::SamplerState* sampler) const {
    if (sampler && stateOf(sampler).device != device) fail("the sampler belongs to another device");
    return sampler ? stateOf(sampler).settings : ir::SamplerSettings();
  }

  template <class ReadRange>
  void execute(const MTL::IndirectCommandBuffer* handle, Step::Turn turn, ReadRange readRange) {
    auto& list = stateOf(handle);
    commands.hold(list, "indirect command buffer");
    commands.defer(
        "executeCommandsInBuffer", turn,
        [&target = commands, &list, readRange, inherited = dispatcher.bound, declared = dispatcher.declared()] {
          Dispatcher replay(target, /*isConcurrent=*/true, &inherited, declared);
          list.replay(readRange(), inherited, replay);
          if (replay.followsPointers) useDeclared(*declared, target.step());
        });
    dispatcher.passBarrier();
    dispatcher.carryOver();
  }

  // The host cannot read a private buffer, so the range is copied to a shared one.
  void executeIndirect(const MTL::IndirectCommandBuffer* handle, const MTL::Buffer* rangeBuffer, uint64_t offset) {
    MTL::IndirectCommandBufferExecutionRange range{};
    const Range source = readIndirectly(commands, rangeBuffer, offset, sizeof range);
    State<MTL::Buffer>& copy = commands.temporaryBuffer(sizeof range);
    commands.use(copy, {0, sizeof range}, true);
    commands.batch().commands.emplace_back(engine::Copy{copy.address, source.begin, sizeof range});
    execute(handle, Step::Turn::AfterEarlierWork, [&copy] {
      const auto* given = reinterpret_cast<const MTL::IndirectCommandBufferExecutionRange*>(copy.memory.contents());
      return NS::Range(given->location, given->length);
    });
  }

  void dispatch(const Grid& grid) {
    dispatcher.dispatch(grid);
    if (!dispatcher.followsPointers && commands.startEarlyIfDue()) dispatcher.carryOver();
  }

  void end() override {
    dispatcher.passBarrier();
    if (!dispatcher.followsPointers) return;
    for (Step& step : ownSteps())
      if (!step.build) useDeclared(*dispatcher.declared(), step);
  }

  const MTL::DispatchType dispatchType;
  Dispatcher dispatcher{commands, dispatchType != MTL::DispatchTypeSerial};
};

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

MTL::ComputeCommandEncoder* MTL::CommandBuffer::computeCommandEncoder(DispatchType type) {
  return with(this, [&](auto& self) { return autoreleased(make<ComputeCommandEncoder>(self, type)); });
}

MTL::ComputeCommandEncoder* MTL::CommandBuffer::computeCommandEncoder() {
  return computeCommandEncoder(DispatchTypeSerial);
}

MTL::ComputeCommandEncoder* MTL::CommandBuffer::computeCommandEncoder(const ComputePassDescriptor* descriptor) {
  ComputeCommandEncoder* encoder = computeCommandEncoder(descriptor->dispatchType());
  encoding(encoder, "computeCommandEncoder", [&](auto& self) { self.attach(attachmentsOf(descriptor)); });
  return encoder;
}

METALLOID_GETTER(MTL::ComputeCommandEncoder, MTL::DispatchType, dispatchType, self.dispatchType)

void MTL::ComputeCommandEncoder::setComputePipelineState(const ComputePipelineState* state) {
  encoding(this, "setComputePipelineState", [&](auto& self) { self.dispatcher.setPipeline(state); });
}

void MTL::ComputeCommandEncoder::setBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index) {
  encoding(this, "setBuffer", [&](auto& self) { self.dispatcher.setBuffer(buffer, offset, index); });
}

void MTL::ComputeCommandEncoder::setBuffers(const Buffer* const buffers[], const NS::UInteger offsets[],
                                            NS::Range indices) {
  encoding(this, "setBuffers", [&](auto& self) {
    if (indices.length > 0 && (!buffers || !offsets)) fail("the buffers or the offsets are null");
    for (NS::UInteger i = 0; i < indices.length; ++i)
      self.dispatcher.setBuffer(buffers[i], offsets[i], indices.location + i);
  });
}

void MTL::ComputeCommandEncoder::setBufferOffset(NS::UInteger offset, NS::UInteger index) {
  encoding(this, "setBufferOffset", [&](auto& self) { self.dispatcher.setBufferOffset(offset, index); });
}

void MTL::ComputeCommandEncoder::setBytes(const void* bytes, NS::UInteger length, NS::UInteger index) {
  encoding(this, "setBytes", [&](auto& self) { self.dispatcher.setBytes(bytes, length, index); });
}

void MTL::ComputeCommandEncoder::setThreadgroupMemoryLength(NS::UInteger length, NS::UInteger index) {
  encoding(this, "setThreadgroupMemoryLength",
           [&](auto& self) { self.dispatcher.setThreadgroupMemoryLength(length, index); });
}

void MTL::ComputeCommandEncoder::setTexture(const Texture* texture, NS::UInteger index) {
  encoding(this, "setTexture", [&](auto& self) { self.dispatcher.setTexture(texture, index); });
}

void MTL::ComputeCommandEncoder::setTextures(const Texture* const textures[], NS::Range indices) {
  for (const Texture* texture : listed(textures, indices.length)) setTexture(texture, indices.location++);
}

void MTL::ComputeCommandEncoder::setSamplerState(const SamplerState* sampler, NS::UInteger index) {
  encoding(this, "setSamplerState", [&](auto& self) { self.dispatcher.setSampler(self.settingsOf(sampler), index); });
}

void MTL::ComputeCommandEncoder::setSamplerStates(const SamplerState* const samplers[], NS::Range indices) {
  for (const SamplerState* sampler : listed(samplers, indices.length)) setSamplerState(sampler, indices.location++);
}

void MTL::ComputeCommandEncoder::setSamplerState(const SamplerState* sampler, float lodMinClamp, float lodMaxClamp,
                                                 NS::UInteger index) {
  encoding(this, "setSamplerState", [&](auto& self) {
    self.dispatcher.setSampler(withLevels(self.settingsOf(sampler), lodMinClamp, lodMaxClamp), index);
  });
}

void MTL::ComputeCommandEncoder::setSamplerStates(const SamplerState* const samplers[], const float lodMinClamps[],
                                                  const float lodMaxClamps[], NS::Range indices) {
  encoding(this, "setSamplerStates", [&](auto&) {
    if (indices.length > 0 && (!samplers || !lodMinClamps || !lodMaxClamps))
      fail("the samplers or the clamps are null");
    for (NS::UInteger i = 0; i < indices.length; ++i)
      setSamplerState(samplers[i], lodMinClamps[i], lodMaxClamps[i], indices.location + i);
  });
}

void Metalloid::setTensor(MTL::ComputeCommandEncoder* encoder, const MTL::Tensor* tensor, NS::UInteger index) {
  encoding(encoder, "setTensor", [&](auto& self) {
    self.dispatcher.setBuffer(tensor ? handleOf<MTL::Buffer>(stateOf(tensor)) : nullptr, 0, index);
  });
}

void MTL::ComputeCommandEncoder::setVisibleFunctionTable(const VisibleFunctionTable* table, NS::UInteger index) {
  encoding(this, "setVisibleFunctionTable", [&](auto& self) { self.dispatcher.setBuffer(asBuffer(table), 0, index); });
}

void MTL::ComputeCommandEncoder::setVisibleFunctionTables(const VisibleFunctionTable* const tables[],
                                                          NS::Range indices) {
  for (const VisibleFunctionTable* table : listed(tables, indices.length))
    setVisibleFunctionTable(table, indices.location++);
}

void MTL::ComputeCommandEncoder::setBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger /*stride*/,
                                           NS::UInteger index) {
  setBuffer(buffer, offset, index);
}

void MTL::ComputeCommandEncoder::setBuffers(const Buffer* const buffers[], const NS::UInteger offsets[],
                                            const NS::UInteger /*strides*/[], NS::Range indices) {
  setBuffers(buffers, offsets, indices);
}

void MTL::ComputeCommandEncoder::setBufferOffset(NS::UInteger offset, NS::UInteger /*stride*/, NS::UInteger index) {
  setBufferOffset(offset, index);
}

void MTL::ComputeCommandEncoder::setBytes(const void* bytes, NS::UInteger length, NS::UInteger /*stride*/,
                                          NS::UInteger index) {
  setBytes(bytes, length, index);
}

void MTL::ComputeCommandEncoder::useResource(const Resource* resource, ResourceUsage usage) {
  encoding(this, "useResource", [&](auto& self) {
    auto& state = required(resource, "resource");
    const bool writes = (usage & ResourceUsageWrite) != 0;
    self.declare(state, writes);
    self.commands.hazards.use(state, {state.address, state.address + state.length()}, writes);
  });
}

void MTL::ComputeCommandEncoder::useResources(const Resource* const resources[], NS::UInteger count,
                                              ResourceUsage usage) {
  for (const Resource* resource : listed(resources, count)) useResource(resource, usage);
}

void MTL::ComputeCommandEncoder::useHeap(const Heap* heap) {
  encoding(this, "useHeap", [&](auto& self) { self.declare(required(heap, "heap"), true); });
}

void MTL::ComputeCommandEncoder::useHeaps(const Heap* const heaps[], NS::UInteger count) {
  for (const Heap* heap : listed(heaps, count)) useHeap(heap);
}

void MTL::ComputeCommandEncoder::dispatchThreads(Size threadsPerGrid, Size threadsPerThreadgroup) {
  encoding(this, "dispatchThreads", [&](auto& self) { self.dispatch({threadsPerGrid, threadsPerThreadgroup, false}); });
}

void MTL::ComputeCommandEncoder::dispatchThreadgroups(Size threadgroupsPerGrid, Size threadsPerThreadgroup) {
  encoding(this, "dispatchThreadgroups",
           [&](auto& self) { self.dispatch({threadgroupsPerGrid, threadsPerThreadgroup, true}); });
}

void MTL::ComputeCommandEncoder::dispatchThreadgroups(const Buffer* indirectBuffer, NS::UInteger offset,
                                                      Size threadsPerThreadgroup) {
  encoding(this, "dispatchThreadgroups",
           [&](auto& self) { self.dispatcher.dispatchIndirect(indirectBuffer, offset, threadsPerThreadgroup); });
}

void MTL::ComputeCommandEncoder::executeCommandsInBuffer(const IndirectCommandBuffer* commands, NS::Range range) {
  encoding(this, "executeCommandsInBuffer", [&](auto& self) {
    required(commands, "indirect command buffer").requireRange(range);
    self.execute(commands, Step::Turn::InOrder, [range] { return range; });
  });
}

void MTL::ComputeCommandEncoder::executeCommandsInBuffer(const IndirectCommandBuffer* commands,
                                                         const Buffer* rangeBuffer, NS::UInteger offset) {
  encoding(this, "executeCommandsInBuffer", [&](auto& self) {
    required(commands, "indirect command buffer");
    self.executeIndirect(commands, rangeBuffer, offset);
  });
}

void MTL::ComputeCommandEncoder::sampleCountersInBuffer(const CounterSampleBuffer* buffer, NS::UInteger index,
                                                        bool /*barrier*/) {
  encoding(this, "sampleCountersInBuffer", [&](auto& self) { self.sample(buffer, index); });
}

void MTL::ComputeCommandEncoder::memoryBarrier(BarrierScope scope) {
  encoding(this, "memoryBarrier", [&](auto& self) {
    if (scope & BarrierScopeBuffers) self.dispatcher.passBarrier();
    if (scope & BarrierScopeTextures) self.dispatcher.passTextureBarrier();
  });
}

void MTL::ComputeCommandEncoder::memoryBarrier(const Resource* const resources[], NS::UInteger count) {
  encoding(this, "memoryBarrier", [&](auto& self) {
    if (count > 0 && !resources) fail("the resources are null");
    for (const Resource* resource : std::span(resources, count))
      self.dispatcher.passBarrier(required(resource, "resource"));
  });
}

void MTL::ComputeCommandEncoder::updateFence(const Fence* fence) {
  passFence(this, "updateFence", fence, &Hazards::update);
}
void MTL::ComputeCommandEncoder::waitForFence(const Fence* fence) {
  passFence(this, "waitForFence", fence, &Hazards::waitFor);
}
