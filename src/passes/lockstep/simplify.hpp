#pragma once

#include "passes/lockstep/unroll.hpp"

namespace metalloid::passes {

// The optimisations that are right before lockstep is made explicit. They keep the order of accesses to memory that
// lanes share, and the points where lanes meet.
void simplify(llvm::Function& function, UnrollBudget unrollBudget);

// Splits arithmetic on vectors into that on their components, under the same rules.
void scalarize(llvm::Function& function);

} // namespace metalloid::passes
