#pragma once

#include "metal/commands/counters.hpp"
#include "metal/commands/diagnostics.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::CommandEncoder> : DeviceChild {
  explicit State(CommandBuffer& target);
  ~State() override;

  // As CommandBuffer::encode.
  template <class Body> void encode(const char* call, Body body) {
    commands.encode(call, [&] {
      if (!isOpen) fail("the encoder has ended");
      body();
    });
  }

  void addSignpost(const NS::String* name);

  void sample(const MTL::CounterSampleBuffer* buffer, size_t index);
  // Takes the samples that are for the encoder's start, and keeps the others for its end.
  void attach(std::vector<SampleAttachment> attachments);

  void close();

  CommandBuffer& commands;
  bool isOpen = false;

protected:
  virtual void end() {}
  // Those that hold its commands. The first and the last may hold other encoders' too.
  std::span<Step> ownSteps() const { return std::span(commands.steps).subspan(firstStep_); }

private:
  size_t firstStep_ = 0;
  std::vector<SampleAttachment> attachments_;
  Ref<MTL::CommandBufferEncoderInfo> info_;
  const Ref<MTL::CommandBuffer> keepAlive_;
};

// The body of a public method of an encoder.
template <class Encoder, class Body> void encoding(Encoder* encoder, const char* call, Body body) {
  with(encoder, [&](auto& self) { self.encode(call, [&] { body(self); }); });
}

template <class Encoder>
void passFence(Encoder* encoder, const char* call, const MTL::Fence* fence, void (Hazards::*note)(const MTL::Fence*)) {
  encoding(encoder, call, [&](auto& self) {
    required(fence, "fence");
    (self.commands.hazards.*note)(fence);
  });
}

// The addresses of the arguments that the current batch reads from a buffer. Throws an Error unless they are there.
Range readIndirectly(CommandBuffer& commands, const MTL::Buffer* buffer, uint64_t offset, uint64_t size);

} // namespace metalloid::runtime
