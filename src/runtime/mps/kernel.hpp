#pragma once

#include "metal/commands/command_buffer.hpp"

#include <MetalPerformanceShaders/MetalPerformanceShaders.hpp>

namespace metalloid::runtime {

template <> struct State<MPS::Kernel> : Labelled {
  Object* copy() override { return objc::duplicate(*this); }

  // Throws an Error unless it can add work to the command buffer now.
  void requireReadyFor(const CommandBuffer& commands) const;

  MTL::Device* device = nullptr;
  MPS::KernelOptions options = MPS::KernelOptionsNone;
};

// The body of a kernel's encodeToCommandBuffer, which is given the two states.
template <class Public, class Body> void encodeKernel(const Public* kernel, MTL::CommandBuffer* target, Body body) {
  with(target, [&](CommandBuffer& commands) {
    commands.encode("encodeToCommandBuffer", [&] {
      required(kernel, "kernel").requireReadyFor(commands);
      body(stateOf(kernel), commands);
    });
  });
}

// The body of a kernel's init, which is given its state.
template <class Public, class Body> Public* initKernel(Public* kernel, MTL::Device* device, Body body) {
  return initialised(static_cast<Public*>(kernel->Kernel::init(device)), body);
}

} // namespace metalloid::runtime
