#include "foundation/task_queue.hpp"

#include "foundation/program.hpp"
#include "support/process.hpp"
#include "support/thread.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace metalloid::runtime {

struct TaskQueue::Shared {
  explicit Shared(size_t most) : width(most) {}

  void run() {
    current = this;
    std::unique_lock lock(mutex);
    while (posted.wait_for(lock, std::chrono::milliseconds(500), [this] { return !tasks.empty(); })) {
      std::function<void()> task = std::move(tasks.front());
      tasks.pop_front();
      ++running;
      lock.unlock();
      callProgram(task);
      task = nullptr;
      lock.lock();
      --running;
    }
    --threads;
  }

  static inline thread_local const Shared* current = nullptr;
  const size_t width;
  const Process process;
  std::mutex mutex;
  std::condition_variable posted;
  std::deque<std::function<void()>> tasks;
  size_t threads = 0, running = 0;
};

TaskQueue::TaskQueue(size_t width) : shared_(std::make_shared<Shared>(width)) {}

void TaskQueue::post(std::function<void()> task) const {
  if (!shared_->process.isCurrent()) return TaskQueue().post(std::move(task));
  const std::lock_guard lock(shared_->mutex);
  if (shared_->threads < shared_->width && shared_->threads <= shared_->running + shared_->tasks.size()) {
    startThread("metalloid-calls", [shared = shared_] { shared->run(); });
    ++shared_->threads;
  }
  shared_->tasks.push_back(std::move(task));
  shared_->posted.notify_one();
}

bool TaskQueue::isCurrentThread() const { return Shared::current == shared_.get(); }

} // namespace metalloid::runtime
