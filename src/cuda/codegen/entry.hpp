#pragma once

#include "cuda/codegen/ptx.hpp"

namespace llvm {
class Function;
class Module;
class Value;
} // namespace llvm

namespace metalloid::cuda {

// On the kernel: how many blocks a multiprocessor should hold, which bounds a thread's registers.
constexpr const char* fewestBlocksAttribute = "nvvm.minctasm";

// Makes the PTX entry, whose one parameter is the ParameterBlock, out of the kernel, which is deleted. A block is whole
// warps in one dimension.
llvm::Function& buildEntry(llvm::Function& kernel, const passes::PreparedKernel& prepared, const ir::Variant& variant,
                           const LaunchNeeds& needs);

// Told how large a block is, the driver spends registers freely, and fewer blocks fit. So it is told only where a block
// could otherwise have too many.
void dropNeedlessBound(llvm::Function& entry);

llvm::Value* dynamicSharedMemory(llvm::Module& module);

} // namespace metalloid::cuda
