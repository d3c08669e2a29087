#include "matmul.hpp"
#include "runner.hpp"

#include <cstdio>

namespace metalloid::bench {

Runners cudaRunners(int) {
  std::fputs("The GPU has no peers: this program was built without the CUDA toolkit.\n", stderr);
  return {};
}

std::optional<Multiplier> cublasMultiplier(int, const ProductJob&) { return std::nullopt; }

} // namespace metalloid::bench
