#pragma once

#include "ir/launch.hpp"
#include "passes/prepare/prepare.hpp"

namespace metalloid::passes {

// Writes each stride as the multiple that the variant knows it to be, so that every analysis sees the alignment.
// Data that travel in the launch are always there, so their integers are read at the start, outside all loops.
void assumeStrides(llvm::Function& function, const PreparedKernel& kernel, const ir::Variant& variant);

// Ends the disguise that keeps each such stride one value until the analyses are done.
void revealStrides(llvm::Function& function);

} // namespace metalloid::passes
