#pragma once

namespace llvm {
class Function;
}

namespace metalloid::passes {

// Turns a branch whose arms only compute a little into selects, so that the accesses around it are in one block.
void flattenChoices(llvm::Function& function);

} // namespace metalloid::passes
