// What the files of jobs have in common.
#pragma once

#include "bench.hpp"
#include "data.hpp"
#include "kernels/sizes.h"
#include "loops.hpp"

#include <fmt/format.h>

namespace metalloid::bench {

template <class... Spans> std::vector<std::span<const std::byte>> asInputs(Spans... spans) {
  return {std::as_bytes(spans)...};
}

inline std::string powerOfTwo(size_t count) { return fmt::format("2^{}", std::countr_zero(count)); }

// Gives the job an output of `count` values, the loop that computes them, and the value that each should have.
template <class T>
void setOutput(Job& job, size_t count, const std::function<void(T*)>& loop, const std::function<double(size_t)>& wanted,
               const Tolerance& tolerance = {}) {
  job.outputBytes = count * sizeof(T);
  if (loop) job.loop = [=](void* output) { loop(static_cast<T*>(output)); };
  job.check = [=](const void* output) { return matches(static_cast<const T*>(output), count, wanted, tolerance); };
}

} // namespace metalloid::bench
