#include "metal/commands/dispatcher.hpp"

#include "metal/commands/encoder.hpp"
#include "metal/commands/validation.hpp"
#include "metal/resources/tensor.hpp"
#include "metal/textures/texture.hpp"
#include "support/apple_gpu.hpp"

namespace metalloid::runtime {
namespace {

template <class Element> Element& grownTo(std::vector<Element>& table, size_t index) {
  if (index >= table.size()) table.resize(index + 1);
  return table[index];
}

// The binding is not empty.
engine::Scratch& scratchOf(const ir::Binding& binding, engine::Batch& batch) {
  return *std::find_if(batch.scratch.rbegin(), batch.scratch.rend(), [&](const engine::Scratch& scratch) {
    return binding.address - scratch.block.address() < scratch.used;
  });
}

} // namespace

size_t checkedIndex(size_t index, ir::ArgumentTable table) {
  if (index > ir::lastIndexOf(table)) fail("the index is {}, and the last is {}", index, ir::lastIndexOf(table));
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
Dispatcher::Dispatcher(CommandBuffer& commands, bool isConcurrent, const Bindings* ofEncoder,
                       std::shared_ptr<Declared> declared)
    : inherited(ofEncoder), declared_(std::move(declared)), checked_(isConcurrent), commands_(commands),
      overlaps_(isConcurrent && isAppleGpuChosen()) {}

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
  Slot& slot = bound.slots[checkedIndex(index)];
  if (length > engine::Scratch::capacity)
    fail("the length is {}, and the limit is {}", length, engine::Scratch::capacity);
  if (length > 0 && !bytes) fail("the bytes are null");
  slot = {.binding = copyToScratch(bytes, length)};
}

void Dispatcher::setThreadgroupMemoryLength(size_t length, size_t index) {
  bound.threadgroupLengths[checkedIndex(index)] = checkedThreadgroupLength(length);
}

void Dispatcher::setTexture(const MTL::Texture* handle, size_t index) {
  TextureSlot& slot = grownTo(bound.textures, checkedIndex(index, ir::ArgumentTable::Textures));
  State<MTL::Texture>* texture = handle ? &stateOf(handle) : nullptr;
  if (texture == slot.texture) return;
  if (texture) commands_.hold(*texture, "texture");
  slot = {texture};
}

void Dispatcher::setSampler(const ir::SamplerSettings& settings, size_t index) {
  grownTo(bound.samplers, checkedIndex(index, ir::ArgumentTable::Samplers)) = settings;
}

void Dispatcher::carryOver() {
  forgetUses();
  for (Slot& slot : bound.slots)
    if (slot.binding.bytes) slot.binding = copyToScratch(slot.binding.bytes, slot.binding.length);
}

void Dispatcher::passBarrier() {
  followsBarrier_ = true;
  checked_.passBarrier();
}

void Dispatcher::passBarrier(const State<MTL::Allocation>& resource) {
  followsBarrier_ = true;
  checked_.passBarrier((resource.referent ? *resource.referent : resource).checked);
}

void Dispatcher::passTextureBarrier() {
  // Which textures a kernel reaches through an argument buffer is not known.
  if (followsPointers) return passBarrier();
  followsBarrier_ = true;
  for (const auto* texture : std::exchange(checkedTextures_, {})) passBarrier(*texture);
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

State<MTL::Texture>* Dispatcher::textureAt(size_t index) const {
  return index < bound.textures.size() ? bound.textures[index].texture : nullptr;
}

// Null for what lies in scratch or in threadgroup memory.
State<MTL::Resource>* Dispatcher::resourceOf(const ir::Argument& argument) const {
  switch (argument.kind) {
  case ir::ArgumentKind::DeviceBuffer:
  case ir::ArgumentKind::ConstantBuffer: return bound.slots[argument.index].buffer;
  case ir::ArgumentKind::Texels: return textureAt(argument.index);
  case ir::ArgumentKind::Threadgroup:
  case ir::ArgumentKind::Texture:
  case ir::ArgumentKind::Sampler: return nullptr;
  }
  __builtin_unreachable();
}

void Dispatcher::noteUse(const State<MTL::Resource>& resource, Access& noted, Access access) {
  if (access <= noted) return;
  // A kernel may index backwards from its offset.
  commands_.use(resource, {0, resource.length()}, access == Access::Write, checkMode_ != check::Mode::Off);
  noted = access;
}

void Dispatcher::forgetUses() {
  for (Slot& slot : bound.slots) slot.noted = Access::None;
  for (TextureSlot& slot : bound.textures) slot.noted = Access::None;
}

ir::Binding Dispatcher::copyToScratch(const void* bytes, size_t length) {
  constexpr size_t alignment = 64;
  std::vector<engine::Scratch>& all = commands_.batch().scratch;
  if (all.empty() || all.back().used + length > engine::Scratch::capacity)
    all.push_back(commands_.engine().allocateScratch());
  engine::Scratch& scratch = all.back();
  const size_t offset = std::exchange(scratch.used, roundUp(scratch.used + length, alignment));
  std::copy_n(static_cast<const std::byte*>(bytes), length, scratch.host() + offset);
  return {scratch.block.address() + offset, length, scratch.host() + offset};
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
  if (slot.buffer) noteUse(*slot.buffer, slot.noted, use.written ? Access::Write : Access::Read);
  return slot.binding;
}

// A texture is two arguments: its record, and its texels.
ir::Binding Dispatcher::bindTexture(const ir::Argument& argument, passes::ArgumentUse use) {
  const State<MTL::Texture>* texture = textureAt(argument.index);
  if (argument.kind == ir::ArgumentKind::Texture) {
    const ir::TextureRecord record = texture ? texture->record() : ir::TextureRecord();
    return copyToScratch(&record, sizeof record);
  }
  if (!texture) return {};
  if (use.read || use.written) {
    checkSuited(*texture, pipeline().pipeline.prepared(), argument.index, use);
    noteUse(*texture, bound.textures[argument.index].noted, use.written ? Access::Write : Access::Read);
    if (checkMode_ != check::Mode::Off) checkedTextures_.push_back(texture);
  }
  return {texture->address, texture->length()};
}

ir::Binding Dispatcher::bindSampler(const ir::Argument& argument) {
  const uint64_t word = grownTo(bound.samplers, argument.index).word();
  return copyToScratch(&word, sizeof word);
}

void Dispatcher::bindArguments(const passes::PreparedKernel& kernel, std::vector<ir::Binding>& bindings) {
  uint64_t threadgroupMemory = kernel.threadgroupMemory;
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const ir::Argument& argument = kernel.arguments[i];
    switch (ir::tableOf(argument.kind)) {
    case ir::ArgumentTable::Buffers: bindings.push_back(bindBuffer(argument, kernel.uses[i])); break;
    case ir::ArgumentTable::Textures: bindings.push_back(bindTexture(argument, kernel.uses[i])); break;
    case ir::ArgumentTable::Samplers: bindings.push_back(bindSampler(argument)); break;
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
  // A bound resource is resident, so a kernel may also reach it by its address.
  for (Slot& slot : bound.slots)
    if (slot.buffer && slot.buffer->isAddressKnown) noteUse(*slot.buffer, slot.noted, Access::Write);
  for (TextureSlot& slot : bound.textures)
    if (slot.texture && slot.texture->isAddressKnown) noteUse(*slot.texture, slot.noted, Access::Write);
}

void Dispatcher::validate(engine::Dispatch& dispatch) {
  std::vector<check::Misuse> misuses;
  if (check::validatesCalls()) misuses = validateArguments(*this, commands_);
  if (checkMode_ == check::Mode::Off) return check::report(misuses);
  const auto allocationOf = [&](const ir::Argument& argument) {
    const State<MTL::Resource>* resource = resourceOf(argument);
    return resource ? &resource->checked : nullptr;
  };
  checked_.supervise(dispatch, commands_.batch(), pipeline().checked, checkMode_, allocationOf, std::move(misuses),
                     followsPointers ? residentFor(*this, commands_) : nullptr);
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
  if (before != checkMode_) forgetUses();
  bindArguments(kernel, batch.bindings);
  dispatch.mayReachAliases = std::ranges::any_of(kernel.arguments, [&](const ir::Argument& argument) {
    if (ir::tableOf(argument.kind) != ir::ArgumentTable::Buffers) return false;
    const Slot& slot = bound.slots[argument.index];
    return slot.buffer && slot.binding.address != slot.buffer->address &&
           (slot.buffer->heap || slot.buffer->isAddressKnown);
  });
  validate(dispatch);
  if (kernel.logs) dispatch.logAddress = commands_.logAddress();

  // Compiling now keeps it out of the device's time. An indirect dispatch most likely needs the same code.
  const ir::Launch launch = batch.launchOf(dispatch);
  const engine::Code& code = dispatch.pipeline->codeFor(launch);
  const bool isIndirect = dispatch.indirectAddress != 0;
  dispatch.code = isIndirect ? nullptr : &code;
  batch.isIndirect |= isIndirect;

  for (size_t i = 0; i < launch.bindings.size(); ++i)
    if (launch.bindings[i].bytes && launch.bindings[i].length > 0 && (kernel.uses[i].read || kernel.uses[i].written) &&
        (isIndirect || !code.variant().isInline(i)))
      scratchOf(launch.bindings[i], batch).isReadInPlace = true;
  batch.commands.emplace_back(dispatch);
}

} // namespace metalloid::runtime
