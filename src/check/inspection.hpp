#pragma once

#include "check/subject.hpp"
#include "engine/supervisor.hpp"

namespace metalloid::check {

// Makes the supervisors of one encoder's dispatches. Each publishes its reports, and throws a Failure for errors.
class Inspector {
public:
  // The dispatch runs at the same time as the others since the last barrier.
  std::shared_ptr<engine::Supervisor> supervise(Subject subject);
  void barrier() { window_ = nullptr; }
  void barrier(Range addresses) {
    if (window_) ordered_.push_back(addresses);
  }

private:
  std::shared_ptr<Window> window_;
  std::vector<Range> ordered_; // since the last dispatch
};

} // namespace metalloid::check
