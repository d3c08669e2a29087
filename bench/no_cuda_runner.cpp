#include "runner.hpp"

#include <cstdio>

namespace metalloid::bench {

Runners cudaRunners(int) {
  std::fputs("The GPU has no peers: this program was built without the CUDA toolkit.\n", stderr);
  return {};
}

} // namespace metalloid::bench
