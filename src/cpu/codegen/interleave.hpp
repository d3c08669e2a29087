// Between one vector for each component, and the components of each lane side by side, as memory holds them.
#pragma once

#include "cpu/codegen/widener.hpp"

namespace metalloid::cpu {

Parts deinterleave(llvm::IRBuilder<>& builder, llvm::Value* interleaved, unsigned count);

// If the parts are the same arithmetic on what was deinterleaved, that is redone on the interleaved values instead, and
// nothing is shuffled at all.
llvm::Value* interleave(llvm::IRBuilder<>& builder, const Parts& parts);

} // namespace metalloid::cpu
