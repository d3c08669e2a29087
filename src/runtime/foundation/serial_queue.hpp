#pragma once

#include <functional>
#include <memory>

namespace metalloid::runtime {

// Writes a line to standard error.
void complain(std::string_view message);

// Calls a function that the program supplied, inside an autorelease pool. An exception has nowhere to go but the log.
void callProgram(const std::function<void()>& function);

// Runs tasks in order, on a thread that lasts while there are any. They run even if the queue is destroyed first.
class SerialQueue {
public:
  SerialQueue();

  void post(std::function<void()> task) const;
  bool isCurrentThread() const;

private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

} // namespace metalloid::runtime
