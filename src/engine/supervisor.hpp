// How a dispatch of an instrumented kernel runs.
#pragma once

#include "ir/launch.hpp"
#include "support/range.hpp"

#include <functional>

namespace metalloid::engine {

// Runs some threadgroups on the calling thread, under `guarded`. Throws a Failure if one faults.
using GroupRunner = std::function<void(const ir::Launch& launch, Range groups)>;

class Supervisor {
public:
  virtual ~Supervisor() = default;

  // Runs all `groups` threadgroups of the launch, each with an observer. It is called at most once.
  virtual void run(const ir::Launch& launch, uint64_t groups, const GroupRunner& runner) = 0;
};

} // namespace metalloid::engine
