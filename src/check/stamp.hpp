// One access, in the 64 bits that shadow memory keeps of it.
#pragma once

#include "check/sites.hpp"
#include "ir/intrinsics.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace metalloid::check {

// From the top: the dispatch, the threadgroup, its clock, the site, the action and the thread. So within a threadgroup
// an earlier access has a lower stamp. No stamp is 0.
using Stamp = uint64_t;

constexpr unsigned actionShift = 10, siteShift = 12, dispatchShift = 54;
constexpr uint32_t maxDispatches = (1 << (64 - dispatchShift)) - 2;

constexpr uint32_t threadOf(Stamp stamp) { return stamp % ir::maxThreadsPerThreadgroup; }
constexpr uint32_t simdgroupOf(Stamp stamp) { return threadOf(stamp) / ir::simdWidth; }
constexpr Action actionOf(Stamp stamp) { return Action(stamp >> actionShift & 3); }
constexpr uint32_t dispatchOf(Stamp stamp) { return (stamp >> dispatchShift) - 1; }

constexpr unsigned bitOf(Action action) { return 1U << unsigned(action); }

// A bit for each action that races with this one unless something orders the two.
constexpr unsigned rivalsOf(Action action) {
  constexpr unsigned write = bitOf(Action::Write), read = bitOf(Action::Read), atomic = bitOf(Action::AtomicWrite);
  constexpr unsigned rivals[] = {write | atomic, 15, write, read | write};
  return rivals[unsigned(action)];
}

// The clock gets the bits that a dispatch's threadgroups and sites leave.
struct StampLayout {
  StampLayout() = default;
  StampLayout(uint64_t groups, size_t sites)
      : clockShift(siteShift + std::bit_width(sites)),
        groupShift(int(dispatchShift) - int(std::bit_width(groups - 1))) {}

  bool isPossible() const { return clockShift <= groupShift; }
  Stamp startOf(uint32_t dispatch, uint64_t group) const {
    return (Stamp(dispatch + 1) << dispatchShift) + (group << groupShift);
  }
  uint64_t groupOf(Stamp stamp) const { return stamp % (Stamp(1) << dispatchShift) >> groupShift; }
  uint32_t siteOf(Stamp stamp) const { return stamp % (Stamp(1) << clockShift) >> siteShift; }

  int clockShift = 0, groupShift = 0;
};

// Calls `visit` with the index of each set bit, lowest first.
template <class Visit> [[gnu::always_inline]] inline void forEachLane(uint32_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(unsigned(std::countr_zero(lanes)));
}

// What the lanes of one SIMD-group do to one object, all within its bounds.
struct Access {
  const Site& site;
  Stamp stamp; // of lane 0
  uint32_t lanes;
  uint32_t object;
  uint64_t origin;
  const int64_t* offsets;
  const uint32_t* words; // of a store: the first of each lane, then the second, and after them the tokens
  uint32_t run = 0;      // as `runOf` gives it, or 0 if nothing has asked

  const uint32_t* tokens() const { return words + (site.size + 3) / 4 * ir::simdWidth; }
};

// How many lanes there are, if they start at lane 0 and each takes the bytes after those of the one before. Else 0.
inline uint32_t runOf(const Access& access) {
  if ((access.lanes & (access.lanes + 1)) != 0) return 0;
  const uint32_t count = std::countr_one(access.lanes);
  uint64_t gaps = 0;
  for (uint32_t lane = 1; lane < count; ++lane)
    gaps |= access.offsets[lane] - access.offsets[lane - 1] - access.site.size;
  return gaps == 0 ? count : 0;
}

// Calls `body` with the size, as a constant if it is a usual one.
template <class Body> [[gnu::always_inline]] inline void withSize(uint32_t size, Body body) {
  switch (size) {
  case 1: return body(std::integral_constant<uint32_t, 1>());
  case 2: return body(std::integral_constant<uint32_t, 2>());
  case 4: return body(std::integral_constant<uint32_t, 4>());
  case 8: return body(std::integral_constant<uint32_t, 8>());
  case 16: return body(std::integral_constant<uint32_t, 16>());
  default: return body(size);
  }
}

} // namespace metalloid::check
