// Between one vector for each component, and the components of each lane side by side, as memory holds them.
#pragma once

#include "cpu/codegen/widener.hpp"

namespace metalloid::cpu {

Parts deinterleave(llvm::IRBuilder<>& builder, llvm::Value* interleaved, unsigned count);

// Whether the parts are the same arithmetic on what was loaded interleaved. That is then redone on the interleaved
// values instead.
bool needsNoShuffle(const Widener& widener, const Parts& parts);

llvm::Value* interleave(Widener& widener, const Parts& parts);

} // namespace metalloid::cpu
