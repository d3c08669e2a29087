// Interprets a tree by the execution rules. It shares no code with the compiler or the engines.
#pragma once

#include "tree.hpp"

#include <optional>

namespace metalloid::test::random {

// What a kernel does that the execution rules allow and Apple's specification does not, so the checker may warn of it.
struct Liberties {
  bool lockstep = false;
  bool barrierFlags = false; // none of the barriers has all flags
  bool partialBarrier = false;
  bool inactiveLane = false;
  bool casts = false;
  bool overlap = false;
};

struct Outcome {
  Buffers bytes;
  Buffers fixed; // 0 for each byte of padding that a store may have changed
  Liberties liberties;

  std::optional<size_t> firstDifference(size_t array, const unsigned char* got) const;
};

// A kernel with its buffers before and after it has run.
struct Trial {
  Kernel kernel;
  Buffers initial;
  Outcome expected;
};

// Runs the kernel on random data from its seed. Gives nothing if the rules do not fix the results (a race, a barrier
// that a SIMD-group misses, signed overflow, the bits of a NaN), or if it runs too long.
std::optional<Trial> interpret(Kernel kernel);

} // namespace metalloid::test::random
