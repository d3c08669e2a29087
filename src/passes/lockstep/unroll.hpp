#pragma once

namespace llvm {
class Function;
class Instruction;
class Loop;
class ScalarEvolution;
} // namespace llvm

namespace metalloid::passes {

// How many instructions unrolling a loop may add.
struct UnrollBudget {
  constexpr UnrollBudget(unsigned plain, unsigned withProducts = 0) // NOLINT(google-explicit-constructor)
      : plain(plain), withProducts(withProducts) {}

  unsigned plain;
  unsigned withProducts; // for a loop that multiplies matrices
};

// As `weightOf`, for each element of a vector.
unsigned scalarWeightOf(const llvm::Instruction& instruction);

// Whether an array that could live in registers needs the loop to be unrolled for that.
bool indexesThreadArray(const llvm::Loop& loop, llvm::ScalarEvolution& evolution);

bool lanesMeetIn(const llvm::Loop& loop);

// Writes out loops with a known trip count, where that makes at most `budget` instructions, or many more if it lets a
// thread's array live in registers. Of a nest, only the innermost such loops go in one
// call. Unlike LLVM's unroller, this keeps the blocks in source order. Returns whether any loop went.
bool unrollLoops(llvm::Function& function, UnrollBudget budget);

} // namespace metalloid::passes
