// Parts of a kernel in which lanes do not interact. They keep their branches, which the hardware handles best.
#pragma once

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Whether that is true of the whole kernel, so that it needs nothing done for lockstep.
bool lanesAreIndependent(llvm::Function& function);

// Moves each largest such part into a function of its own, so that the passes see one Region op in its place.
void outlineRegions(llvm::Function& function);

void inlineRegions(llvm::Function& function);

} // namespace metalloid::cuda
