#include "metal/commands/encoder.hpp"

namespace metalloid::runtime {

State<MTL::CommandEncoder>::State(CommandBuffer& target)
    : DeviceChild(target.device), commands(target), keepAlive_(retained(handleOf(target))) {
  commands.encode("making an encoder", [this] {
    if (commands.openEncoder) fail("the previous encoder has not ended");
    commands.openEncoder = this;
    isOpen = true;
    // To tell which encoder failed, each needs steps of its own.
    const bool isTracked = (commands.errorOptions & MTL::CommandBufferErrorOptionEncoderExecutionStatus) ||
                           check::mode() != check::Mode::Off;
    isTracked ? commands.steps.emplace_back() : commands.step();
    firstStep_ = commands.steps.size() - 1;
    if (isTracked) info_ = commands.encoderInfos.emplace_back(make<MTL::CommandBufferEncoderInfo>());
  });
}

State<MTL::CommandEncoder>::~State() {
  if (!isOpen || commands.isCommitted()) return;
  shielded([this] {
    commands.setError("endEncoding", Error("an encoder was released before it ended"));
    if (check::validatesCalls())
      commands.report({{.kind = "encoder not ended",
                        .message = "an encoder was released before it ended, for which a Mac aborts the program",
                        .advice = "call endEncoding, also where the command buffer is never committed"}});
  });
  commands.openEncoder = nullptr;
}

void State<MTL::CommandEncoder>::addSignpost(const NS::String* name) {
  if (info_ && isOpen) stateOf(info_).signposts.emplace_back(makeString(textOf(name)));
}

// Commands run one after another, so every sample has a barrier.
void State<MTL::CommandEncoder>::sample(const MTL::CounterSampleBuffer* buffer, size_t index) {
  auto& state = required(buffer, "sample buffer");
  commands.hold(state, "sample buffer");
  commands.batch().commands.emplace_back(engine::Timestamp{state.at({index, 1}).data()});
  commands.takesTimestamps = true;
}

void State<MTL::CommandEncoder>::attach(std::vector<SampleAttachment> attachments) {
  attachments_ = std::move(attachments);
  for (const auto& [buffer, atStart, atEnd] : attachments_)
    if (atStart != MTL::CounterDontSample) sample(buffer.get(), atStart);
}

void State<MTL::CommandEncoder>::close() {
  commands.openEncoder = nullptr;
  isOpen = false;
  end();
  commands.report(commands.hazards.endEncoder());
  for (const auto& [buffer, atStart, atEnd] : attachments_)
    if (atEnd != MTL::CounterDontSample) sample(buffer.get(), atEnd);
  if (!info_) return;
  stateOf(info_).setLabel(label().get());
  stateOf(info_).steps = {firstStep_, commands.steps.size()};
  commands.steps.emplace_back();
}

Range readIndirectly(CommandBuffer& commands, const MTL::Buffer* buffer, uint64_t offset, uint64_t size) {
  State<MTL::Buffer>& state = required(buffer, "indirect buffer");
  if (offset % 4 != 0) fail("the offset {} in the indirect buffer is not a multiple of 4", offset);
  commands.hold(state, "indirect buffer");
  commands.use(state, checkedRange(state, offset, size, "indirect buffer"), false);
  const Range addresses{state.address + offset, state.address + offset + size};
  commands.hazards.use(state, addresses, false);
  return addresses;
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_DEVICE_CHILD(MTL::CommandEncoder)

void MTL::CommandEncoder::endEncoding() {
  encoding(this, "endEncoding", [](auto& self) { self.close(); });
}

void MTL::CommandEncoder::pushDebugGroup(const NS::String* name) {
  with(this, [&](auto& self) { handleOf(self.commands)->pushDebugGroup(name); });
}

void MTL::CommandEncoder::popDebugGroup() {
  with(this, [](auto& self) { handleOf(self.commands)->popDebugGroup(); });
}

void MTL::CommandEncoder::insertDebugSignpost(const NS::String* name) {
  with(this, [&](auto& self) { self.addSignpost(name); });
}
