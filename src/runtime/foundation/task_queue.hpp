#pragma once

#include <functional>
#include <memory>

namespace metalloid::runtime {

// Starts tasks in order, on threads that last while there are any. They run even if the queue is destroyed first.
class TaskQueue {
public:
  // `width` is how many tasks may run at once.
  explicit TaskQueue(size_t width = 1);

  void post(std::function<void()> task) const;
  bool isCurrentThread() const;

private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

} // namespace metalloid::runtime
