#pragma once

#include "engine/device.hpp"
#include "foundation/values.hpp"
#include "ir/intrinsics.hpp"
#include "metal/commands/early_work.hpp"
#include "support/apple_gpu.hpp"

#include <Metal/Metal.hpp>

namespace metalloid::runtime {

// Every device has these limits.
using ir::simdWidth, ir::maxThreadsPerThreadgroup, ir::maxThreadgroupMemory;
constexpr MTL::LanguageVersion newestLanguageVersion = MTL::LanguageVersion4_0;

// There is one for each engine device, and it is never destroyed.
template <> struct State<MTL::Device> : Object {
  explicit State(engine::Device& device);
  std::string description() const override { return Object::description() + " " + engine.facts().name; }

  engine::Device& engine;
  const std::optional<AppleGpu> appleGpu = chosenAppleGpu();
  NS::String* const name;
  MTL::Architecture* const architecture;
  EarlyWork earlyWork;
  std::atomic<size_t> allocatedSize = 0;
  std::atomic<bool> shouldMaximizeConcurrentCompilation = false;

  // Reading the GPU's clock delays each command buffer, so it stops if the program shows no interest in the times.
  bool shouldTime() { return timesWereRead || timedUnasked.fetch_add(1) < 64; }
  std::atomic<bool> timesWereRead = false;
  std::atomic<uint64_t> timedUnasked = 0;
};

// The base of what a device makes.
struct DeviceChild : Labelled {
  explicit DeviceChild(MTL::Device* maker) : device(maker) {}
  engine::Device& engine() const { return stateOf(device).engine; }

  MTL::Device* const device;
};

// The states of an array's elements, or none for null. Throws an Error if one is of another class.
template <class Public> std::vector<State<Public>*> elementsOf(const NS::Array* array, const char* what) {
  std::vector<State<Public>*> states;
  for (NS::UInteger index = 0; index < array->count(); ++index)
    if (!states.emplace_back(stateIf<Public>(array->object(index))))
      fail("element {} of the {} is of another class", index, what);
  return states;
}

} // namespace metalloid::runtime

#define METALLOID_DEVICE_CHILD(Class)                                                                                  \
  METALLOID_GETTER(Class, MTL::Device*, device, self.device)                                                           \
  METALLOID_LABEL(Class)
