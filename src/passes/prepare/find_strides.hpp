#pragma once

#include "passes/prepare/prepare.hpp"

namespace metalloid::passes {

// The integers at fixed places of `constant` arguments on which the alignment of an address depends.
std::vector<Stride> findStrides(llvm::Function& function);

} // namespace metalloid::passes
