#pragma once

#include "passes/analysis/uniformity.hpp"

namespace metalloid::passes {

// The blocks that either all or none of the lanes run, in the scope of a Uniformity.
class Convergence {
public:
  Convergence(const Structure& structure, const Uniformity& uniformity);

  bool holdsIn(const llvm::BasicBlock* block) const { return !divergent_.contains(block); }

private:
  llvm::DenseSet<const llvm::BasicBlock*> divergent_;
};

} // namespace metalloid::passes
