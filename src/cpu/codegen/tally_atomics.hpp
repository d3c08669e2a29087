// A locked instruction is slow, and slower still when cores take turns at one cache line. So each host thread does
// the atomics that nothing observes on a tally of its own, which stands for the start of the buffer.
#pragma once

#include <llvm/IR/Instructions.h>

namespace metalloid::cpu {

struct Tally {
  llvm::GlobalVariable* totals;
  unsigned argument;
  llvm::AtomicRMWInst::BinOp operation;
};

// Sends each unobserved atomic to its buffer's tally, if it falls within that.
llvm::SmallVector<Tally, 1> tallyAtomics(llvm::Function& kernel);

bool pointsToTally(const llvm::Value* pointer);

// Has the entry clear the tallies first, and apply them to their buffers last.
void applyTallies(llvm::Function& entry, llvm::ArrayRef<Tally> tallies);

} // namespace metalloid::cpu
