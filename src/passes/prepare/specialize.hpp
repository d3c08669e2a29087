#pragma once

#include "ir/library.hpp"

namespace llvm {
class Function;
class LLVMContext;
class Module;
} // namespace llvm

namespace metalloid::passes {

struct SpecializedKernel {
  std::unique_ptr<llvm::Module> module;
  llvm::Function* entry = nullptr;
  std::vector<ir::Argument> arguments; // one for each parameter of `entry`; those gated off are gone
};

// A symbol, and the unit that defines it.
struct Root {
  uint32_t unit = 0;
  std::string symbol;
};

Root entryOf(const ir::KernelInfo& kernel);
// Throws an Error if the library does not export it.
Root exportOf(const ir::Library& library, std::string_view symbol);

struct ConstantUse {
  ir::FunctionConstant constant;
  bool isRequired = true; // the code never asks whether it has a value
};

// The function constants that a symbol reaches.
std::vector<ConstantUse> constantUses(const ir::Library& library, const Root& root);

// Takes one symbol out of a library, with all that it reaches and no more, still unoptimised. Function constants and
// whatever is derived from them become constant globals. Throws an Error if a value has the wrong type, or the code
// needs an unsupported feature.
std::unique_ptr<llvm::Module> extract(const ir::Library& library, const Root& root,
                                      std::span<const ir::ConstantValue> constants, llvm::LLVMContext& context);

// As `extract`, for a kernel.
SpecializedKernel specialize(const ir::Library& library, const ir::KernelInfo& kernel,
                             std::span<const ir::ConstantValue> constants, llvm::LLVMContext& context);

} // namespace metalloid::passes
