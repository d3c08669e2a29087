#include "objc/dispatch/task_queue.hpp"

#include "objc/program.hpp"
#include "support/brisk_condition.hpp"
#include "support/process.hpp"
#include "support/thread.hpp"

#include <deque>
#include <mutex>
#include <utility>

namespace metalloid {

using namespace std::chrono_literals;

struct TaskQueue::Shared : std::enable_shared_from_this<Shared> {
  Shared(size_t width, size_t most) : width(width), mostThreads(std::max(width, most)) {}

  size_t allowedThreads() const { return std::min(mostThreads, width + waiting); }

  void startThreadIfNeeded() {
    if (threads >= std::min(allowedThreads(), running + tasks.size())) return;
    try {
      startThread("metalloid-calls",
                  [self = shared_from_this()] { self->run(std::unique_lock<std::mutex>(self->mutex), 500ms); });
      ++threads;
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): another thread, or the caller, runs the task
    }
  }

  // The thread has been counted, and ends its turn once it has been idle for so long.
  void run(std::unique_lock<std::mutex> lock, std::chrono::milliseconds patience) {
    Shared* outer = std::exchange(current, this);
    while (threads <= allowedThreads() &&
           posted.waitFor(lock, BriskCondition::Clock::now() + patience, [this] { return !tasks.empty(); })) {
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

  static inline thread_local Shared* current = nullptr;
  const size_t width, mostThreads;
  const Process process;
  BriskMutex mutex;
  BriskCondition posted;
  std::deque<std::function<void()>> tasks;
  size_t threads = 0, running = 0, waiting = 0;
};

TaskQueue::TaskQueue(size_t width, size_t mostThreads) : shared_(std::make_shared<Shared>(width, mostThreads)) {}

TaskQueue::Waiting::Waiting() {
  if (!Shared::current || !Shared::current->process.isCurrent()) return;
  shared_ = Shared::current;
  const std::lock_guard lock(shared_->mutex);
  ++shared_->waiting;
  shared_->startThreadIfNeeded();
}

TaskQueue::Waiting::~Waiting() {
  if (!shared_) return;
  const std::lock_guard lock(shared_->mutex);
  --shared_->waiting;
}

void TaskQueue::post(std::function<void()> task) const {
  if (!shared_->process.isCurrent()) return TaskQueue().post(std::move(task));
  if (!tryPost(std::move(task))) runHere();
}

bool TaskQueue::tryPost(std::function<void()> task) const {
  const std::lock_guard lock(shared_->mutex);
  shared_->tasks.push_back(std::move(task));
  shared_->posted.notifyOne();
  shared_->startThreadIfNeeded();
  return shared_->threads > 0;
}

void TaskQueue::expectTask() const {
  const std::lock_guard lock(shared_->mutex);
  shared_->posted.notifyOne();
}

void TaskQueue::runHere() const {
  const std::shared_ptr<Shared> shared = shared_; // A task may end this queue.
  std::unique_lock<std::mutex> lock(shared->mutex);
  if (shared->threads > 0) return;
  ++shared->threads;
  shared->run(std::move(lock), 0ms);
}

bool TaskQueue::isCurrentThread() const { return Shared::current == shared_.get(); }

} // namespace metalloid
