#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Metal's atomics are all relaxed, and yet kernels hand data to other threadgroups through them with no fence. This
// has each one acquire and release, as it does unasked on a processor that keeps accesses in order.
void orderAtomics(llvm::Function& function);

} // namespace metalloid::cpu
