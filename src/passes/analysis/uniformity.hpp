// Which values are the same in all the active lanes of a SIMD-group.
#pragma once

#include "passes/analysis/structure.hpp"

#include <llvm/ADT/DenseSet.h>

namespace metalloid::passes {

class Uniformity {
public:
  // With the second, "lanes" below means all the threads of a threadgroup.
  enum class Scope { Simdgroup, Threadgroup };

  explicit Uniformity(const Structure& structure, Scope scope = Scope::Simdgroup);

  // For a function that `linearize` has run on, where only data make values differ. Its blocks are left as they are.
  explicit Uniformity(llvm::Function& linear);

  // A branch varies if its condition does, and a store if its address or value does.
  bool varies(const llvm::Value* value) const { return varying_.contains(value); }

  // Whether some lanes may leave the loop while others go on.
  bool isDivergent(const llvm::Loop* loop) const { return divergentLoops_.contains(loop); }

  // Whether lanes may arrive at the block by different edges, or from different iterations.
  bool isJoin(const llvm::BasicBlock* block) const { return joins_.contains(block); }

private:
  using Edge = std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>;

  void analyze(llvm::Function& function);
  void mark(const llvm::Instruction& instruction);
  void markJoin(const llvm::BasicBlock& block);
  void markDivergent(const llvm::Loop& loop);
  void followPartedLanes(llvm::ArrayRef<Edge> edges, const llvm::Loop* loop);

  const Structure* structure_ = nullptr;
  llvm::DenseSet<const llvm::Value*> varying_;
  llvm::DenseSet<const llvm::BasicBlock*> joins_;
  llvm::DenseSet<const llvm::Loop*> divergentLoops_;
  llvm::SmallVector<const llvm::Instruction*> work_;
};

} // namespace metalloid::passes
