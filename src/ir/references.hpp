// How the globals of a stored module depend on each other. Stored libraries hold these names, so they never change.
#pragma once

#include <string_view>
#include <vector>

namespace llvm {
class GlobalValue;
}

namespace metalloid::ir {

// A kernel's entry has this before the host's name for it.
constexpr std::string_view entryPrefix = "__metalloid_kernel.";
// i1 (ptr): whether the host gave this function constant a value.
constexpr std::string_view isConstantDefined = "__metalloid_is_constant_defined";

namespace attribute {
// On a declared variable: it is the function constant with this position in Unit::constants.
constexpr std::string_view functionConstant = "metalloid.function_constant";
// On a variable: the name of the function that computes its value.
constexpr std::string_view initializer = "metalloid.initializer";
// On an entry's parameter: the name of the variable without whose truth the argument does not exist.
constexpr std::string_view gate = "metalloid.gate";
} // namespace attribute

// The globals that `global` names in its body, its value or the attributes above; some more than once.
std::vector<llvm::GlobalValue*> referencesOf(llvm::GlobalValue& global);

} // namespace metalloid::ir
