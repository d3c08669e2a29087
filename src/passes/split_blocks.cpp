#include "passes/split_blocks.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace metalloid::passes {

void splitLongBlocks(Function& function) {
  constexpr size_t longBlock = 1024, piece = 128;
  for (BasicBlock& block : make_early_inc_range(function)) {
    const auto body = to_vector(make_pointer_range(make_range(block.getFirstNonPHIOrDbgOrAlloca(), block.end())));
    if (body.size() < longBlock) continue;
    // LLVM leaves a block alone once its address is taken.
    for (size_t end = body.size(); end >= 2 * piece; end -= piece)
      BlockAddress::get(block.splitBasicBlock(body[end - piece]));
  }
}

} // namespace metalloid::passes
