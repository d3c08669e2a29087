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

private:
  std::shared_ptr<Window> window_;
};

} // namespace metalloid::check
