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

// Four floats, or four integers.
Terms sample(const Image& image, const Sample& request);

} // namespace metalloid::passes
