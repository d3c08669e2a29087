// The CPU runs some functions with fewer lanes than a SIMD-group has. A LanePattern then repeats after that many.
#pragma once

#include "ir/intrinsics.hpp"

#include <llvm/IR/Function.h>

namespace metalloid::passes {

constexpr const char* laneCountAttribute = "metalloid-lanes";

inline unsigned laneCountOf(const llvm::Function& function) {
  return function.getFnAttributeAsParsedInteger(laneCountAttribute, ir::simdWidth);
}

inline void setLaneCount(llvm::Function& function, unsigned count) {
  function.addFnAttr(laneCountAttribute, std::to_string(count));
}

} // namespace metalloid::passes
