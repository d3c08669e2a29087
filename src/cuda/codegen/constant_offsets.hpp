#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Moves the constant, or the small loop counter, of an index such as `i + 256` out of its 32-bit sum, so that the
// instruction holds it and nearby accesses share one address. The sum might wrap, which is why a compiler may not do
// this in general; but when no buffer reaches 2 GiB, an index that is in bounds is the same number read as signed.
void hoistConstantOffsets(llvm::Function& function);

} // namespace metalloid::cuda
