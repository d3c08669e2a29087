// What the attributes of kernels and function constants say. Mistakes in them are reported as diagnostics.
#pragma once

#include "ir/intrinsics.hpp"
#include "ir/reflection.hpp"

#include <clang/AST/Decl.h>

namespace metalloid::frontend {

// A value that a kernel is given: one of its parameters, a member of a structure that is one, or a variable at program
// scope.
struct Input {
  std::optional<unsigned> parameter;
  std::optional<uint64_t> offset; // in the structure

  // It is either a built-in value of the given shape, or the next of the kernel's arguments.
  std::optional<ir::Builtin> builtin;
  unsigned bits = 0;
  unsigned axes = 0;
  const clang::VarDecl* gate = nullptr; // the argument exists only if this is true
  const clang::Expr* index = nullptr;   // the argument's, if function constants decide it
  bool takesFreeIndex = false;
};

struct Kernel {
  const clang::FunctionDecl* function = nullptr;
  ir::KernelInfo info;
  std::vector<Input> inputs;
  std::string refusal; // why it cannot run, if it needs an unsupported feature; it then has no inputs
};

struct VisibleFunction {
  const clang::FunctionDecl* function = nullptr;
  std::string name;   // the host's
  std::string symbol; // once its code has been generated
};

// A variable at program scope that each kernel fills.
struct ProgramInput {
  const clang::VarDecl* variable = nullptr;
  Input input;
  ir::Argument argument; // unless it is a built-in value
};

std::vector<ProgramInput> readProgramInputs(llvm::ArrayRef<const clang::VarDecl*> variables);
// Makes a binding one of the kernel's arguments, unless it has the same already.
void addBinding(Kernel& kernel, const ProgramInput& binding);

// Those of `functions` that cannot run get a warning, or an error if no other can.
std::vector<Kernel> readKernels(llvm::ArrayRef<const clang::FunctionDecl*> functions);
std::vector<VisibleFunction> readVisibleFunctions(llvm::ArrayRef<const clang::FunctionDecl*> functions);
std::vector<ir::FunctionConstant> readFunctionConstants(llvm::ArrayRef<const clang::VarDecl*> variables);

} // namespace metalloid::frontend
