#include "metal/commands/command_queue.hpp"

#include <Metalloid/Metalloid.hpp>

namespace metalloid::runtime {

constexpr size_t defaultQueueCapacity = 64;

template <> struct State<MTL::CommandBufferDescriptor> : Copyable<MTL::CommandBufferDescriptor> {
  bool retainedReferences = true;
  MTL::CommandBufferErrorOption errorOptions = MTL::CommandBufferErrorOptionNone;
  Ref<MTL::LogState> logState;
};

template <> struct State<MTL::CommandQueueDescriptor> : Copyable<MTL::CommandQueueDescriptor> {
  NS::UInteger maxCommandBufferCount = defaultQueueCapacity;
  Ref<MTL::LogState> logState;
};

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(MTL::CommandBufferDescriptor)
METALLOID_PROPERTY(MTL::CommandBufferDescriptor, bool, retainedReferences, setRetainedReferences)
METALLOID_PROPERTY(MTL::CommandBufferDescriptor, MTL::CommandBufferErrorOption, errorOptions, setErrorOptions)
METALLOID_OBJECT_PROPERTY(MTL::CommandBufferDescriptor, MTL::LogState, logState, setLogState, retained)

METALLOID_ALLOC_AND_INIT(MTL::CommandQueueDescriptor)
METALLOID_PROPERTY(MTL::CommandQueueDescriptor, NS::UInteger, maxCommandBufferCount, setMaxCommandBufferCount)
METALLOID_OBJECT_PROPERTY(MTL::CommandQueueDescriptor, MTL::LogState, logState, setLogState, retained)

MTL::CommandQueue* MTL::Device::newCommandQueue() { return newCommandQueue(defaultQueueCapacity); }

MTL::CommandQueue* MTL::Device::newCommandQueue(NS::UInteger maxCommandBufferCount) {
  return with(this, [&](auto& self) {
    if (maxCommandBufferCount == 0) metalloid::fail("maxCommandBufferCount is 0");
    return owned(make<CommandQueue>(this, maxCommandBufferCount, self.engine.newStream()));
  });
}

MTL::CommandQueue* MTL::Device::newCommandQueue(const CommandQueueDescriptor* descriptor) {
  CommandQueue* queue =
      with(this, [&](auto&) { return newCommandQueue(required(descriptor, "descriptor").maxCommandBufferCount); });
  with(queue, [&](auto& made) { made.logState = retained(descriptor->logState()); });
  return queue;
}

MTL::CommandQueue* Metalloid::newCommandQueueOnStream(MTL::Device* device, void* stream) {
  return shielded([&] {
    auto borrowed = required(device, "device").engine.borrowStream(stream);
    stateOf(device).earlyWork.forbid();
    return owned(make<MTL::CommandQueue>(device, defaultQueueCapacity, std::move(borrowed)));
  });
}

METALLOID_DEVICE_CHILD(MTL::CommandQueue)

MTL::CommandBuffer* MTL::CommandQueue::commandBuffer() {
  return with(this, [this](auto& self) {
    self.scheduler().waitForRoom();
    return autoreleased(make<CommandBuffer>(this));
  });
}

MTL::CommandBuffer* MTL::CommandQueue::commandBuffer(const CommandBufferDescriptor* descriptor) {
  CommandBuffer* commands =
      !descriptor || descriptor->retainedReferences() ? commandBuffer() : commandBufferWithUnretainedReferences();
  with(commands, [&](auto& made) {
    made.errorOptions = descriptor->errorOptions();
    if (descriptor->logState()) made.logState = retained(descriptor->logState());
  });
  return commands;
}

// It holds what it uses all the same, which costs little.
MTL::CommandBuffer* MTL::CommandQueue::commandBufferWithUnretainedReferences() {
  CommandBuffer* commands = commandBuffer();
  with(commands, [](auto& made) { made.retainsReferences = false; });
  return commands;
}

void MTL::CommandQueue::addResidencySet(const ResidencySet* set) {
  with(this, [&](auto& self) {
    const std::lock_guard lock(self.mutex);
    if (set && std::ranges::count(self.residencySets, retained(set)) == 0) self.residencySets.push_back(retained(set));
  });
}

void MTL::CommandQueue::removeResidencySet(const ResidencySet* set) {
  with(this, [&](auto& self) {
    const auto removed = retained(set);
    const std::lock_guard lock(self.mutex);
    std::erase(self.residencySets, removed);
  });
}

void MTL::CommandQueue::addResidencySets(const ResidencySet* const sets[], NS::UInteger count) {
  for (const ResidencySet* set : listed(sets, count)) addResidencySet(set);
}

void MTL::CommandQueue::removeResidencySets(const ResidencySet* const sets[], NS::UInteger count) {
  for (const ResidencySet* set : listed(sets, count)) removeResidencySet(set);
}
