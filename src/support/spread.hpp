#pragma once

#include "support/range.hpp"

#include <functional>

namespace metalloid {

// Calls `work` on all cores for parts of [0, count), and splits no part of `grain` or less. An exception stops it.
void spread(uint64_t count, uint64_t grain, const std::function<void(Range)>& work);

} // namespace metalloid
