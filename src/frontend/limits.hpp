// What a source may not exceed, and the guards that stop one early. docs/toolchain.md lists the limits.
#pragma once

#include <clang/Basic/LLVM.h>

#include <cstddef>

namespace clang {
class Decl;
class DiagnosticsEngine;
class Expr;
class Preprocessor;
class Sema;
class Token;
} // namespace clang

namespace metalloid::frontend {

namespace limits {
constexpr size_t fileBytes = 64 << 20;
constexpr size_t tokens = 8'000'000; // counted at every level of macro expansion
constexpr size_t nesting = 1024;     // of brackets of all kinds
constexpr size_t expressionTokens = 16'384;
constexpr size_t instantiations = 16'384; // that one use of a template causes, directly or not
constexpr size_t templateArguments = 4096;
constexpr size_t threadVariableBytes = 512 << 10;
constexpr size_t staticVariableBytes = 16 << 20;
} // namespace limits

// These two make Clang throw an Error when it passes a limit.
void limitExpansion(clang::Preprocessor& preprocessor);
void limitInstantiation(clang::Sema& sema);

// The parser recurses on brackets and on operators, so too many of either is diagnosed before it runs.
bool isShallowEnough(clang::ArrayRef<clang::Token> tokens, clang::DiagnosticsEngine& diagnostics);

// Diagnoses a variable that is too large, before Clang builds its initial value element by element.
bool isSmallEnough(clang::Sema& sema, clang::Decl* declaration, const clang::Expr* initializer);

} // namespace metalloid::frontend
