// CUDA C++ programs that do what the benchmarks of the host API do. They give nothing without the CUDA toolkit.
#pragma once

#include <functional>
#include <optional>

namespace metalloid::bench {

// Seconds for `launches` launches of an empty kernel and one synchronisation, as the mean of `repeats`.
std::optional<double> cudaEmptyLaunches(int ordinal, int launches, int repeats);

// Seconds for a round of: `write` fills the input, it is copied to the GPU, a kernel doubles it, the output is copied
// back, and `read` looks at it. Both arrays are ordinary memory.
std::optional<double> cudaRoundTrip(int ordinal, size_t count, const std::function<void(float*)>& write,
                                    const std::function<void(const float*)>& read);

} // namespace metalloid::bench
