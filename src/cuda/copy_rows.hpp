#pragma once

#include "cuda/driver.hpp"
#include "support/row_copy.hpp"

namespace metalloid::cuda {

// Puts the copy in a stream. Memory of the host must be pinned.
inline void copyRows(const RowCopy& copy, Copy2D::Side to, Copy2D::Side from, Handle stream) {
  const Copy2D whole{{from, copy.from, copy.fromStride}, {to, copy.to, copy.toStride}, copy.size, copy.rows};
  // The driver may refuse a pitch that it did not choose itself.
  if (copy.rows > 1 && driver().cuMemcpy2DAsync.attempt(&whole, stream) == success) return;
  for (uint64_t index = 0; index < copy.rows; ++index) {
    const RowCopy row = copy.only({index, index + 1});
    if (from == Copy2D::Host)
      driver().cuMemcpyHtoDAsync(row.to, reinterpret_cast<const void*>(row.from), row.size, stream);
    else if (to == Copy2D::Host)
      driver().cuMemcpyDtoHAsync(reinterpret_cast<void*>(row.to), row.from, row.size, stream);
    else
      driver().cuMemcpyDtoDAsync(row.to, row.from, row.size, stream);
  }
}

} // namespace metalloid::cuda
