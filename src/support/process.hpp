#pragma once

namespace metalloid {

// The process that made this object. The child of a fork inherits the object, but none of the library's threads.
class Process {
public:
  bool isCurrent() const { return forks_ == forksSoFar(); }

private:
  static unsigned forksSoFar();

  unsigned forks_ = forksSoFar();
};

} // namespace metalloid
