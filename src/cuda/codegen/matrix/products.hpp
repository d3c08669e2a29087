#pragma once

#include "cuda/codegen/lane_order.hpp"
#include "ir/launch.hpp"

namespace metalloid::cuda {

// Puts the matrix products on the tensor cores, as far as this GPU's take them. It comes before `linearize`. With
// `expectsStaging`, it makes loads that only `stageTiles` can complete.
LaneOrder useTensorCores(llvm::Function& function, const ir::Variant& variant, unsigned architecture,
                         bool expectsStaging);

} // namespace metalloid::cuda
