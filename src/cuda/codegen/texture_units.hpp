#pragma once

#include "cuda/codegen/ptx.hpp"

namespace metalloid::cuda {

// As `expandTextures`, but a linear filter of unsigned normalised texels is left to the texture units, which takes
// about half the time. Each such texture is noted in `needs`, and its slot in the parameters holds its texture object.
void expandWithTextureUnits(llvm::Function& function, const passes::PreparedKernel& kernel, const ir::Variant& variant,
                            LaunchNeeds& needs);

} // namespace metalloid::cuda
