#pragma once

namespace llvm {
class Function;
}

namespace metalloid::passes {

// The optimisations that are right before lockstep is made explicit. They keep the order of accesses to memory that
// lanes share, and the points where lanes meet. Loops with a known trip count are unrolled where that lets a thread's
// arrays live in registers, or makes at most `unrollBudget` instructions.
void simplify(llvm::Function& function, unsigned unrollBudget);

} // namespace metalloid::passes
