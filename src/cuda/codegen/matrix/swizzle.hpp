#pragma once

#include "passes/analysis/thread_table.hpp"

namespace metalloid::cuda {

// Reorders the chunks within each line of shared memory, so that a column lies in different banks. Padding would do
// that too, but a copy to lines that are not whole takes several times as long.
class Swizzle {
public:
  static constexpr unsigned lineSize = 128;

  // Two bits of a place: one within the line, and one of the line's number.
  struct Flip {
    unsigned flipped, by;
  };

  Swizzle with(Flip flip) const;

  passes::ThreadTable operator()(const passes::ThreadTable& places) const;
  llvm::Value* build(llvm::IRBuilderBase& builder, llvm::Value* place) const;

  // A part of the first place that may as well be added to all of them afterwards.
  uint32_t additivePartOf(const passes::ThreadTable& places) const;

private:
  llvm::SmallVector<Flip, 3> flips_;
};

} // namespace metalloid::cuda
