// The loads from device memory that a loop moves along in equal steps.
#pragma once

#include "ir/launch.hpp"
#include "passes/analysis/evolution.hpp"
#include "passes/analysis/offsets.hpp"

namespace metalloid::cuda {

// They know nothing of new code, so a pass finds all before it builds anything.
struct StreamAnalyses {
  StreamAnalyses(llvm::Function& function, const ir::Variant& variant)
      : structure(function), uniformity(structure), offsets(structure, uniformity, variant.mostThreads()),
        evolution(function, structure.dominators(), structure.loops()) {}

  passes::Structure structure;
  const passes::Uniformity uniformity;
  passes::Offsets offsets;
  passes::Evolution evolution;
};

// Loads that stay a constant distance apart.
struct LoadStream {
  struct Member {
    llvm::LoadInst* load;
    int64_t distance; // from the first
  };

  const llvm::SCEV* start;
  int64_t step;
  llvm::SmallVector<Member> members;
};

// None unless the loop is too long to be unrolled, has no barrier and no loop inside it, and has only a few.
llvm::SmallVector<LoadStream, 0> streamsOf(const llvm::Loop& loop, llvm::ScalarEvolution& evolution);

} // namespace metalloid::cuda
