// Which earlier accesses are ordered before those that a running threadgroup makes now.
#pragma once

#include "check/handovers.hpp"

#include <array>
#include <set>

namespace metalloid::check {

enum class Order {
  Specified, // one thread made both, or a barrier or a fence lies between
  Unflagged, // a barrier lies between, whose flags leave this memory out
  Lockstep,  // lanes of one SIMD-group made both
  None,
};

class Ordering {
public:
  // `handovers` is null if the kernel can make none.
  Ordering(const StampLayout& layout, Handovers* handovers) : layout_(layout), handovers_(handovers) {}

  void begin(uint32_t dispatch, uint64_t group);

  // The threadgroup's clock, as a stamp whose lower fields are 0.
  Stamp now() const { return now_; }
  bool isSameTime(Stamp a, Stamp b) const { return (a ^ b) >> layout_.clockShift == 0; }

  // Whether an access to threadgroup memory was this threadgroup's, with no barrier for that memory since.
  bool isRecent(Stamp stamp) const {
    const Stamp first = group_.flagged[size_t(Space::Threadgroup)];
    return stamp - first < end_ - first;
  }

  Order between(Stamp earlier, Stamp current, Space space) const {
    const Stamp difference = earlier ^ current;
    if (difference >> layout_.groupShift != 0) return isHandedOver(earlier, current) ? Order::Specified : Order::None;
    const Barriers& own = simdgroupOf(difference) == 0 ? simdgroups_[simdgroupOf(current)] : group_;
    if (threadOf(difference) == 0 || earlier < std::max(group_.flagged[size_t(space)], own.flagged[size_t(space)]) ||
        isHandedOver(earlier, current))
      return Order::Specified;
    if (earlier < std::max(group_.any, own.any)) return Order::Unflagged;
    return &own == &group_ ? Order::None : Order::Lockstep;
  }

  // 0 within a SIMD-group, 1 within a threadgroup, 2 within a dispatch, and else 3.
  unsigned distance(Stamp a, Stamp b) const {
    const Stamp difference = a ^ b;
    if (difference >> layout_.groupShift != 0) return difference >> dispatchShift != 0 ? 3 : 2;
    return simdgroupOf(difference) != 0;
  }

  // The site of the barrier that makes two accesses `Unflagged`.
  uint32_t barrierBetween(Stamp earlier, Stamp current) const;

  void passThreadgroupBarrier(uint32_t site, uint32_t flags);
  void passSimdgroupBarrier(uint32_t simdgroup, uint32_t site, uint32_t flags);
  void passFence(uint32_t simdgroup);
  void passAtomic(const Access& access);

  static constexpr uint32_t deviceFlag = 1, threadgroupFlag = 2;

private:
  // Accesses with stamps below these lie before the last barrier of the kind.
  struct Barriers {
    std::array<Stamp, 2> flagged{}; // for each shared Space
    Stamp any = 0;
    uint32_t site = 0;

    void pass(Stamp bound, uint32_t barrier, uint32_t flags);
  };

  struct Fences {
    Fence last;
    Knowledge knowledge;
    std::set<Location> read; // since the last
  };

  bool isHandedOver(Stamp earlier, Stamp current) const {
    return !fences_.empty() && consultHandovers(earlier, current);
  }
  bool consultHandovers(Stamp earlier, Stamp current) const;
  Stamp tick();
  Fences& fencesOf(uint32_t simdgroup);
  void takeHandovers(Fences& fences) const;

  static constexpr unsigned maxSimdgroups = ir::maxThreadsPerThreadgroup / ir::simdWidth;

  const StampLayout layout_;
  Handovers* const handovers_;
  Stamp start_ = 0, now_ = 0, end_ = 0;
  Barriers group_;
  std::array<Barriers, maxSimdgroups> simdgroups_;
  bool hasSimdgroupBarriers_ = false;
  std::vector<Fences> fences_; // of each SIMD-group, once any has need
};

} // namespace metalloid::check
