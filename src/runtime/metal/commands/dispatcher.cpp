#include "metal/commands/dispatcher.hpp"

#include "metal/commands/encoder.hpp"
#include "metal/resources/tensor.hpp"
#include "support/apple_gpu.hpp"

namespace metalloid::runtime {

size_t checkedIndex(size_t index) {
  if (index >= slotCount) fail("the index is {}, and the last is {}", index, slotCount - 1);
  return index;
}

void requireOffset(const State<MTL::Buffer>& buffer, uint64_t offset, size_t index) {
  if (offset > buffer.length())
    fail("the offset {} is past the end of the buffer at index {}, which has {} bytes", offset, index, buffer.length());
}

uint32_t checkedThreadgroupLength(size_t length) {
  if (length % 16 != 0) fail("the length of threadgroup memory is {}, and must be a multiple of 16", length);
  if (length > maxThreadgroupMemory)
    fail("the length of threadgroup memory is {}, and the limit is {}", length, maxThreadgroupMemory);
  return length;
}

// Programs may rely on the order of a concurrent encoder's dispatches, unless they asked for an Apple GPU's ways.
Dispatcher::Dispatcher(CommandBuffer& commands, bool isConcurrent)
    : checked_(isConcurrent), commands_(commands), overlaps_(isConcurrent && isAppleGpuChosen()) {}

void Dispatcher::setPipeline(const MTL::ComputePipelineState* handle) {
  auto& state = required(handle, "pipeline");
  if (&state != bound.pipeline) commands_.hold(state, "pipeline");
  bound.pipeline = &state;
}

void Dispatcher::setBuffer(const MTL::Buffer* handle, uint64_t offset, size_t index) {
  Slot& slot = bound.slots[checkedIndex(index)];
  State<MTL::Buffer>* buffer = handle ? &stateOf(handle) : nullptr;
  if (!buffer || buffer != slot.buffer) {
    if (buffer) commands_.hold(*buffer, "buffer");
    slot = {.buffer = buffer};
  }
  if (!buffer) return;
  requireOffset(*buffer, offset, index);
  slot.binding = {buffer->address + offset, buffer->length() - offset};
}

void Dispatcher::setBufferOffset(uint64_t offset, size_t index) {
  State<MTL::Buffer>* buffer = bound.slots[checkedIndex(index)].buffer;
  if (!buffer) fail("no buffer is bound at index {}", index);
  setBuffer(handleOf(*buffer), offset, index);
}

void Dispatcher::setBytes(const void* bytes, size_t length, size_t index) {
  constexpr size_t capacity = engine::Scratch::capacity, alignment = 64;
  Slot& slot = bound.slots[checkedIndex(index)];
  if (length > capacity) fail("the length is {}, and the limit is {}", length, capacity);
  if (length > 0 && !bytes) fail("the bytes are null");
  std::vector<engine::Scratch>& all = commands_.batch().scratch;
  if (all.empty() || all.back().used + length > capacity) all.push_back(commands_.engine().allocateScratch());
  engine::Scratch& scratch = all.back();
  std::byte* copy = scratch.host() + scratch.used;
  std::copy_n(static_cast<const std::byte*>(bytes), length, copy);
  slot = {.binding = {scratch.block.address() + scratch.used, length, copy}, .scratch = uint32_t(all.size() - 1)};
  scratch.used = roundUp(scratch.used + length, alignment);
}

void Dispatcher::setThreadgroupMemoryLength(size_t length, size_t index) {
  bound.threadgroupLengths[checkedIndex(index)] = checkedThreadgroupLength(length);
}

void Dispatcher::carryOver() {
  for (size_t index = 0; index < slotCount; ++index) {
    Slot& slot = bound.slots[index];
    slot.noted = Access::None;
    if (slot.binding.bytes) setBytes(slot.binding.bytes, slot.binding.length, index);
  }
}

void Dispatcher::passBarrier() {
  followsBarrier_ = true;
  checked_.passBarrier();
}

void Dispatcher::passBarrier(const State<MTL::Allocation>& resource) {
  followsBarrier_ = true;
  checked_.passBarrier((resource.referent ? *resource.referent : resource).checked);
}

void Dispatcher::dispatch(const Grid& grid) {
  const auto& state = pipeline();
  if (grid.isEmpty()) return;
  engine::Dispatch dispatch{.groupSize = state.checkedGroupSize(grid.groupSize)};
  const std::array<uint64_t, 3> counts{grid.size.width, grid.size.height, grid.size.depth};
  for (size_t axis = 0; axis < 3; ++axis)
    if (__builtin_mul_overflow(counts[axis], grid.isInThreadgroups ? dispatch.groupSize[axis] : 1,
                               &dispatch.threads[axis]))
      fail("the grid has more than {} threads along {}", UINT32_MAX, "xyz"[axis]);
  add(dispatch);
}

void Dispatcher::dispatchIndirect(const MTL::Buffer* handle, uint64_t offset, MTL::Size groupSize) {
  const auto& state = pipeline();
  const Range counts = readIndirectly(commands_, handle, offset, sizeof(ir::Extent));
  const ir::Extent threads = state.checkedGroupSize(groupSize);
  add({.threads = threads, .groupSize = threads, .indirectAddress = counts.begin});
}

State<MTL::ComputePipelineState>& Dispatcher::pipeline() const {
  if (!bound.pipeline) fail("no pipeline has been set");
  return *bound.pipeline;
}

void Dispatcher::noteUse(Slot& slot, Access access) {
  if (!slot.buffer || access <= slot.noted) return;
  // A kernel may index backwards from its offset.
  commands_.use(*slot.buffer, {0, slot.buffer->length()}, access == Access::Write, checkMode_ != check::Mode::Off);
  slot.noted = access;
}

ir::Binding Dispatcher::bindBuffer(const ir::Argument& argument, passes::ArgumentUse use) {
  Slot& slot = bound.slots[checkedIndex(argument.index)];
  // Whether the kernel reaches a use of an unbound buffer shows only when it runs.
  if (slot.binding.address == 0 || (!use.read && !use.written)) return slot.binding;
  if (argument.dataType == MTL::DataTypeTensor) requireTensor(slot.buffer, argument);
  // The program's own memory need be no better aligned than malloc leaves it.
  const uint64_t slack = slot.buffer ? slot.buffer->address & -alignof(std::max_align_t) : 0;
  if (((slot.binding.address - slack) & (argument.alignment - 1)) != 0)
    fail("the offset of '{}' at index {} is not a multiple of its alignment, {}", argument.name, argument.index,
         argument.alignment);
  if (argument.isReference && slot.binding.length < argument.dataSize)
    fail("'{}' at index {} needs {} bytes, and has {}", argument.name, argument.index, argument.dataSize,
         slot.binding.length);
  noteUse(slot, use.written ? Access::Write : Access::Read);
  return slot.binding;
}

void Dispatcher::bindArguments(const passes::PreparedKernel& kernel, std::vector<ir::Binding>& bindings) {
  uint64_t threadgroupMemory = kernel.threadgroupMemory;
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const ir::Argument& argument = kernel.arguments[i];
    switch (ir::tableOf(argument.kind)) {
    case ir::ArgumentTable::Buffers: bindings.push_back(bindBuffer(argument, kernel.uses[i])); break;
    case ir::ArgumentTable::Textures:
    case ir::ArgumentTable::Samplers: fail("'{}' needs a texture or a sampler, and none is bound", argument.name);
    case ir::ArgumentTable::ThreadgroupMemory:
      bindings.push_back({.length = bound.threadgroupLengths[checkedIndex(argument.index)]});
      threadgroupMemory += bindings.back().length;
      break;
    }
  }
  if (threadgroupMemory > maxThreadgroupMemory)
    fail("kernel '{}' would have {} bytes of threadgroup memory, and the limit is {}", kernel.name, threadgroupMemory,
         maxThreadgroupMemory);
  if (!kernel.followsPointers) return;
  followsPointers = true;
  // A bound buffer is resident, so a kernel may also reach it by its address.
  for (Slot& slot : bound.slots)
    if (slot.buffer && slot.buffer->isAddressKnown) noteUse(slot, Access::Write);
}

