// Interprets a tree by the execution rules. It shares no code with the compiler or the engines.
#pragma once

#include "tree.hpp"

#include <optional>

namespace metalloid::test::random {

// A kernel with its buffers before and after it has run.
struct Trial {
  Kernel kernel;
  Buffers initial;
  Buffers expected;
};

// Runs the kernel on random data from its seed. Gives nothing if the rules do not fix the results (a race, a barrier
// that a SIMD-group misses, signed overflow), or if it runs too long.
std::optional<Trial> interpret(Kernel kernel);

} // namespace metalloid::test::random
