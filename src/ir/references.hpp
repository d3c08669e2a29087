// How the globals of a stored module depend on each other. Stored libraries hold these names, so they never change.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>
#include <string>
#include <string_view>

namespace llvm {
class GlobalValue;
}

namespace metalloid::ir {

struct Argument;

// A kernel's entry has this before the host's name for it.
constexpr std::string_view entryPrefix = "__metalloid_kernel.";
// i1 (ptr): whether the host gave this function constant a value.
constexpr std::string_view isConstantDefined = "__metalloid_is_constant_defined";
// void (ptr): a kernel that reaches a call of this cannot become a pipeline. The operand is the reason, as a C string.
constexpr std::string_view refuse = "__metalloid_refuse";
// A declared variable whose name starts with this is a binding at program scope. It holds the entry's argument that
// has the address space and the index in its name. A texture or a sampler has a word in place of the space.
constexpr std::string_view bindingPrefix = "__metalloid_binding.";
std::string bindingName(const Argument& argument);

// A module with this flag was linked for a pipeline whose calls may nest so deep.
constexpr std::string_view callDepthFlag = "metalloid.call_depth";

namespace attribute {
// On a declared function: it is [[visible]] under this host name, and a pipeline may link it to a function of that
// name.
constexpr std::string_view visible = "metalloid.visible";
// On a linked function: the number that a function table holds for it. Any entry of its module may call it.
constexpr std::string_view handle = "metalloid.handle";
// On a declared variable: it is the function constant with this position in Unit::constants.
constexpr std::string_view functionConstant = "metalloid.function_constant";
// On a variable: the name of the function that computes its value.
constexpr std::string_view initializer = "metalloid.initializer";
// On an entry's parameter: the name of the variable without whose truth the argument does not exist.
constexpr std::string_view gate = "metalloid.gate";
// On an entry's parameter: the name of the variable whose value replaces the argument's index.
constexpr std::string_view index = "metalloid.index";
} // namespace attribute

// Adds to `reached` all that `root` names in its body, its value or the attributes above, and so on. Each global that
// is new there is shown to `visit` before it is followed.
void walkReferences(llvm::GlobalValue& root, llvm::DenseSet<llvm::GlobalValue*>& reached,
                    llvm::function_ref<void(llvm::GlobalValue&)> visit);

// Whether another unit must define it.
bool isImport(const llvm::GlobalValue& global);

// Gives a declaration another name. If a global has that name already, it takes the place of the declaration.
void renameOrMerge(llvm::GlobalValue& declaration, std::string_view name);

// If `global` is a function constant, its position in Unit::constants.
std::optional<size_t> constantPosition(const llvm::GlobalValue& global);

} // namespace metalloid::ir
