#pragma once

namespace llvm {
class Function;
}

namespace metalloid::passes {

// Folds constants and constant branches, and drops dead code. It neither moves an access nor changes where lanes
// meet, and it keeps the blocks in source order.
void tidy(llvm::Function& function);

} // namespace metalloid::passes
