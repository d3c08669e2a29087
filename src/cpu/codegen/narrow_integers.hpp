#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Arithmetic on bytes that are loaded, as in a filter of an image, is done in shorts as far as its values fit in them.
// It comes before `widen`.
void narrowIntegers(llvm::Function& function);

} // namespace metalloid::cpu
