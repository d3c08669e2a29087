// A small kernel over a large grid spends its time starting blocks, at barriers, and with one load in flight in each
// thread. Folding has one warp play a whole threadgroup, and several in a row.
#pragma once

#include "cuda/codegen/ptx.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Decides, and if the answer is to fold merges the kernel's SIMD-groups.
Folding foldIfWorthwhile(llvm::Function& function, const passes::PreparedKernel& kernel, const ir::Variant& variant);

} // namespace metalloid::cuda
