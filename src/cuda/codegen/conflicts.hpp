// Whether one lane's access can touch what another lane of its warp accesses.
#pragma once

#include "passes/analysis/lane_pattern.hpp"

namespace metalloid::cuda {

// An access to memory that lanes share and that the dispatch may write.
struct SharedAccess {
  llvm::Instruction* instruction;
  llvm::Value* pointer; // null inside a Region and for a Native op, where only the objects are known
  llvm::SmallVector<const llvm::Value*, 2> objects;
};

// None or one, or those inside a Region.
llvm::SmallVector<SharedAccess, 1> sharedAccessesOf(llvm::Instruction& instruction);

// Whether the order of the two matters between different lanes. `sameIteration` promises that no value was computed
// anew between them.
bool mayConflict(const SharedAccess& a, const SharedAccess& b, bool sameIteration, passes::LanePatterns& patterns);

} // namespace metalloid::cuda
