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
constexpr size_t inclusions = 65'536;
constexpr size_t includedBytes = 256 << 20; // counted at each inclusion
constexpr size_t tokens = 8'000'000;        // counted at every level of macro expansion
constexpr size_t nesting = 1024;            // of brackets of all kinds
constexpr size_t expressionTokens = 16'384;
constexpr size_t instantiations = 16'384; // that one use of a template causes, directly or not
constexpr size_t templateArguments = 4096;
constexpr size_t substitutions = 131'072; // that one use of an alias or of a function template causes
constexpr size_t typeParts = 524'288;     // with all aliases written out
constexpr size_t baseClasses = 1'048'576; // direct or not, and each as often as it is inherited
constexpr size_t members = 65'536;        // direct or not, with one element for each array
constexpr size_t nestedDefaults = 65'536; // that one default argument or member initializer uses, directly or not
constexpr size_t evaluatedElements = 10'000'000;   // of arrays and structures, that one evaluation makes or copies
constexpr size_t evaluatedOperations = 12'000'000; // in the functions that a whole source's evaluations call
constexpr size_t freeOperations = 16'384; // of each evaluation, so that a source may have any number of short ones
constexpr size_t freeOperationsPerElement = 4096; // of its longest array, so that it may have any number of tables
constexpr size_t vectorComponents = 4096;
constexpr size_t threadVariableBytes = 512 << 10;
constexpr size_t staticVariableBytes = 16 << 20;
} // namespace limits

// Interrupts Clang when it passes a limit.
void limitExpansion(clang::Preprocessor& preprocessor);

// The parser recurses on brackets and on operators, so too many of either is diagnosed before it runs.
bool isShallowEnough(clang::ArrayRef<clang::Token> tokens, clang::DiagnosticsEngine& diagnostics);

// Diagnoses a variable that is too large, before Clang builds its initial value element by element.
bool isSmallEnough(clang::Sema& sema, clang::Decl* declaration, const clang::Expr* initializer);

} // namespace metalloid::frontend
