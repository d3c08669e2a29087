#pragma once

#include "passes/primitives.hpp"

#include <llvm/Analysis/LoopInfo.h>

namespace metalloid::passes {

// Of all its instructions, each counted once.
inline unsigned weightOf(const llvm::Loop& loop) {
  unsigned weight = 0;
  for (const llvm::BasicBlock* block : loop.blocks())
    for (const llvm::Instruction& instruction : *block) weight += weightOf(instruction);
  return weight;
}

} // namespace metalloid::passes
