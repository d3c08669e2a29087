#include "metal/commands/indirect_commands.hpp"

#include "foundation/probe.hpp"

namespace metalloid::runtime {

using CommandList = State<MTL::IndirectCommandBuffer>;

template <>
struct State<MTL::IndirectCommandBufferDescriptor> : Copyable<MTL::IndirectCommandBufferDescriptor>,
                                                     IndirectSettings {};

template <> struct State<MTL::IndirectComputeCommand> : Object {
  State(const MTL::IndirectCommandBuffer* owner, size_t place) : list(retained(owner)), index(place) {}

  const Ref<MTL::IndirectCommandBuffer> list;
  const size_t index;
};

namespace {

// The body of a public method of a command.
template <class Body>
void changing(const MTL::IndirectComputeCommand* command, Body body, const char* call = __builtin_FUNCTION()) {
  const auto locked = [&](auto& self) {
    CommandList& list = stateOf(self.list);
    // Letting go of a buffer may call the program, which must not find the list locked.
    IndirectCommand before;
    const std::lock_guard lock(list.mutex);
    before = list.commands[self.index];
    body(list.commands[self.index], list.settings);
  };
  with(command, locked, call);
}

// A Mac would have no room for what the descriptor left out. Here there is, so the command works all the same.
void warnUnless(bool isAllowed, const char* call, const char* setting) {
  if (!isAllowed) explainOnce(call, fmt::format("the indirect command buffer's {} does not allow this", setting));
}

void setGrid(const MTL::IndirectComputeCommand* handle, const Grid& grid, const char* call = __builtin_FUNCTION()) {
  const auto type = grid.isInThreadgroups ? MTL::IndirectCommandTypeConcurrentDispatch
                                          : MTL::IndirectCommandTypeConcurrentDispatchThreads;
  const auto set = [&](IndirectCommand& command, const IndirectSettings& settings) {
    warnUnless(settings.commandTypes & type, call, "commandTypes");
    command.grid = grid;
  };
  changing(handle, set, call);
}

void run(const IndirectCommand& command, Dispatcher& dispatcher) {
  if (command.pipeline) {
    if (!command.pipeline->supportIndirectCommandBuffers())
      fail("the pipeline's descriptor did not have supportIndirectCommandBuffers");
    dispatcher.setPipeline(command.pipeline.get());
  }
  for (size_t index = 0; index < command.slots.size(); ++index) {
    const auto& [buffer, offset, threadgroupLength] = command.slots[index];
    if (buffer) dispatcher.setBuffer(buffer.get(), offset, index);
    if (threadgroupLength != 0) dispatcher.setThreadgroupMemoryLength(threadgroupLength, index);
  }
  dispatcher.dispatch(command.grid);
}

} // namespace

IndirectCommand::Slot& IndirectCommand::slotAt(size_t index) {
  if (checkedIndex(index) >= slots.size()) slots.resize(index + 1);
  return slots[index];
}

void CommandList::requireRange(NS::Range range) const {
  if (range.location > commands.size() || range.length > commands.size() - range.location)
    fail("{} commands from index {} pass the end of the indirect command buffer, which has {}", range.length,
         range.location, commands.size());
}

std::vector<IndirectCommand> CommandList::read(NS::Range range) {
  requireRange(range);
  const std::lock_guard lock(mutex);
  const auto part = std::span(commands).subspan(range.location, range.length);
  return {part.begin(), part.end()};
}

void CommandList::write(size_t first, std::vector<IndirectCommand> replacements) {
  const std::lock_guard lock(mutex);
  std::ranges::swap_ranges(replacements, std::span(commands).subspan(first));
}

void CommandList::reset(NS::Range range) {
  requireRange(range);
  write(range.location, std::vector<IndirectCommand>(range.length));
}

void CommandList::replay(NS::Range range, const Dispatcher::Bindings& inherited, Dispatcher& dispatcher) {
  requireRange(range);
  if (settings.inheritBuffers) dispatcher.bound = inherited;
  dispatcher.bound.pipeline = settings.inheritPipelineState ? inherited.pipeline : nullptr;
  dispatcher.carryOver();
  const Dispatcher::Bindings start = dispatcher.bound;
  const std::lock_guard lock(mutex);
  for (size_t index = range.location; index < range.Max(); ++index) try {
      const IndirectCommand& command = commands[index];
      if (command.hasBarrier) dispatcher.passBarrier();
      if (command.grid.isEmpty()) continue;
      dispatcher.bound = start;
      run(command, dispatcher);
    } catch (const engine::Failure&) {
      throw;
    } catch (const Error& problem) {
      fail("command {}: {}", index, problem.what());
    }
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(MTL::IndirectCommandBufferDescriptor)
METALLOID_PROPERTY(MTL::IndirectCommandBufferDescriptor, MTL::IndirectCommandType, commandTypes, setCommandTypes)
METALLOID_PROPERTY(MTL::IndirectCommandBufferDescriptor, bool, inheritPipelineState, setInheritPipelineState)
METALLOID_PROPERTY(MTL::IndirectCommandBufferDescriptor, bool, inheritBuffers, setInheritBuffers)
METALLOID_PROPERTY(MTL::IndirectCommandBufferDescriptor, NS::UInteger, maxKernelBufferBindCount,
                   setMaxKernelBufferBindCount)
METALLOID_PROPERTY(MTL::IndirectCommandBufferDescriptor, NS::UInteger, maxKernelThreadgroupMemoryBindCount,
                   setMaxKernelThreadgroupMemoryBindCount)
METALLOID_PROPERTY(MTL::IndirectCommandBufferDescriptor, NS::UInteger, maxVertexBufferBindCount,
                   setMaxVertexBufferBindCount)
METALLOID_PROPERTY(MTL::IndirectCommandBufferDescriptor, NS::UInteger, maxFragmentBufferBindCount,
                   setMaxFragmentBufferBindCount)
METALLOID_PROPERTY(MTL::IndirectCommandBufferDescriptor, bool, supportRayTracing, setSupportRayTracing)
METALLOID_PROPERTY(MTL::IndirectCommandBufferDescriptor, bool, supportDynamicAttributeStride,
                   setSupportDynamicAttributeStride)

MTL::IndirectCommandBuffer* MTL::Device::newIndirectCommandBuffer(const IndirectCommandBufferDescriptor* descriptor,
                                                                  NS::UInteger maxCommandCount,
                                                                  ResourceOptions options) {
  return with(this, [&](auto& self) {
    constexpr uint64_t length = engine::bufferAlignment;
    const IndirectSettings& settings = required(descriptor, "descriptor");
    if (maxCommandCount == 0 || maxCommandCount > UINT32_MAX)
      fail("maxCommandCount is {}, and must be from 1 to {}", maxCommandCount, UINT32_MAX);
    requirePossible(this, length, options);
    auto list = resourceOver<IndirectCommandBuffer>(this, self.engine.allocate(length, nullptr), length, options);
    stateOf(list).settings = settings;
    stateOf(list).commands.resize(maxCommandCount);
    return owned(std::move(list));
  });
}

METALLOID_GETTER(MTL::IndirectCommandBuffer, NS::UInteger, size, self.commands.size())
METALLOID_GETTER(MTL::IndirectCommandBuffer, MTL::ResourceID, gpuResourceID, {self.address})

MTL::IndirectComputeCommand* MTL::IndirectCommandBuffer::indirectComputeCommand(NS::UInteger index) {
  return with(this, [&](auto& self) {
    return autoreleased(make<IndirectComputeCommand>(this, checkedPlace(index, self.commands.size())));
  });
}

void MTL::IndirectCommandBuffer::reset(NS::Range range) {
  with(this, [&](auto& self) { self.reset(range); });
}

void MTL::IndirectComputeCommand::setComputePipelineState(const ComputePipelineState* state) {
  changing(this, [&](IndirectCommand& command, const IndirectSettings& settings) {
    required(state, "pipeline");
    warnUnless(!settings.inheritPipelineState, "setComputePipelineState", "inheritPipelineState");
    command.pipeline = retained(state);
  });
}

void MTL::IndirectComputeCommand::setKernelBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index) {
  changing(this, [&](IndirectCommand& command, const IndirectSettings& settings) {
    if (buffer) requireOffset(stateOf(buffer), offset, index);
    IndirectCommand::Slot& slot = command.slotAt(index);
    warnUnless(!settings.inheritBuffers, "setKernelBuffer", "inheritBuffers");
    warnUnless(index < settings.maxKernelBufferBindCount, "setKernelBuffer", "maxKernelBufferBindCount");
    slot = {retained(buffer), offset, slot.threadgroupLength};
  });
}

void MTL::IndirectComputeCommand::setKernelBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger /*stride*/,
                                                  NS::UInteger index) {
  setKernelBuffer(buffer, offset, index);
}

