#pragma once

#include <functional>
#include <memory>

namespace metalloid {

// Starts tasks in order, on threads that last while there are any. They run even if the queue is destroyed first.
class TaskQueue {
  struct Shared;

public:
  // `width` is how many tasks may run at once. Those that are Waiting do not count, up to `mostThreads` in all.
  explicit TaskQueue(size_t width = 1, size_t mostThreads = 0);

  // While this lasts, the task that this thread runs, if any, waits for something that a later task may do.
  class Waiting {
  public:
    Waiting();
    Waiting(const Waiting&) = delete;
    ~Waiting();

  private:
    Shared* shared_ = nullptr;
  };

  // If the system has no thread to give, the task runs on this one.
  void post(std::function<void()> task) const;

  // The same in two steps, for a caller that holds a lock. If the first returns false, the second must follow.
  [[nodiscard]] bool tryPost(std::function<void()> task) const;
  void runHere() const;

  // Wakes an idle thread ahead of time.
  void expectTask() const;

  bool isCurrentThread() const;

private:
  std::shared_ptr<Shared> shared_;
};

} // namespace metalloid
