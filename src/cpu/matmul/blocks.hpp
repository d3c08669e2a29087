// Our own kernels: one block of a product's result, on one core.
#pragma once

#include "engine/product.hpp"
#include "support/range.hpp"

#include <cstddef>

namespace metalloid::cpu {

// A block is worked through in strips of this many rows.
constexpr uint64_t stripRows = 6;

// Blocks are fastest at a multiple of this many bytes of sums across.
constexpr uint64_t widestPanelBytes = 256;

struct BlockLimits {
  uint64_t rows, columns;
};

BlockLimits largestBlock(const engine::Product& product);

// Room for packed inputs, and for the sums of 16-bit types.
struct alignas(64) BlockScratch {
  static constexpr size_t rightBytes = 256 * kibibyte, leftBytes = 64 * kibibyte, sumBytes = 512 * kibibyte;

  std::byte right[rightBytes], left[leftBytes], sums[sumBytes];
};

using BlockKernel = void (*)(const engine::Product& product, Range rows, Range columns, BlockScratch& scratch);

// For the widest vectors that this processor has.
BlockKernel blockKernel(engine::Element type);

} // namespace metalloid::cpu
