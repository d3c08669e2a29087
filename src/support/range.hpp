#pragma once

#include "support/sizes.hpp"

#include <algorithm>
#include <compare>

namespace metalloid {

// From `begin` up to, but without, `end`.
struct Range {
  uint64_t begin = 0;
  uint64_t end = 0;

  uint64_t size() const { return end - begin; }
  bool empty() const { return begin >= end; }
  Range within(Range other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
  bool overlaps(Range other) const { return !within(other).empty(); }
  auto operator<=>(const Range&) const = default;
};

} // namespace metalloid
