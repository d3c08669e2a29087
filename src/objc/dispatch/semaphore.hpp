#pragma once

#include "support/brisk_condition.hpp"

#include <mutex>

namespace metalloid {

// The std::counting_semaphore of GCC 12 can miss a wake-up.
class Semaphore {
public:
  using Time = std::chrono::steady_clock::time_point;

  explicit Semaphore(size_t count) : count_(count) {}

  // False if the time ran out first.
  bool take(Time deadline = Time::max()) {
    std::unique_lock<std::mutex> lock(mutex_);
    ++waiting_;
    const bool isTaken = given_.waitFor(lock, deadline, [this] { return count_ > 0; });
    --waiting_;
    count_ -= isTaken;
    return isTaken;
  }

  bool tryTake() {
    const std::lock_guard lock(mutex_);
    const bool isTaken = count_ > 0;
    count_ -= isTaken;
    return isTaken;
  }

  // Whether a thread was waiting for it.
  bool give() {
    const std::lock_guard lock(mutex_);
    given_.notifyOne();
    return waiting_ > count_++;
  }

private:
  BriskMutex mutex_;
  BriskCondition given_;
  size_t count_, waiting_ = 0;
};

} // namespace metalloid
