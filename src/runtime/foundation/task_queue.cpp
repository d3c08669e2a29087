#include "foundation/task_queue.hpp"

#include "objc/program.hpp"
#include "support/process.hpp"
#include "support/thread.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

namespace metalloid::runtime {

using namespace std::chrono_literals;

struct TaskQueue::Shared {
  explicit Shared(size_t most) : width(most) {}

  // The thread has been counted, and ends its turn once it has been idle for so long.
  void run(std::unique_lock<std::mutex> lock, std::chrono::milliseconds patience) {
    const Shared* outer = std::exchange(current, this);
    while (posted.wait_for(lock, patience, [this] { return !tasks.empty(); })) {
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
    current = outer;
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
  if (!tryPost(std::move(task))) runHere();
}

bool TaskQueue::tryPost(std::function<void()> task) const {
  const std::lock_guard lock(shared_->mutex);
  shared_->tasks.push_back(std::move(task));
  shared_->posted.notify_one();
  if (shared_->threads >= std::min(shared_->width, shared_->running + shared_->tasks.size())) return true;
  try {
    startThread("metalloid-calls", [shared = shared_] { shared->run(std::unique_lock(shared->mutex), 500ms); });
    ++shared_->threads;
  } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): another thread, or the caller, runs the task
  }
  return shared_->threads > 0;
}

void TaskQueue::runHere() const {
  const std::shared_ptr<Shared> shared = shared_; // A task may end this queue.
  std::unique_lock lock(shared->mutex);
  if (shared->threads > 0) return;
  ++shared->threads;
  shared->run(std::move(lock), 0ms);
}

bool TaskQueue::isCurrentThread() const { return Shared::current == shared_.get(); }

} // namespace metalloid::runtime
