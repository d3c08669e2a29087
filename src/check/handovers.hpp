// The order that fences and atomics make: a thread's accesses before its fence precede those of another after its own
// fence, if the first then writes an atomic that the second had read.
#pragma once

#include "check/stamp.hpp"

#include <map>
#include <shared_mutex>
#include <vector>

namespace metalloid::check {

// An atomic's address, and for threadgroup memory, the first stamp of its threadgroup.
using Location = std::pair<uint64_t, Stamp>;

// For each atomic, how many of the handovers through it a thread has taken.
using Knowledge = std::map<Location, size_t>;

void merge(Knowledge& into, const Knowledge& more);

// What a fence covers.
struct Fence {
  uint32_t simdgroup = 0;
  Stamp ownBefore = 0;   // its SIMD-group's accesses below this; 0 if there has been no fence
  Stamp groupBefore = 0; // those of the whole threadgroup
  Knowledge knowledge;
};

// The handovers of one dispatch. Safe to share between threads.
class Handovers {
public:
  void give(Location location, uint64_t group, const Fence& fence);
  void take(Location location, Knowledge& knowledge) const;
  bool covers(const Knowledge& knowledge, uint64_t group, Stamp stamp) const;

private:
  struct Given {
    Location location;
    size_t number;
    uint32_t simdgroup;
    Stamp ownBefore, groupBefore;
  };

  mutable std::shared_mutex mutex_;
  std::map<Location, Knowledge> offered_;
  std::map<uint64_t, std::vector<Given>> byGroup_;
};

} // namespace metalloid::check
