#pragma once

#include "cpu/fault_guard.hpp"
#include "support/range.hpp"

namespace metalloid::cpu {

// Calls `work` on all cores for parts of [0, count), and splits no part of `grain` or less. The first fault stops it.
std::optional<Fault> spread(uint64_t count, uint64_t grain, const std::function<std::optional<Fault>(Range)>& work);

} // namespace metalloid::cpu
