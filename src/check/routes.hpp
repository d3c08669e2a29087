// Threadgroups mostly repeat one another's accesses to threadgroup memory. So each sequence of them from a barrier on
// that proved free of races is kept, in a tree, and needs no second proof.
#pragma once

#include "check/stamp.hpp"

#include <array>
#include <cstring>
#include <deque>

namespace metalloid::check {

class Routes {
public:
  struct Step {
    Step *previous = nullptr, *firstNext = nullptr, *sibling = nullptr;
    Step* expected = nullptr; // what followed it last time, perhaps after a barrier
    const Site* site = nullptr;
    Stamp stamp = 0; // from the time of the barrier
    uint32_t lanes = 0, object = 0, run = 0;
    uint32_t nextCount = 0;
    std::array<int64_t, ir::simdWidth> offsets{};

    bool matches(const Access& access) const {
      return site == &access.site && threadOf(stamp) == threadOf(access.stamp) && lanes == access.lanes &&
             object == access.object && std::memcmp(offsets.data(), access.offsets, sizeof offsets) == 0;
    }
  };

  Routes() = default;
  Routes(const Routes&) = delete;

  // At a barrier.
  void restart() {
    here_ = &start_;
    isFollowing_ = true;
  }

  // Null unless a known route goes on with this access.
  const Step* follow(const Access& access) {
    if (!isFollowing_) return nullptr;
    Step* next = last_->expected;
    if (!next || next->previous != here_ || !next->matches(access)) {
      for (next = here_->firstNext; next && !next->matches(access);) next = next->sibling;
      if (!next) return nullptr;
      last_->expected = next;
    }
    return here_ = last_ = next;
  }

  // Stops following until the next barrier, and returns the steps that were followed, the last first.
  std::vector<const Step*> leave() {
    std::vector<const Step*> steps;
    if (std::exchange(isFollowing_, false))
      for (const Step* step = here_; step != &start_; step = step->previous) steps.push_back(step);
    return steps;
  }

  // After `leave`, one of these follows each access: it was free of races, or the route is not worth keeping.
  void extend(const Access& access, Stamp now) {
    if (!here_ || here_->nextCount == maxBranches || steps_.size() == maxSteps) return forget();
    Step& step = steps_.emplace_back(Step{here_, nullptr, here_->firstNext, nullptr, &access.site, access.stamp - now,
                                          access.lanes, access.object, runOf(access)});
    std::copy_n(access.offsets, ir::simdWidth, step.offsets.begin());
    ++here_->nextCount;
    here_->firstNext = last_->expected = &step;
    here_ = last_ = &step;
  }
  void forget() { here_ = nullptr; }

private:
  static constexpr size_t maxSteps = 2048, maxBranches = 32;

  std::deque<Step> steps_;
  Step start_;
  Step *here_ = &start_, *last_ = &start_;
  bool isFollowing_ = true;
};

} // namespace metalloid::check
