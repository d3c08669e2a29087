// The rectangle of device memory that a threadgroup reads in one iteration, and its copy in shared memory.
#pragma once

#include "cuda/codegen/matrix/swizzle.hpp"
#include "passes/analysis/offsets.hpp"

namespace metalloid::cuda {

struct Tile {
  static constexpr unsigned chunkSize = 16;

  // Every thread copies one chunk.
  struct Copy {
    passes::Polynomial from;
    passes::ThreadTable to;
  };

  struct Read {
    llvm::Instruction* load; // or a matrix load, for which each lane names a chunk
    unsigned size;
    passes::ThreadTable from; // in the copy
  };

  llvm::SmallVector<Copy, 0> copies;
  llvm::SmallVector<Read, 0> reads;
  uint32_t size = 0;
  Swizzle swizzle; // of the places in the copy
};

// Those of the loads that make up aligned rectangles. `offsets` has symbols that all the threadgroup agrees on.
llvm::SmallVector<Tile, 2> findTiles(llvm::ArrayRef<llvm::Instruction*> loads, passes::Offsets& offsets);

} // namespace metalloid::cuda
