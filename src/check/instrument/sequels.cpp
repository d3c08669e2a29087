#include "check/instrument/sequels.hpp"

#include "passes/primitives.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/PostOrderIterator.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::check {

std::vector<std::vector<bool>> findSequels(Function& function) {
  const DominatorTree tree(function);
  const LoopInfo loops(tree);
  DenseMap<const BasicBlock*, size_t> numbers;
  for (const BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
    numbers.try_emplace(block, numbers.size());
  std::vector<std::vector<bool>> sequels(numbers.size());
  for (const auto& [block, number] : numbers) {
    if (none_of(*block, [](const Instruction& each) { return opOf(&each) == Op::ThreadgroupBarrier; })) continue;
    const Loop* loop = loops.getLoopFor(block);
    sequels[number].resize(numbers.size());
    for (const BasicBlock* later : depth_first(block))
      sequels[number][numbers.at(later)] = later != block && !(loop && loop->getOutermostLoop()->contains(later));
  }
  return sequels;
}

} // namespace metalloid::check
