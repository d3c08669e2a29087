// Loads with which each lane walks a row of its own. A window holds the next stretch of all 32 rows, transposed.
#pragma once

#include "cpu/codegen/widener.hpp"

#include <llvm/Analysis/LoopInfo.h>

namespace metalloid::cpu {

// Metadata on a load of unchanging memory that its loop moves forward by one small element at a time.
constexpr const char* walksRowTag = "metalloid.walks_row";

class RowWindows {
public:
  // Comes before any block is widened.
  explicit RowWindows(Widener& widener);

  // The wide form of a load that has a window, and nothing for any other instruction.
  std::optional<Parts> read(llvm::Instruction& load);

private:
  // `start` is the uniform part of the first byte's address, and `lanes` are those whose rows are there.
  struct Window {
    llvm::AllocaInst *words, *start, *filled, *lanes;
    unsigned capacity; // in bytes of each row
  };

  void plan(llvm::Instruction& load, const llvm::DominatorTree& tree, const llvm::LoopInfo& loops);
  llvm::Value* refill(llvm::Instruction& load, const Window& window, llvm::Value* position, llvm::Value* goesOn);

  Widener& widener_;
  llvm::DenseMap<const llvm::Instruction*, Window> windows_;
};

} // namespace metalloid::cpu
