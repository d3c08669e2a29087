// Finds a thread that reaches, through one argument, what it has just written through another. Apple's compiler takes
// arguments not to overlap, and so may swap the two accesses.
#pragma once

#include "check/access.hpp"
#include "check/report/findings.hpp"

namespace metalloid::check {

class Aliases {
public:
  // `bounds` are those of the objects up to the last argument.
  Aliases(std::span<const Bounds> bounds, Findings& findings);

  void access(const Access& access) {
    if (access.object < overlaps_.size() && overlaps_[access.object]) compare(access);
  }
  // No compiler moves an access across a barrier or a fence.
  void forget(uint32_t simdgroup) { stores_[simdgroup].clear(); }
  void forgetAll();

private:
  struct Store {
    Stamp stamp;
    uint32_t lanes, object, size;
    std::array<uint64_t, ir::simdWidth> addresses;
  };

  void compare(const Access& access);

  Findings& findings_;
  std::vector<bool> overlaps_;                               // for each object
  std::array<std::vector<Store>, ir::maxSimdgroups> stores_; // the last few of each SIMD-group
};

} // namespace metalloid::check
