// Kernels write a texel's position as `float2(x, y) + 0.5`. Finding the integers in that again spares the conversions,
// and shows that neighbouring threads read neighbouring texels.
#pragma once

#include "passes/textures/term.hpp"

#include <optional>

namespace metalloid::passes {

struct WholePosition {
  Term whole;
  double rest = 0;
};

// An integer past 2^24, which a float would not hold exactly, counts as that.
std::optional<WholePosition> asWholePosition(Term position);

} // namespace metalloid::passes
