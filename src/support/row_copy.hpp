#pragma once

#include "support/range.hpp"

#include <cstring>

namespace metalloid {

// A copy of some rows of bytes. The two places are addresses or offsets, as its user says.
struct RowCopy {
  uint64_t to = 0;
  uint64_t from = 0;
  uint64_t size = 0; // of a row
  uint64_t rows = 1;
  uint64_t toStride = 0, fromStride = 0;

  RowCopy only(Range some) const {
    return {to + some.begin * toStride, from + some.begin * fromStride, size, some.size(), toStride, fromStride};
  }
  RowCopy moved(uint64_t toBase, uint64_t fromBase) const {
    return {to + toBase, from + fromBase, size, rows, toStride, fromStride};
  }

  // Between addresses of the host.
  void run() const {
    for (uint64_t row = 0; row < rows; ++row)
      std::memmove(reinterpret_cast<void*>(to + row * toStride), reinterpret_cast<const void*>(from + row * fromStride),
                   size);
  }
};

} // namespace metalloid
