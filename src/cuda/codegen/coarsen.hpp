#pragma once

#include "ir/launch.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// SIMD-groups that multiply matrices load many of the same factors. Where a threadgroup has plenty, a warp runs two or
// four of them in step, and loads those once. Returns how many it runs.
unsigned coarsenSimdgroups(llvm::Function& function, const ir::Variant& variant);

} // namespace metalloid::cuda
