#pragma once

namespace llvm {
class Function;
}

namespace metalloid::passes {

// The metadata on a sum that fast math would let be reordered.
constexpr const char* heldSumMark = "metalloid.reassoc";

// Keeps every sum of the module in order until `orderSums`, since inlining would simplify (a + b) - a.
void holdSums(llvm::Function& entry);

// Leaves fast math free to reorder only the sums that a loop carries from one iteration to the next, with the products
// that it adds to them. Any other sum keeps the order in which it was written, as it does on a Mac.
void orderSums(llvm::Function& function);

} // namespace metalloid::passes
