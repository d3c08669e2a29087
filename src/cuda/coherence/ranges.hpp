#pragma once

#include "support/range.hpp"

#include <vector>

namespace metalloid::coherence {

// Joins `range` to the last of them if it follows on.
inline void append(std::vector<Range>& ranges, Range range) {
  if (!ranges.empty() && ranges.back().end == range.begin)
    ranges.back().end = range.end;
  else
    ranges.push_back(range);
}

} // namespace metalloid::coherence
