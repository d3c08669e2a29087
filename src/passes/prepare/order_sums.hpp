#pragma once

namespace llvm {
class Function;
}

namespace metalloid::passes {

// Leaves fast math free to reorder only the sums that a loop carries from one iteration to the next, with the products
// that it adds to them. Any other sum keeps the order in which it was written, as it does on a Mac.
void orderSums(llvm::Function& function);

} // namespace metalloid::passes
