#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cpu {

// For processors without mask registers. LLVM packs a mask into bytes whenever it leaves a block, and unpacks it for
// each use. This keeps the masks that loops carry, and those made from them, as the 32-bit lanes that comparisons give.
void keepMasksWide(llvm::Function& function);

// LLVM would turn a load, a blend and a store into AVX2's masked store, which is far slower on AMD's processors.
void keepBlends(llvm::Function& function);

} // namespace metalloid::cpu
