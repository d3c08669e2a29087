// Who reaches the barriers of one threadgroup.
#pragma once

#include "check/report/findings.hpp"
#include "check/sites.hpp"

#include <array>

namespace metalloid::check {

// The SIMD-groups that wait at a threadgroup barrier.
struct Arrivals {
  uint32_t waiting = 0;
  uint32_t flags = 0; // those that all gave
  uint32_t first = 0; // the timeless stamp of the first arrival
};

class Barriers {
public:
  Barriers(const StampLayout& layout, Findings& findings, uint32_t threadsInAGroup);

  void beginThreadgroup() { incomplete_ = heardOf_ = 0; }

  // Whether some lanes missed a barrier, and have not been heard of since. They may have returned.
  bool hasAbsentLanes() const { return incomplete_ != 0; }

  // Each `stamp` is that of lane 0. This one is for every event.
  void noteEvent(Stamp stamp, uint32_t active) {
    if (incomplete_ >> simdgroupOf(stamp) & 1) reportLate(stamp, active);
  }
  void noteAccess(Stamp firstLane) {
    simdgroups_[simdgroupOf(firstLane)].lastAccess = firstLane;
    heardOf_ |= 1U << simdgroupOf(firstLane);
  }
  // At a barrier of either kind.
  void arrive(Stamp stamp, uint32_t active);
  // At a threadgroup barrier. Returns whether it is the one at which the others wait.
  bool join(Arrivals& arrivals, Stamp stamp, uint32_t active, uint32_t flags);
  // The SIMD-groups that did not come have ended. `now` has the clock and the fields above it.
  void release(const Arrivals& arrivals, Stamp now, const Sites& sites);

private:
  struct Simdgroup {
    uint32_t lanes = 0, absent = 0;
    Stamp missed = 0, lastAccess = 0;
  };

  void setAbsent(uint32_t simdgroup, uint32_t lanes);
  void reportLate(Stamp stamp, uint32_t active);

  const StampLayout layout_;
  Findings& findings_;
  std::array<Simdgroup, ir::maxSimdgroups> simdgroups_;
  uint32_t incomplete_ = 0; // a bit for each whose `absent` counts
  uint32_t heardOf_ = 0;    // and for each whose `lastAccess` does
};

} // namespace metalloid::check
