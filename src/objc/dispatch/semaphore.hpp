#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace metalloid {

// The std::counting_semaphore of GCC 12 can miss a wake-up.
class Semaphore {
public:
  using Time = std::chrono::steady_clock::time_point;

  explicit Semaphore(size_t count) : count_(count) {}

  // False if the time ran out first.
  bool take(Time deadline = Time::max()) {
    std::unique_lock lock(mutex_);
    ++waiting_;
    const bool isTaken = given_.wait_until(lock, deadline, [this] { return count_ > 0; });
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
    given_.notify_one();
    return waiting_ > count_++;
  }

private:
  std::mutex mutex_;
  std::condition_variable given_;
  size_t count_, waiting_ = 0;
};

} // namespace metalloid
