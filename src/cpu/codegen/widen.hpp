#pragma once

#include "cpu/codegen/target.hpp"

#include <llvm/IR/Function.h>

namespace metalloid::cpu {

// Marks a widened function that stores to a buffer with its lanes far apart.
constexpr const char* scattersAttribute = "metalloid-scatters";

// Metadata on an access that all lanes make, whatever the Predicate.
constexpr const char* unmaskedTag = "metalloid.unmasked";

// Turns the code of one thread into that of a SIMD-group: each value that varies becomes a vector of 32 lanes, and
// accesses obey their block's Predicate. The function must be scalarised and linear, with its SIMD functions expanded.
// Stores to the `streamed` arguments bypass the caches where they can, and need a store fence afterwards.
void widen(llvm::Function& function, const Target& target, llvm::ArrayRef<const llvm::Value*> streamed);

} // namespace metalloid::cpu
