#pragma once

#include "cuda/codegen/lane_order.hpp"
#include "passes/analysis/thread_table.hpp"

namespace metalloid::cuda {

// How many turns shared memory or the L1 cache takes when each lane of the first warp loads `size` bytes at its place.
unsigned turnsOf(const passes::ThreadTable& places, unsigned size, LaneOrder order);

} // namespace metalloid::cuda
