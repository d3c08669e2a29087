// A copy of a loop that runs for one lane, as a function of its own.
#pragma once

#include "cpu/codegen/rows/loop_accesses.hpp"
#include "cpu/codegen/target.hpp"

#include <llvm/ADT/SetVector.h>

namespace metalloid::cpu {

// An innermost loop with one way out, and what has been computed for it in its preheader.
struct CountedLoop {
  llvm::Loop* loop;
  llvm::SmallVector<LoopAccess> accesses;
  llvm::Value* trips = nullptr;           // how often it goes back to its header, if that is known
  llvm::SmallVector<llvm::Value*> starts; // the value of each access's `start`, or null
};

class SerialLoop {
public:
  // Builds the function, and has LLVM vectorise it. Accesses to different objects must not overlap.
  SerialLoop(const CountedLoop& counted, llvm::TargetMachine& machine);

  // Whether scalars are all that it takes and gives.
  bool isCallable() const;
  bool isVectorized() const;
  void discard() { function_->eraseFromParent(); }

  // Runs it in place of the loop where `condition` holds, which must be uniform. That spoils the loop's analyses.
  void install(llvm::Value* condition);

private:
  void findInputs();
  void copyLoop();

  const CountedLoop* counted_;
  llvm::BasicBlock *preheader_, *exiting_, *exit_;
  llvm::SmallSetVector<llvm::Value*, 8> inputs_;
  llvm::SmallSetVector<llvm::Value*, 4> outputs_;
  llvm::Function* function_ = nullptr;
};

} // namespace metalloid::cpu
