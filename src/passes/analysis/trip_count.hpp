#pragma once

#include "passes/analysis/offsets.hpp"

namespace metalloid::passes {

// A loop that only its header leaves, once a counter that rises in equal steps has reached a bound.
class TripCount {
public:
  static std::optional<TripCount> of(const llvm::Loop& loop, Offsets& offsets);

  // How often this thread runs the loop's other blocks, as an i32. The builder is in the loop's preheader.
  llvm::Value* build(llvm::IRBuilderBase& builder) const;

  // If it is known when compiling, and the same for all threads.
  std::optional<uint32_t> constant(Offsets& offsets) const;

private:
  TripCount(const llvm::Loop& loop, llvm::CmpInst::Predicate goesOn, llvm::Value* counter, llvm::Value* bound,
            uint32_t step)
      : loop_(&loop), goesOn_(goesOn), counter_(counter), bound_(bound), step_(step) {}

  const llvm::Loop* loop_;
  llvm::CmpInst::Predicate goesOn_;
  llvm::Value *counter_, *bound_;
  uint32_t step_;
};

} // namespace metalloid::passes
