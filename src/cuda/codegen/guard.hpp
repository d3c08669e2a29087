#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Replaces each Predicate of a linear function with short branches around what only active lanes may do. Collective
// ops and uniform values stay outside those, so the whole warp executes them.
void guardInactiveLanes(llvm::Function& function);

} // namespace metalloid::cuda
