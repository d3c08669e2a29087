#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Replaces each MatrixMultiply with Shuffle ops and float arithmetic, for factors that a GPU's tensor cores do not
// take.
void multiplyWithShuffles(llvm::Function& function);

} // namespace metalloid::cuda
