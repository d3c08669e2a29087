#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Moves arithmetic and loads that do not change out of the loops that have no barrier. Once they are wide and masked,
// LLVM no longer can.
void hoistInvariants(llvm::Function& function);

} // namespace metalloid::cpu
