#include "host_peers.hpp"
#include "textures/filters.hpp"

namespace metalloid::bench {

std::optional<double> cudaEmptyLaunches(int, int, int) { return std::nullopt; }

std::optional<double> cudaRoundTrip(int, size_t, const std::function<void(float*)>&,
                                    const std::function<void(const float*)>&) {
  return std::nullopt;
}

std::optional<double> cudaFilter(int, const Filter&) { return std::nullopt; }

} // namespace metalloid::bench
