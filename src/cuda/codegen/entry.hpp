#pragma once

#include "ir/launch.hpp"
#include "passes/prepare.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Makes the PTX entry, whose one parameter is the ParameterBlock, out of the kernel, which is deleted. A block runs a
// threadgroup, as whole warps in one dimension.
llvm::Function& buildEntry(llvm::Function& kernel, const passes::PreparedKernel& prepared, const ir::Variant& variant);

} // namespace metalloid::cuda
