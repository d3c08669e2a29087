#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>

namespace metalloid {

constexpr uint64_t kibibyte = 1024, mebibyte = 1024 * kibibyte;

constexpr uint64_t roundDown(uint64_t value, uint64_t step) { return value / step * step; }
constexpr uint64_t roundUp(uint64_t value, uint64_t step) { return roundDown(value + step - 1, step); }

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
