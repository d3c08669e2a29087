#pragma once

#include <cstdint>
#include <string>

namespace metalloid::command {

// A line on standard error, if that is a terminal and the work has taken a while. It is wiped at the end.
class Progress {
public:
  explicit Progress(uint64_t steps);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // Says that the next step starts.
  void step(const std::string& name);

private:
  uint64_t steps_;
  uint64_t started_ = 0;
  double nextUpdate_;
  bool shown_ = false;
};

} // namespace metalloid::command
