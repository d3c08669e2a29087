#include "passes/analysis/convergence.hpp"

#include <llvm/Analysis/PostDominators.h>

using namespace llvm;

namespace metalloid::passes {

Convergence::Convergence(const Structure& structure, const Uniformity& uniformity) {
  const PostDominatorTree tree(structure.function());
  for (const BasicBlock* fork : structure.blocks()) {
    // Lanes that part inside a divergent region meet again before it ends.
    if (!uniformity.varies(fork->getTerminator()) || !holdsIn(fork)) continue;
    const BasicBlock* join = tree.getNode(fork)->getIDom()->getBlock();
    for (SmallVector<const BasicBlock*> work(successors(fork)); !work.empty();)
      if (const BasicBlock* block = work.pop_back_val(); block != join && divergent_.insert(block).second)
        append_range(work, successors(block));
  }
}

} // namespace metalloid::passes
