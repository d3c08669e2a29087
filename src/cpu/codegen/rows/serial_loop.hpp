// A copy of a loop that runs for one lane, as a function of its own.
#pragma once

#include "cpu/codegen/rows/carried_values.hpp"
#include "cpu/codegen/rows/loop_accesses.hpp"
#include "cpu/codegen/target.hpp"

#include <llvm/ADT/SetVector.h>

namespace metalloid::cpu {

// An innermost loop, and what has been computed for it in its preheader. Only a search may have several ways out.
struct CountedLoop {
  llvm::Loop* loop;
  llvm::SmallVector<LoopAccess> accesses;
  llvm::Value* trips = nullptr;             // how often it goes back to its header, if that is known
  llvm::SmallVector<llvm::Value*> starts;   // the value of each access's `start`, or null
  bool isUneven = false;                    // the lanes leave it at different times
  bool hasIndependentAccesses = false;      // no iteration touches what another writes, unless all touch the same
  llvm::SmallVector<Induction> searchState; // all that it carries, if it only looks for its exit
};

class SerialLoop {
public:
  // Builds the function, and vectorises it if it can. Accesses to different objects must not overlap.
  SerialLoop(const CountedLoop& counted, const Target& target);

  // Whether scalars are all that it takes and gives.
  bool isCallable() const;
  bool isVectorized() const { return isVectorized_; }
  void discard() { function_->eraseFromParent(); }

  // Runs it in place of the loop where `condition` holds, which must be uniform. That spoils the loop's analyses.
  void install(llvm::Value* condition);

  // Has each lane of a search start at the iteration that ends it.
  void installAhead();

private:
  void findInputs();
  void copyLoop();
  bool vectorize(const Target& target);
  bool isSearch() const { return !counted_->searchState.empty(); }

  const CountedLoop* counted_;
  llvm::BasicBlock *preheader_, *exiting_, *exit_;
  llvm::SmallSetVector<llvm::Value*, 8> inputs_;
  llvm::SmallSetVector<llvm::Value*, 4> outputs_;
  llvm::Function* function_ = nullptr;
  bool isVectorized_ = false;
};

} // namespace metalloid::cpu
