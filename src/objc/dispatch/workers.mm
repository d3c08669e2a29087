#include "objc/dispatch/workers.hpp"

#include "objc/dispatch/main_queue.hpp"
#include "objc/program.hpp"
#include "support/quota.hpp"
#include "support/thread.hpp"

namespace metalloid::dispatch {
namespace {

struct Threads {
  static constexpr size_t most = 512;
  // Workers also wait where dispatch cannot see it: for a lock, a file or a command buffer.
  static constexpr size_t unseenWaiters = 64;

  Process process;
  TaskQueue serial{most}, concurrent{usableCores() + unseenWaiters, most}, loops{usableCores(), most};

  std::unique_ptr<WorkItem> forMainThread;
  bool isMainThreadWoken = false;
  std::condition_variable mainQueueChanged;

  std::multimap<Clock::time_point, Work> alarms;
  bool isKeepingTime = false;
  std::condition_variable alarmsChanged;
};

// The caller has the lock. The parent's are abandoned, since their locks may be held.
Threads& threads() {
  static Threads* current = nullptr;
  if (!current || !current->process.isCurrent()) current = new Threads;
  return *current;
}

[[noreturn]] void keepTime() {
  std::unique_lock lock(stateMutex);
  for (Threads& self = threads();;) {
    const Clock::time_point next = self.alarms.empty() ? Clock::time_point::max() : self.alarms.begin()->first;
    if (next > Clock::now()) {
      self.alarmsChanged.wait_until(lock, next);
      continue;
    }
    auto due = self.alarms.extract(self.alarms.begin());
    lock.unlock();
    callProgram([&] { std::exchange(due.mapped(), nullptr)(); });
    lock.lock();
  }
}

} // namespace

const TaskQueue& workersFor(Pool pool) {
  const std::lock_guard lock(stateMutex);
  switch (pool) {
  case Pool::serial: return threads().serial;
  case Pool::concurrent: return threads().concurrent;
  case Pool::loops: return threads().loops;
  }
}

void callAt(Clock::time_point time, Work alarm) {
  if (time == Clock::time_point::max()) return;
  const std::lock_guard lock(stateMutex);
  Threads& self = threads();
  if (!self.isKeepingTime) startThread("metalloid-timer", keepTime);
  self.isKeepingTime = true;
  self.alarms.emplace(time, std::move(alarm));
  self.alarmsChanged.notify_one();
}

bool waitFor(Semaphore& semaphore, Clock::time_point deadline) {
  if (semaphore.tryTake()) return true;
  if (deadline <= Clock::now()) return false;
  const TaskQueue::Waiting waiting;
  return semaphore.take(deadline);
}

void handToMainThread(std::unique_ptr<WorkItem> item) {
  threads().forMainThread = std::move(item);
  threads().mainQueueChanged.notify_all();
}

void wakeMainQueue() {
  const std::lock_guard lock(stateMutex);
  threads().isMainThreadWoken = true;
  threads().mainQueueChanged.notify_all();
}

bool runMainQueue(Clock::time_point deadline) {
  std::unique_lock lock(stateMutex);
  threads().mainQueueChanged.wait_until(lock, deadline,
                                        [] { return threads().forMainThread || threads().isMainThreadWoken; });
  threads().isMainThreadWoken = false;
  // Work that is posted from now on waits for the next call, or work that posts itself would never let this return.
  const size_t count = threads().forMainThread ? 1 + mainQueue().waitingCount() : 0;
  for (size_t ran = 0; ran < count && threads().forMainThread; ++ran) {
    std::unique_ptr<WorkItem> item = std::move(threads().forMainThread);
    lock.unlock();
    Queue::run(std::move(item), false);
    lock.lock();
  }
  return count > 0;
}

} // namespace metalloid::dispatch
