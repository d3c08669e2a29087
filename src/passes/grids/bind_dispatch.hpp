#pragma once

#include "ir/launch.hpp"
#include "passes/prepare/prepare.hpp"

namespace llvm {
class Function;
}

namespace metalloid::passes {

// Builds in what `variant` promises. Built-in values become arithmetic on the Lane, Simdgroup,
// Threadgroup and Geometry ops; lanes with no thread return at once; and loads of what nothing writes are marked
// invariant.
void bindDispatch(llvm::Function& function, const PreparedKernel& kernel, const ir::Variant& variant);

// Marks those loads. It is worth doing again after `simplify`, which may show where more pointers come from.
void markInvariantLoads(llvm::Function& function, const PreparedKernel& kernel, const ir::Variant& variant);

// Whether nothing in the dispatch writes what is bound to the argument.
bool isInvariantArgument(const PreparedKernel& kernel, const ir::Variant& variant, size_t index);

} // namespace metalloid::passes
