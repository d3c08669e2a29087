#include "foundation/serial_queue.hpp"

#include "foundation/object.hpp"
#include "support/thread.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace metalloid::runtime {

void complain(std::string_view message) {
  std::fprintf(stderr, "Metalloid: %.*s\n", static_cast<int>(message.size()), message.data());
}

void callProgram(const std::function<void()>& function) {
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  try {
    function();
  } catch (const std::exception& problem) {
    complain(std::string("a handler threw an exception: ") + problem.what());
  } catch (...) {
    complain("a handler threw an exception");
  }
}

struct SerialQueue::Shared {
  void run() {
    current = this;
    std::unique_lock lock(mutex);
    while (posted.wait_for(lock, std::chrono::milliseconds(500), [this] { return !tasks.empty(); })) {
      std::function<void()> task = std::move(tasks.front());
      tasks.pop_front();
      lock.unlock();
      callProgram(task);
      task = nullptr;
      lock.lock();
    }
    hasThread = false;
  }

  static inline thread_local const Shared* current = nullptr;
  std::mutex mutex;
  std::condition_variable posted;
  std::deque<std::function<void()>> tasks;
  bool hasThread = false;
};

SerialQueue::SerialQueue() : shared_(std::make_shared<Shared>()) {}

void SerialQueue::post(std::function<void()> task) const {
  const std::lock_guard lock(shared_->mutex);
  if (!shared_->hasThread) startThread("metalloid-calls", [shared = shared_] { shared->run(); });
  shared_->hasThread = true;
  shared_->tasks.push_back(std::move(task));
  shared_->posted.notify_one();
}

bool SerialQueue::isCurrentThread() const { return Shared::current == shared_.get(); }

} // namespace metalloid::runtime
