#pragma once

#include "cpu/codegen/target.hpp"

#include <llvm/IR/Function.h>

namespace metalloid::cpu {

// Marks a widened function that stores to a buffer with its lanes far apart.
constexpr const char* scattersAttribute = "metalloid-scatters";

// Metadata on an access that all lanes make, whatever the Predicate.
constexpr const char* unmaskedTag = "metalloid.unmasked";

// Whether the block may run with no active lane, for `linearize`. The widener relies on one wherever it accesses memory
// or loops over lanes.
bool isCheap(const llvm::BasicBlock& block);

// Metadata on the addition of a term to a sum for which it does not matter which lane holds what.
constexpr const char* sumsLanesTag = "metalloid.sums_lanes";

// Turns the code of one thread into that of a SIMD-group: each value that varies becomes a vector of its lanes, and
// accesses obey their block's Predicate. The function must be scalarised and linear, with its SIMD functions expanded.
// Stores to the `streamed` arguments bypass the caches where they can, and need a store fence afterwards.
void widen(llvm::Function& function, const Target& target, llvm::ArrayRef<const llvm::Value*> streamed);

} // namespace metalloid::cpu
