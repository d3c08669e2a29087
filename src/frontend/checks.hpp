#pragma once

#include "frontend/rewrite.hpp"

#include <clang/AST/Decl.h>

#include <vector>

namespace metalloid::frontend {

// The declarations that carry Metal's attributes.
struct Annotated {
  std::vector<const clang::FunctionDecl*> entryPoints; // kernels, and the functions of other stages
  std::vector<const clang::FunctionDecl*> visibleFunctions;
  std::vector<const clang::VarDecl*> functionConstants;
  std::vector<const clang::VarDecl*> programInputs; // built-in values and bindings at program scope
  std::vector<clang::Decl*> all;
};

// Reports what C++ allows in the user's declarations and Metal does not, above all a pointer or a reference that
// changes its address space.
Annotated checkProgram(clang::ASTContext& context, llvm::ArrayRef<clang::Decl*> declarations,
                       const ThreadSigils& sigils);

} // namespace metalloid::frontend
