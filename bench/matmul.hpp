// A matrix product, and cuBLAS as its peer.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>

namespace metalloid::bench {

struct ProductJob {
  std::string_view type; // float, half, bfloat or double
  int rows = 0, columns = 0, inner = 0;
  std::span<const std::byte> left, right;
  size_t resultBytes = 0;
  unsigned repeats = 1; // products in one timed run
  unsigned copies = 1;  // of the three matrices, which the products take in turn
};

// One who has a job's matrices in place.
struct Multiplier {
  std::string name;
  std::function<double()> run; // gives its seconds
  std::function<void(std::span<std::byte>)> fetchResult;
};

// Nothing if the program was built without the CUDA toolkit.
std::optional<Multiplier> cublasMultiplier(int ordinal, const ProductJob& job);

} // namespace metalloid::bench
