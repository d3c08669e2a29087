// What a SIMD-group keeps while the others of its threadgroup run.
#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// Mends each use that control can now reach without passing its definition: a cheap value is computed again, and any
// other goes through a new global in the frame's section.
void keepValuesAcrossResumes(llvm::Function& function);

} // namespace metalloid::cpu
