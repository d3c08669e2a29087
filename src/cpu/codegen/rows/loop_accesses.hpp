// How the accesses of a loop move, from lane to lane and from one iteration to the next.
#pragma once

#include "passes/analysis/evolution.hpp"
#include "passes/analysis/lane_pattern.hpp"

namespace metalloid::cpu {

struct LoopAccess {
  enum class Lanes { Same, Close, Far };

  bool isInvariant() const { return instruction->hasMetadata(llvm::LLVMContext::MD_invariant_load); }
  llvm::Value* pointer() const { return llvm::getLoadStorePointerOperand(instruction); }
  // Whether each lane reads on through unchanging memory of its own, and skips little.
  bool readsRow() const { return lanes == Lanes::Far && isInvariant() && start && step >= size && step <= 64; }
  // Whether it is a load that may also be made for some iterations after the last.
  bool mayReadOn() const;

  llvm::Instruction* instruction;
  int64_t size;
  Lanes lanes;
  // If it moves in constant steps: its first address, or the first offset if `baseAndOffset` finds one.
  const llvm::SCEV* start = nullptr;
  int64_t step = 0;
};

// The loads and stores that are in no inner loop.
llvm::SmallVector<LoopAccess> accessesIn(const llvm::Loop& loop, const passes::Structure& structure,
                                         const passes::Uniformity& uniformity, passes::LanePatterns& patterns,
                                         llvm::ScalarEvolution& evolution);

// Whether another SIMD-group may run while this one is in the loop.
bool pauses(const llvm::Loop& loop);

} // namespace metalloid::cpu
