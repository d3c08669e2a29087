// MPS products beside OpenBLAS on the CPU and cuBLAS on a GPU.
#include "matmul.hpp"

#include "bench.hpp"
#include "data.hpp"
#include "matrices.hpp"

#include <QuartzCore/QuartzCore.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace metalloid::bench {
namespace {

using command::ElementType, command::HostMatrix, command::Shape;

enum class Data { Uniform, Normal };

constexpr Shape tall{65520, 16, 120};

// Rows, columns and inner size.
constexpr Shape sweep[] = {{16, 16, 16},       {32, 32, 32},
                           {33, 31, 35},       {64, 64, 64},
                           {128, 128, 128},    {127, 129, 131},
                           {256, 256, 256},    {512, 512, 512},
                           {509, 521, 503},    {1024, 1024, 1024},
                           {1025, 1023, 1027}, {2048, 2048, 2048},
                           {4096, 4096, 4096}, tall,
                           {16, 65520, 120},   {32768, 4, 64},
                           {4096, 1, 4096},    {1, 4096, 4096},
                           {4096, 32, 4096},   {32, 4096, 4096},
                           {4096, 4096, 16},   {32, 32, 65536}};

// In [0, 1), by SplitMix64, so that all cores can fill a matrix.
double uniformAt(uint64_t index) {
  uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return double((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

HostMatrix randomMatrix(const ElementType& type, size_t count, Data data, uint64_t seed) {
  HostMatrix matrix(type, count);
#pragma omp parallel for
  for (size_t index = 0; index < count; ++index) {
    const double first = uniformAt((seed << 48) + 2 * index), second = uniformAt((seed << 48) + 2 * index + 1);
    matrix.set(index, data == Data::Uniform
                          ? first
                          : std::sqrt(-2 * std::log(1 - first)) * std::cos(2 * std::numbers::pi * second));
  }
  restOpenMP();
  return matrix;
}

// Elements of the result on a grid that takes in the corners, summed in long double.
class Sample {
public:
  Sample(const Shape& shape, const HostMatrix& left, const HostMatrix& right) {
    const auto spreadOver = [](uint64_t count) {
      std::vector<uint64_t> picked(std::min<uint64_t>(count, 64));
      for (size_t i = 1; i < picked.size(); ++i) picked[i] = i * (count - 1) / (picked.size() - 1);
      return picked;
    };
    const auto line = [&](const HostMatrix& matrix, size_t first, size_t stride) {
      std::vector<double> values(shape.inner);
      for (size_t i = 0; i < values.size(); ++i) values[i] = matrix[first + i * stride];
      return values;
    };
    std::vector<std::pair<uint64_t, std::vector<double>>> rows;
    for (const uint64_t row : spreadOver(shape.rows)) rows.emplace_back(row, line(left, row * shape.inner, 1));
    for (const uint64_t column : spreadOver(shape.columns)) {
      const std::vector<double> b = line(right, column, shape.columns);
      for (const auto& [row, a] : rows) {
        long double sum = 0;
        for (size_t i = 0; i < a.size(); ++i) sum += static_cast<long double>(a[i]) * b[i];
        wanted_.emplace_back(row * shape.columns + column, double(sum));
      }
    }
  }

  // In the Frobenius norm, relative to the result's.
  double errorOf(const HostMatrix& result) const {
    double error = 0, norm = 0;
    for (const auto& [index, value] : wanted_) {
      error += std::pow(result[index] - value, 2);
      norm += value * value;
    }
    return std::sqrt(error / norm);
  }

private:
  std::vector<std::pair<size_t, double>> wanted_;
};

// Whether a timed run holds one product or many.
enum class Run { Single, Chain };

ProductJob jobFor(const Bench& bench, const Shape& shape, Run run, const HostMatrix& left, const HostMatrix& right) {
  const double wanted = run == Run::Single ? 1 : double(bench.size(1e9, 1e11)) / shape.operations();
  const auto repeats = unsigned(std::clamp(wanted, 1.0, double(bench.size(4096, 64))));
  // On a GPU, large matrices come from its memory, and not from its cache.
  const size_t resultBytes = shape.rows * shape.columns * left.type().size();
  const size_t bytes = left.bytes().size() + right.bytes().size() + resultBytes;
  const auto copies = unsigned(std::clamp(std::ceil(2e8 / double(bytes)), 1.0, double(bench.size(1, 8))));
  return {left.type().name, int(shape.rows), int(shape.columns),
          int(shape.inner), left.bytes(),    right.bytes(),
          resultBytes,      repeats,         copies};
}

Multiplier metalloidMultiplier(const command::Context& context, const Shape& shape, const ElementType& type,
                               const ProductJob& job) {
  std::vector<command::DeviceProduct> copies;
  command::Buffer output;
  while (copies.size() < job.copies) {
    output = context.allocate(job.resultBytes);
    context.fill(output, 0xFF);
    copies.emplace_back(shape, type, context.upload(job.left), context.upload(job.right), output);
  }
  const auto run = [&context, job, copies, turn = job.copies - 1]() mutable {
    return context.submit([&](MTL::CommandBuffer* commands) {
      for (unsigned repeat = 0; repeat < job.repeats; ++repeat) copies[turn++ % job.copies].encode(commands);
    });
  };
  return {"metalloid", run, [&context, output](std::span<std::byte> to) { context.download(output, to); }};
}

Multiplier openblasMultiplier(const Shape& shape, const ProductJob& job, const HostMatrix& left,
                              const HostMatrix& right) {
  const auto result = std::make_shared<HostMatrix>(left.type(), shape.rows * shape.columns);
  const auto run = [&, result, &blas = command::Blas::open()] {
    return wallSeconds([&] {
      for (unsigned repeat = 0; repeat < job.repeats; ++repeat) blas.multiply(shape, left, right, *result);
    });
  };
  return {"openblas", run, [result](std::span<std::byte> to) { std::ranges::copy(result->bytes(), to.begin()); }};
}

// They take turns, because a short product's time depends on what else the host is doing.
std::vector<double> fastestOfEach(const Bench& bench, const std::vector<Multiplier>& multipliers) {
  std::vector<double> seconds(multipliers.size(), INFINITY);
  const double start = CACurrentMediaTime();
  for (size_t round = 0;
       round < bench.size(3, 6) && (round == 0 || CACurrentMediaTime() - start < double(bench.size(4, 1))); ++round)
    for (size_t index = 0; index < multipliers.size(); ++index) {
      if (!bench.onGPU()) command::Blas::letThreadsRest();
      seconds[index] = std::min(seconds[index], fastest(multipliers[index].run));
    }
  return seconds;
}

// A single product also gets a line with each runner's error.
Row compare(const Bench& bench, const Shape& shape, const ElementType& type, Data data, Run run) {
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  const HostMatrix left = randomMatrix(type, shape.rows * shape.inner, data, 1);
  const HostMatrix right = randomMatrix(type, shape.inner * shape.columns, data, 2);
  const Sample sample(shape, left, right);
  const ProductJob job = jobFor(bench, shape, run, left, right);
  const double tolerance = 2 * (type.roundoff + std::sqrt(double(shape.inner)) * sumTypeOf(type).roundoff);

  std::vector multipliers{metalloidMultiplier(bench.context(), shape, type, job)};
  if (!bench.onGPU() && bench.wants("openblas")) multipliers.push_back(openblasMultiplier(shape, job, left, right));
  if (bench.onGPU() && bench.wants("cublas")) {

    if (const auto peer = cublasMultiplier(bench.gpuOrdinal(), job)) multipliers.push_back(*peer);
  }
  const std::vector<double> seconds = fastestOfEach(bench, multipliers);

  Row row{shape.text(), {shape.operations() / 1e9, "GFLOP"}};
  std::string errors;
  for (size_t index = 0; index < multipliers.size(); ++index) {
    HostMatrix result(type, shape.rows * shape.columns);
    multipliers[index].fetchResult(result.bytes());
    const double error = sample.errorOf(result);
    row.timings.push_back({multipliers[index].name, seconds[index] / job.repeats, error <= tolerance});
    errors += fmt::format("   {} {:.3g}", multipliers[index].name, error);
  }
  if (run == Run::Single)
    fmt::print("  Relative error at {}, {} data:{}\n", shape.text(), data == Data::Uniform ? "uniform" : "normal",
               errors);
  return row;
}

Row large(const Bench& bench, Data data) {
  const uint64_t side = bench.size(2048, 8192);
  return compare(bench, {side, side, side}, command::floatType, data, Run::Single);
}

// Prints a row for each shape, and gives the one that is wrong, or else the worst.
Row sweepIn(const Bench& bench, const ElementType& type) {
  // OpenBLAS has no 16-bit products.
  if (!bench.onGPU() && type != sumTypeOf(type)) return {};
  std::vector<Row> rows;
  for (const Shape& shape : sweep) {
    rows.push_back(compare(bench, shape, type, Data::Normal, Run::Chain));
    rows.back().name = fmt::format("  {}", type.name);
    printRow(rows.back());
  }
  return std::ranges::min(rows, {}, [](const Row& row) {
    return std::ranges::all_of(row.timings, &Timing::correct) ? row.speedUpOver(row.timings.back()) : 0;
  });
}

const Benchmark benchmarks[] = {
    {"matmul-tall", [](Bench& bench) { return compare(bench, tall, command::floatType, Data::Uniform, Run::Single); }},
    {"matmul-uniform", [](Bench& bench) { return large(bench, Data::Uniform); }},
    {"matmul-normal", [](Bench& bench) { return large(bench, Data::Normal); }},
    {"matmul-float", [](Bench& bench) { return sweepIn(bench, command::elementTypes[0]); }},
    {"matmul-half", [](Bench& bench) { return sweepIn(bench, command::elementTypes[1]); }},
    {"matmul-bfloat", [](Bench& bench) { return sweepIn(bench, command::elementTypes[2]); }},
    {"matmul-double", [](Bench& bench) { return sweepIn(bench, command::elementTypes[3]); }},
};

} // namespace
} // namespace metalloid::bench
