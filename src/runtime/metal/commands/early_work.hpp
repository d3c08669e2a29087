// Work that a device has been given before its command buffer was committed.
//
// Nothing can show that, as long as the host cannot reach its buffers and there is no other queue. This keeps watch for
// the queue that is made meanwhile.
#pragma once

#include "engine/batch.hpp"

#include <mutex>

namespace metalloid::runtime {

class Scheduler;

class EarlyWork {
public:
  void addQueue() { ++queues_; }
  void removeQueue() { --queues_; }
  // The program has an address or a stream, and so may reach any buffer at any time.
  void forbid() { isForbidden_ = true; }

  // Notes these uses of private buffers, unless something else could reach them.
  bool admit(const Scheduler& scheduler, std::span<const engine::Use> uses);
  // Its command buffer has been committed.
  void settle();

  // Throws an Error if another queue's work with these uses should have come first.
  void requireApart(const Scheduler& scheduler, std::span<const engine::Use> uses);

private:
  std::atomic<unsigned> queues_ = 0;
  std::atomic<bool> isForbidden_ = false;
  std::atomic<const Scheduler*> owner_ = nullptr;
  std::mutex mutex_;
  std::vector<engine::Use> uses_;
};

} // namespace metalloid::runtime
