#pragma once

#include "cuda/codegen/ptx.hpp"

namespace llvm {
class Function;
}

namespace metalloid::cuda {

// Makes the PTX entry, whose one parameter is the ParameterBlock, out of the kernel, which is deleted. A block is whole
// warps in one dimension.
llvm::Function& buildEntry(llvm::Function& kernel, const passes::PreparedKernel& prepared, const ir::Variant& variant,
                           Folding folding);

} // namespace metalloid::cuda
