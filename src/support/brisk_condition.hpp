#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <thread>

namespace metalloid {

// A mutex that spins for a moment before it sleeps, for threads that hand each other small pieces of work.
struct BriskMutex : std::mutex {
  BriskMutex() { *native_handle() = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP; }
};

// A condition variable whose waiters poll for a moment before they sleep. Waking a thread takes longer than a small
// command buffer does, and a completion handler passes through three.
class BriskCondition {
public:
  using Clock = std::chrono::steady_clock;

  // The caller has the lock.
  void notifyOne() {
    ++notices_;
    condition_.notify_one();
  }

  // It may return early.
  void waitUntil(std::unique_lock<std::mutex>& lock, Clock::time_point deadline, bool polls = true) {
    const unsigned before = notices_;
    if (polls) {
      lock.unlock();
      for (const auto end = std::min(deadline, Clock::now() + pollingTime); notices_ == before && Clock::now() < end;)
        std::this_thread::yield();
      // Whoever gave notice still has the lock, and waiting for it would be to sleep after all.
      for (unsigned tries = 0; tries < triesForTheLock && !lock.try_lock(); ++tries) std::this_thread::yield();
      if (!lock.owns_lock()) lock.lock();
    }
    if (notices_ == before) condition_.wait_until(lock, deadline);
  }

  // False if the time ran out first.
  template <class Predicate>
  bool waitFor(std::unique_lock<std::mutex>& lock, Clock::time_point deadline, Predicate holds) {
    while (!holds()) {
      if (Clock::now() >= deadline) return false;
      waitUntil(lock, deadline);
    }
    return true;
  }

private:
  static constexpr std::chrono::microseconds pollingTime{100};
  static constexpr unsigned triesForTheLock = 32;

  std::atomic<unsigned> notices_ = 0;
  std::condition_variable condition_;
};

} // namespace metalloid
