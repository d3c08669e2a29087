#pragma once

#include "cuda/codegen/matrix/reload.hpp"

namespace metalloid::cuda {

// Replaces each FragmentMultiply of the block with two instructions of the tensor cores, one for each 8 columns.
void lowerFragmentProducts(llvm::BasicBlock& block, Reloader& reloader);

} // namespace metalloid::cuda
