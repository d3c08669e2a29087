#pragma once

#include "support/range.hpp"

#include <map>
#include <optional>
#include <set>

namespace metalloid::engine {

// The free parts of an address space, handed out by best fit.
class FreeList {
public:
  // Returns the free range that `range` has become part of.
  Range give(Range range);
  std::optional<Range> take(uint64_t size, uint64_t alignment);

  // `range` is one that `give` has just returned.
  void forget(Range range);

  uint64_t largest(uint64_t alignment) const;

private:
  void insert(Range range);

  std::map<uint64_t, uint64_t> endByBegin_;
  std::set<std::pair<uint64_t, uint64_t>> sizeAndBegin_;
};

} // namespace metalloid::engine
