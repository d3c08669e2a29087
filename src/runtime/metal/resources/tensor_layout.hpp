// Which bytes hold the elements of a tensor.
#pragma once

#include "support/range.hpp"

#include <Metal/Metal.hpp>

#include <functional>
#include <span>
#include <vector>

namespace metalloid::runtime {

using Extents = std::vector<int64_t>;

// Its functions throw an Error for what no tensor can have.
struct TensorLayout {
  // With no gaps between the elements.
  TensorLayout(MTL::TensorDataType type, Extents dimensions);
  TensorLayout(MTL::TensorDataType type, Extents dimensions, Extents steps);

  // From the first element to the end of the last.
  uint64_t length() const;

  // The bytes of a slice, in the order of its elements.
  std::vector<Range> bytesOf(const Extents& origin, const Extents& slice) const;

  unsigned bits; // of an element
  Extents sizes, strides;
};

// Calls `copy` for the pieces in which two lists of equally many bytes line up.
void forEachPiece(std::vector<Range> sources, std::vector<Range> targets,
                  const std::function<void(uint64_t source, uint64_t target, uint64_t size)>& copy);

} // namespace metalloid::runtime
