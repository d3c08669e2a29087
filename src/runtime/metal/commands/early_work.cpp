#include "metal/commands/early_work.hpp"

#include "support/error.hpp"

namespace metalloid::runtime {

bool EarlyWork::admit(const Scheduler& scheduler, std::span<const engine::Use> uses) {
  const std::lock_guard lock(mutex_);
  if (queues_ != 1 || isForbidden_) return false;
  owner_ = &scheduler;
  uses_.insert(uses_.end(), uses.begin(), uses.end());
  return true;
}

void EarlyWork::settle() {
  const std::lock_guard lock(mutex_);
  owner_ = nullptr;
  uses_.clear();
}

void EarlyWork::requireApart(const Scheduler& scheduler, std::span<const engine::Use> uses) {
  if (const Scheduler* owner = owner_; !owner || owner == &scheduler) return;
  const std::lock_guard lock(mutex_);
  for (const engine::Use& early : uses_)
    for (const engine::Use& use : uses)
      if (use.memory == early.memory && use.range.overlaps(early.range) && (use.writes || early.writes))
        fail("it uses a buffer of another queue's command buffer, which is not committed but has started, as "
             "METALLOID_APPLE_GPU allows while there is one queue. Make this queue before that one is encoded");
}

} // namespace metalloid::runtime