void MTL::IndirectComputeCommand::setThreadgroupMemoryLength(NS::UInteger length, NS::UInteger index) {
  changing(this, [&](IndirectCommand& command, const IndirectSettings& settings) {
    command.slotAt(index).threadgroupLength = checkedThreadgroupLength(length);
    warnUnless(index < settings.maxKernelThreadgroupMemoryBindCount, "setThreadgroupMemoryLength",
               "maxKernelThreadgroupMemoryBindCount");
  });
}

void MTL::IndirectComputeCommand::concurrentDispatchThreadgroups(Size threadgroupsPerGrid, Size threadsPerThreadgroup) {
  setGrid(this, {threadgroupsPerGrid, threadsPerThreadgroup, true});
}

void MTL::IndirectComputeCommand::concurrentDispatchThreads(Size threadsPerGrid, Size threadsPerThreadgroup) {
  setGrid(this, {threadsPerGrid, threadsPerThreadgroup, false});
}

void MTL::IndirectComputeCommand::setBarrier() {
  changing(this, [](IndirectCommand& command, const IndirectSettings&) { command.hasBarrier = true; });
}

void MTL::IndirectComputeCommand::clearBarrier() {
  changing(this, [](IndirectCommand& command, const IndirectSettings&) { command.hasBarrier = false; });
}

void MTL::IndirectComputeCommand::reset() {
  changing(this, [](IndirectCommand& command, const IndirectSettings&) { command = {}; });
}
