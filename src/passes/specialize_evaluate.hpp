#pragma once

namespace llvm {
class Constant;
class Function;
class GlobalVariable;
} // namespace llvm

namespace metalloid::passes {

// Runs the function that computes a program scope constant, and returns what it stored there. Throws an Error if that
// needs a running kernel, or takes too long.
llvm::Constant* evaluateInitializer(llvm::GlobalVariable& variable, llvm::Function& initializer);

} // namespace metalloid::passes
