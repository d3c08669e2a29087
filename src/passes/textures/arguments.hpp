// A texture's texels are an argument of their own, so that every pass sees them as it sees a buffer.
#pragma once

#include "passes/prepare/prepare.hpp"

namespace metalloid::passes {

// Returns the kernel with an argument of the kind Texels for each of its textures.
llvm::Function& addTexelArguments(llvm::Function& function, std::vector<ir::Argument>& arguments);

// Which argument has the texels of that one.
size_t texelsOf(const PreparedKernel& kernel, size_t texture);

} // namespace metalloid::passes
