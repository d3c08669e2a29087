// Levels, address modes and filters.
#pragma once

#include "passes/textures/image.hpp"

namespace metalloid::passes {

// The operands of ir::intrinsic::textureSample.
struct Sample {
  Term sampler;
  Terms position, offset;
  Term slice, level;
  Terms stepX, stepY;
  Term reference;
  Term gives;
};

// The channels of level 0, filtered linearly at a position, or nothing if that is left to arithmetic.
using LinearFilter = llvm::function_ref<Terms(uint64_t sampler, Term x, Term y)>;

// Four floats, or four integers.
Terms sample(const Image& image, const Sample& request, LinearFilter filter);

} // namespace metalloid::passes
