// How few vector accesses cover what the lanes of a SIMD-group touch.
#pragma once

#include "passes/analysis/lane_pattern.hpp"

namespace metalloid::cpu {

// A stretch of memory, counted in elements. The lanes' elements are numbered side by side, lane after lane.
struct Span {
  unsigned lowestLane;           // the lane whose address it starts at
  llvm::SmallVector<int> owners; // for each place, which element is there, or -1
};

struct Spans {
  // Whether a few accesses cover just what the lanes want.
  bool isDense() const { return !all.empty() && all.size() <= 8 && !hasHoles && !isShared; }
  // Whether most of the lanes need an access of their own, or what is read between them.
  bool isSparse() const { return hasHoles || (all.size() > 4 && all.front().owners.size() == 1); }

  llvm::SmallVector<Span, 1> all;                               // none if the lanes are too far apart
  llvm::SmallVector<std::pair<unsigned, unsigned>, 32> sources; // for each element, its span and its place there
  bool isShared = false;                                        // several lanes access one place
  bool hasHoles = false;
  uint64_t reach = 0; // the most bytes between two lanes of a run
};

// Each lane accesses `count` elements of `elementSize` bytes.
Spans findSpans(const passes::LanePattern& pattern, unsigned laneCount, unsigned elementSize, unsigned count);

} // namespace metalloid::cpu
