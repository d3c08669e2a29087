#pragma once

#include <functional>
#include <memory>

namespace metalloid::runtime {

// Starts tasks in order, on threads that last while there are any. They run even if the queue is destroyed first.
class TaskQueue {
public:
  // `width` is how many tasks may run at once.
  explicit TaskQueue(size_t width = 1);

  // If the system has no thread to give, the task runs on this one.
  void post(std::function<void()> task) const;

  // The same in two steps, for a caller that holds a lock. If the first returns false, the second must follow.
  [[nodiscard]] bool tryPost(std::function<void()> task) const;
  void runHere() const;

  bool isCurrentThread() const;

private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

} // namespace metalloid::runtime
