// Triad and the reductions, in the kernels of the command itself.
#include "jobs.hpp"
#include "reductions.hpp"

#include <numeric>

namespace metalloid::bench {
namespace {

static_assert(command::reductionGroupSize == GROUP_SIZE);

Row triad(Bench& bench) {
  constexpr float scalar = 3;
  const size_t count = bench.size(1 << 26, 1 << 28);
  const auto b = randomFloats(count), c = randomFloats(count, 1);
  Job job{"stream_triad", {count / 4, 1}, {GROUP_SIZE, 1}, asInputs(b, c), 0, {std::bit_cast<uint32_t>(scalar)}};
  setOutput<float>(
      job, count, [&](float* a) { loops::triad(b.data(), c.data(), a, scalar, count); },
      [&](size_t i) { return b[i] + double(scalar) * c[i]; });
  return {powerOfTwo(count), gigabytes(12 * count), bench.compare(job)};
}

template <size_t which> Row sum(Bench& bench) {
  const command::Reduction& reduction = command::reductions[which];
  const size_t count = bench.size(1 << 24, 1 << 28);
  const auto values = randomWords(count);
  const auto total = int(std::accumulate(values.begin(), values.end(), 0U));
  Job job{reduction.kernel, {reduction.groups(count) * GROUP_SIZE, 1}, {GROUP_SIZE, 1}, asInputs(values), 0,
          {uint32_t(count)}};
  job.accumulates = job.sumsIntegers = true;
  setOutput<int>(
      job, 1, [&](int* output) { *output = int(loops::sum(values.data(), count)); }, [&](size_t) { return total; },
      {.error = 0});
  return {powerOfTwo(count), gigabytes(4 * count), bench.compare(job)};
}

const Benchmark benchmarks[] = {{"triad", triad},        {"sum-interleaved", sum<0>}, {"sum-strided", sum<1>},
                                {"sum-halving", sum<2>}, {"sum-first-add", sum<3>},   {"sum-simd", sum<4>}};

} // namespace
} // namespace metalloid::bench
