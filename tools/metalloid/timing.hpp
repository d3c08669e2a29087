// The times of several runs of one piece of work.
#pragma once

#include <QuartzCore/QuartzCore.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace metalloid::command {

struct Timing {
  void add(double seconds) {
    least = std::min(least, seconds);
    most = std::max(most, seconds);
    total += seconds;
    ++runs;
  }
  double mean() const { return total / double(runs); }

  double least = INFINITY, most = 0, total = 0;
  uint64_t runs = 0;
};

// `run` returns its own seconds. A first call warms up, and is not counted.
template <class Run> Timing timed(uint64_t runs, const Run& run) {
  run();
  Timing timing;
  while (timing.runs < runs) timing.add(run());
  return timing;
}

template <class Work> double wallSeconds(const Work& work) {
  const double start = CACurrentMediaTime();
  work();
  return CACurrentMediaTime() - start;
}

} // namespace metalloid::command
