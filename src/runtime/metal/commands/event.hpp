#pragma once

#include "metal/device.hpp"
#include "objc/dispatch/task_queue.hpp"

#include <condition_variable>
#include <map>

namespace metalloid::runtime {

template <> struct State<MTL::Event> : DeviceChild {
  using DeviceChild::DeviceChild;

  uint64_t value();

  // A command buffer's signal never lowers the value. The host's may.
  void signal(uint64_t value, bool mayLower);

  // Shows a signal that is yet to come to the handlers that it waits for, since they may wait for it in turn.
  void preview(uint64_t value, const TaskQueue& handlers);

  // Calls `action` on the thread that brings the value to `target` or beyond, which may be this one.
  void whenReached(uint64_t target, std::function<void()> action);
  bool waitUntil(uint64_t target, std::chrono::milliseconds patience);

private:
  uint64_t visibleValue() const;

  std::mutex mutex_;
  std::condition_variable changed_;
  uint64_t value_ = 0;
  std::multimap<uint64_t, std::function<void()>> actions_;
  std::multimap<uint64_t, TaskQueue> previews_;
};

// A queue runs its commands in order, which is all that a fence asks for.
template <> struct State<MTL::Fence> : DeviceChild {
  using DeviceChild::DeviceChild;
};

} // namespace metalloid::runtime
