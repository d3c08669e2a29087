#pragma once

#include "metal/scheduler.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::CommandQueue> : DeviceChild {
  State(MTL::Device* maker, size_t capacity, std::unique_ptr<engine::Stream> stream)
      : DeviceChild(maker), scheduler(Scheduler::create(stateOf(maker), capacity, std::move(stream))) {}
  ~State() override { scheduler->stop(); }

  std::vector<Ref<MTL::ResidencySet>> residencySetsNow() {
    const std::lock_guard lock(mutex);
    return residencySets;
  }

  const std::shared_ptr<Scheduler> scheduler;
  std::mutex mutex;
  std::vector<Ref<MTL::ResidencySet>> residencySets;
};

} // namespace metalloid::runtime
