#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// The bits of a small integer, read as a float, are that integer times 2^-149, and the hardware multiplies subnormals
// at full speed. So a sum of products with small integers needs no conversions, if the other factors are scaled up.
void multiplyWithoutConverting(llvm::Function& entry);

} // namespace metalloid::cuda