void Dispatcher::add(engine::Dispatch dispatch) {
  if (commands_.isRefused()) return;
  engine::Batch& batch = commands_.batch();
  const passes::PreparedKernel& kernel = pipeline().pipeline.prepared();
  dispatch.pipeline = &pipeline().pipeline;
  dispatch.firstBinding = batch.bindings.size();
  dispatch.isConcurrent = !std::exchange(followsBarrier_, false) && overlaps_;
  const check::Mode before = std::exchange(checkMode_, pipeline().checkMode());
  // What a checked dispatch noted has left the bytes that an unchecked one writes unmarked.
  if (before != checkMode_)
    for (Slot& slot : bound.slots) slot.noted = Access::None;
  bindArguments(kernel, batch.bindings);
  dispatch.mayReachAliases = std::ranges::any_of(kernel.arguments, [&](const ir::Argument& argument) {
    const Slot& slot = bound.slots[argument.index];
    return slot.buffer && slot.binding.address != slot.buffer->address &&
           (slot.buffer->heap || slot.buffer->isAddressKnown);
  });
  if (checkMode_ != check::Mode::Off)
    checked_.supervise(dispatch, batch, pipeline().checked, checkMode_, [&](uint32_t index) {
      return bound.slots[index].buffer ? &bound.slots[index].buffer->checked : nullptr;
    });
  if (kernel.logs) dispatch.logAddress = commands_.logAddress();

  // Compiling now keeps it out of the device's time. An indirect dispatch most likely needs the same code.
  const ir::Launch launch = batch.launchOf(dispatch);
  const engine::Code& code = dispatch.pipeline->codeFor(launch);
  const bool isIndirect = dispatch.indirectAddress != 0;
  dispatch.code = isIndirect ? nullptr : &code;
  batch.isIndirect |= isIndirect;

  for (size_t i = 0; i < launch.bindings.size(); ++i)
    if (launch.bindings[i].bytes && (kernel.uses[i].read || kernel.uses[i].written) &&
        (isIndirect || !code.variant().isInline(i)))
      batch.scratch[bound.slots[kernel.arguments[i].index].scratch].isReadInPlace = true;
  batch.commands.emplace_back(dispatch);
}

} // namespace metalloid::runtime
