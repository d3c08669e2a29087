// The kernels of reduce.metal, as the host sees them.
#pragma once

#include <array>
#include <cstddef>

namespace metalloid::command {

constexpr size_t reductionGroupSize = 256;
constexpr const char* mapName = "map";

struct Reduction {
  const char* name;
  const char* kernel;
  size_t valuesPerThread;

  size_t groups(size_t count) const { return (count - 1) / (valuesPerThread * reductionGroupSize) + 1; }
};

constexpr std::array<Reduction, 5> reductions{{{"interleaved", "reduce1", 1},
                                               {"strided", "reduce2", 1},
                                               {"halving", "reduce3", 1},
                                               {"first-add", "reduce4", 2},
                                               {"simd", "reduce5", 32}}};

} // namespace metalloid::command
