#pragma once

#include "cuda/codegen/lane_order.hpp"
#include "ir/launch.hpp"

namespace metalloid::cuda {

// Where each lane of a long loop loads several pieces of its own, all their first pieces may lie in a few banks of the
// L1 cache. Then half of the lanes load theirs in another order.
void spreadLoadsOverBanks(llvm::Function& function, const ir::Variant& variant, LaneOrder order);

} // namespace metalloid::cuda
