// What the host and the kernels agree on.
#pragma once

#include "engine/product.hpp"
#include "support/sizes.hpp"

namespace metalloid::cuda::matmul {

struct Plain {
  static constexpr unsigned threads = 256;
  static constexpr unsigned tileSide(engine::Element type, bool isLarge) {
    return !isLarge ? 32 : type == engine::Element::Double ? 64 : 128;
  }

  engine::Product product;
  uint64_t verdict = 0; // If there is one, the kernel runs only when the split has been turned down.
};

// The parameter of these kernels is a Product of floats, whose right matrix fits in shared memory.
struct Thin {
  static constexpr unsigned threads = 128, warpRows = 32, depthStep = 16, deepest = 512, ringSteps = 4;
  static constexpr unsigned ringBytes = ringSteps * threads / 32 * warpRows * depthStep * sizeof(float);
};

// A float product as three products of halves. Each row of the left matrix and column of the right, a "line", is scaled
// by a power of two, and each element is cut into a high and a low half.
struct Split {
  // The halves are stored as tensor cores read them from shared memory: for each slice of the inner dimension and each
  // line, the high halves and then the low ones, in 16-byte pieces whose index is xored with the line's modulo 8.
  static constexpr unsigned sliceDepth = 32, lineBytes = 128;

  // Tensor cores truncate as they accumulate, so their sums are moved to ordinary floats after this many slices.
  static constexpr unsigned slicesInASum = 2;

  static constexpr unsigned cutThreads = 256, cutLines = 64, cutSlices = 4, judgeThreads = 1024;
  static constexpr unsigned productThreads = 288, tileRows = 128, widestTile = 128, swizzleBytes = 8 * lineBytes;
  static constexpr unsigned stageBytes(unsigned tileColumns) { return (tileRows + tileColumns) * lineBytes; }
  static constexpr unsigned stages(unsigned tileColumns) { return 224 * 1024 / stageBytes(tileColumns); }

  struct LineFacts {
    uint32_t largest; // the bits of the largest magnitude
    uint32_t small;   // how many elements are far below it
    uint32_t inexact; // how many are so far below it that their low halves lose bits
  };

  struct Side {
    engine::Operand source; // with a line in each row
    uint64_t halves = 0, facts = 0;
    uint32_t lines = 0, paddedLines = 0;
  };

  engine::Product product;
  Side left, right;
  uint32_t slices = 0;
  uint64_t verdict = 0; // of a 32-bit word, which is not 0 if the split is as accurate as floats are
};

} // namespace metalloid::cuda::matmul
