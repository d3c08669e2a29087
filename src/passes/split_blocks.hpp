#pragma once

namespace llvm {
class Function;
}

namespace metalloid::passes {

// Choosing and scheduling instructions takes time with the square of a block's length. This cuts very long blocks into
// pieces, which no later pass of LLVM's joins again.
void splitLongBlocks(llvm::Function& function);

} // namespace metalloid::passes
