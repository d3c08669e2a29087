// A matrix product, and cuBLAS as its peer.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace metalloid::bench {

struct ProductJob {
  std::string_view type; // float, half, bfloat or double
  int rows = 0, columns = 0, inner = 0;
  std::span<const std::byte> left, right;
  unsigned repeats = 1; // products in one timed run
  unsigned copies = 1;  // of the three matrices, which the products of a run take in turn
};

// The seconds of the fastest run. Nothing if the program was built without the CUDA toolkit.
std::optional<double> multiplyWithCublas(int ordinal, const ProductJob& job, std::span<std::byte> result);

} // namespace metalloid::bench
