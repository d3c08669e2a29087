// The jobs whose kernels are in bench/kernels. Each is checked against arithmetic in doubles.
#include "jobs.hpp"
#include "matrices.hpp"

#include <cmath>
#include <complex>

namespace metalloid::bench {
namespace {

std::string square(size_t side) { return fmt::format("{0}x{0}", side); }

Row scale(Bench& bench) {
  const size_t count = bench.size(1 << 26, 1 << 28);
  const auto in = randomFloats(count);
  Job job{"scale", {count, 1}, {GROUP_SIZE, 1}, asInputs(in)};
  setOutput<float>(
      job, count, [&](float* out) { loops::scale(in.data(), out, count); }, [&](size_t i) { return 3.0 * in[i]; });
  return {powerOfTwo(count), gigabytes(8 * count), bench.compare(job)};
}

Row cosine(Bench& bench) {
  const size_t count = bench.size(1 << 24, 1 << 28);
  const auto in = randomFloats(count);
  Job job{"cosine", {count, 1}, {GROUP_SIZE, 1}, asInputs(in)};
  // The loosest of the fast-math bounds, which is OpenCL's.
  setOutput<float>(
      job, count, [&](float* out) { loops::cosine(in.data(), out, count); },
      [&](size_t i) { return std::cos(double(in[i])); }, {.error = 0x1p-11});
  return {powerOfTwo(count), gigabytes(8 * count), bench.compare(job)};
}

Row mandelbrot(Bench& bench) {
  const size_t side = bench.size(1024, 8192);
  const auto escapeTime = [&](size_t i) {
    const size_t row = i / side;
    const std::complex<double> point(3.0 * double(i % side) / double(side) - 2, 3.0 * double(row) / double(side) - 1.5);
    int step = 0;
    for (std::complex<double> z; step < MANDELBROT_STEPS && std::norm(z) <= 4; ++step) z = z * z + point;
    return step;
  };
  Job job{"mandelbrot", {side, side}, {TILE, TILE}, {}, 0, {uint32_t(side)}};
  // At the edge of the set, rounding decides when a point escapes.
  setOutput<int>(job, side * side, [&](int* steps) { loops::mandelbrot(steps, side); }, escapeTime,
                 {.error = 0, .stride = bench.size(7, 251), .strayShare = 0.005});
  return {square(side), {double(side * side) / 1e6, "Mpixel"}, bench.compare(job)};
}

template <class T>
void setProduct(Job& job, std::span<const T> a, std::span<const T> b, size_t side,
                const std::function<void(float*)>& loop) {
  const auto element = [=](size_t i) {
    double sum = 0;
    for (size_t k = 0; k < side; ++k) sum += double(a[i / side * side + k]) * double(b[k * side + i % side]);
    return sum;
  };
  job.inputs = asInputs(a, b);
  job.words = {uint32_t(side)};
  // This stride reaches every row and every column.
  setOutput<float>(job, side * side, loop, element, {.error = 1e-4, .stride = side / 2 - 1});
}

Row tiledProduct(Bench& bench) {
  const size_t side = bench.size(1024, 4096);
  const auto a = randomFloats(side * side), b = randomFloats(side * side, 1);
  Job job{"tiled_product", {side, side}, {TILE, TILE}};
  setProduct(job, a, b, side, [&](float* c) { loops::product(a.data(), b.data(), c, side); });
  return {fmt::format("{}^3", side), {2e-9 * std::pow(side, 3), "GFLOP"}, bench.compare(job)};
}

// It takes the same values as floats.
Timing withOpenBlas(const Job& job, std::span<const _Float16> halves, size_t side) {
  command::HostMatrix left(command::floatType, side * side), right = left, result = left;
  for (size_t i = 0; i < side * side; ++i) {
    left.set(i, halves[i]);
    right.set(i, halves[side * side + i]);
  }
  const command::Blas& blas = command::Blas::open();
  command::Blas::letThreadsRest();
  const double seconds =
      fastest([&] { return wallSeconds([&] { blas.multiply({side, side, side}, left, right, result); }); });
  command::Blas::letThreadsRest();
  return {"openblas", seconds, job.check(result.bytes().data())};
}

Row halfProduct(Bench& bench, const char* kernel) {
  const size_t side = bench.size(1024, 4096);
  const auto floats = randomFloats(2 * side * side);
  const std::vector<_Float16> halves(floats.begin(), floats.end());
  Job job{kernel, {side / GEMM_TILE * GROUP_SIZE, side / GEMM_TILE}, {GROUP_SIZE, 1}};
  setProduct(job, std::span(halves).first(side * side), std::span(halves).last(side * side), side, {});
  Row row{fmt::format("{}^3", side), {2e-12 * std::pow(side, 3), "TFLOP"}, bench.compare(job)};
  if (!bench.onGPU() && bench.wants("openblas")) row.timings.push_back(withOpenBlas(job, halves, side));
  return row;
}

Row gemm(Bench& bench) { return halfProduct(bench, "gemm"); }
Row tensorProduct(Bench& bench) { return halfProduct(bench, "tensor_product"); }

Row attention(Bench& bench) {
  const size_t heads = bench.size(4, 32), length = bench.size(1024, 4096), count = heads * length * HEAD_SIZE;
  const auto floats = randomFloats(3 * count);
  const std::vector<_Float16> halves(floats.begin(), floats.end());
  const std::span q = std::span(halves).first(count), k = std::span(halves).subspan(count, count),
                  v = std::span(halves).last(count);
  const auto element = [&](size_t i) {
    const size_t query = i - i % HEAD_SIZE, head = i - i % (length * HEAD_SIZE);
    double sum = 0, total = 0;
    for (size_t key = head; key < head + length * HEAD_SIZE; key += HEAD_SIZE) {
      double score = 0;
      for (size_t j = 0; j < HEAD_SIZE; ++j) score += double(q[query + j]) * double(k[key + j]);
      const double weight = std::exp(score / std::sqrt(HEAD_SIZE));
      sum += weight * double(v[key + i % HEAD_SIZE]);
      total += weight;
    }
    return sum / total;
  };
  Job job{"attention",       {length / QUERIES_PER_SIMDGROUP * 32, heads}, {128, 1}, asInputs(q, k, v), 0,
          {uint32_t(length)}};
  setOutput<float>(job, count, {}, element, {.error = 1e-4, .stride = bench.size(257, 8191)});
  return {
      fmt::format("{}x{}x{}", heads, length, HEAD_SIZE), {4e-12 * double(count * length), "TFLOP"}, bench.compare(job)};
}

Row softmax(Bench& bench) {
  const size_t rows = bench.size(4096, 32768), columns = 4096;
  const auto in = randomFloats(rows * columns);
  std::vector<double> totals(rows);
#pragma omp parallel for
  for (size_t row = 0; row < rows; ++row)
    for (const float value : in.subspan(row * columns, columns)) totals[row] += std::exp(double(value));
  Job job{"softmax", {rows * GROUP_SIZE, 1}, {GROUP_SIZE, 1}, asInputs(in), 0, {columns}};
  setOutput<float>(
      job, in.size(), [&](float* out) { loops::softmax(in.data(), out, rows, columns); },
      [&](size_t i) { return std::exp(double(in[i])) / totals[i / columns]; }, {.error = 1e-3, .scale = 0});
  return {fmt::format("{}x{}", rows, columns), gigabytes(8 * in.size()), bench.compare(job)};
}

Row matvec4(Bench& bench) {
  const size_t rows = bench.size(8192, 65536), columns = 8192, words = columns / WEIGHTS_PER_WORD;
  const auto weights = randomWords(rows * words);
  const auto scales = randomFloats(weights.size() / WORDS_PER_SCALE), factors = randomFloats(columns, 1);
  const auto element = [&](size_t row) {
    double sum = 0;
    for (size_t column = 0; column < columns; ++column) {
      const size_t at = row * words + column % words;
      sum += (double(weights[at] >> 4 * (column / words) & 15) - 8) * scales[at / WORDS_PER_SCALE] * factors[column];
    }
    return sum;
  };
  Job job{"matvec4", {rows * MATVEC_GROUP_SIZE, 1}, {MATVEC_GROUP_SIZE, 1}, asInputs(weights, scales, factors), 0,
          {words}};
  setOutput<float>(job, rows,
                   [&](float* out) { loops::matvec4(weights.data(), scales.data(), factors.data(), out, rows, words); },
                   element, {.scale = 1000});
  return {fmt::format("{}x{}", rows, columns), gigabytes(weights.size_bytes() + scales.size_bytes()),
          bench.compare(job)};
}

Row stencil(Bench& bench) {
  const size_t side = bench.size(4096, 16384);
  const auto in = randomFloats(side * side);
  const auto element = [&](size_t i) -> double {
    if (i < side || i >= in.size() - side || i % side == 0 || i % side == side - 1) return in[i];
    return (double(in[i]) + in[i - 1] + in[i + 1] + in[i - side] + in[i + side]) / 5;
  };
  Job job{"stencil", {side, side}, {32, 8}, asInputs(in), 0, {uint32_t(side)}};
  setOutput<float>(job, in.size(), [&](float* out) { loops::stencil(in.data(), out, side); }, element);
  return {square(side), gigabytes(8 * in.size()), bench.compare(job)};
}

Row histogram(Bench& bench) {
  const size_t count = bench.size(1 << 24, 1 << 28);
  const auto values = randomWords(count);
  std::vector<int> wanted(HISTOGRAM_BINS);
  for (const uint32_t value : values) ++wanted[value % HISTOGRAM_BINS];
  Job job{"histogram", {count / HISTOGRAM_VALUES_PER_THREAD, 1}, {HISTOGRAM_BINS, 1}, asInputs(values)};
  job.accumulates = true;
  setOutput<int>(
      job, HISTOGRAM_BINS, [&](int* bins) { loops::histogram(values.data(), bins, count); },
      [&](size_t bin) { return wanted[bin]; }, {.error = 0});
  return {powerOfTwo(count), gigabytes(4 * count), bench.compare(job)};
}

Row nbody(Bench& bench) {
  const size_t count = bench.size(8192, 131072);
  const auto bodies = randomFloats(4 * count);
  const auto acceleration = [&](size_t i) {
    const float* own = &bodies[4 * (i % count)];
    double sum = 0;
    for (size_t j = 0; j < count; ++j) {
      const float* other = &bodies[4 * j];
      double squared = SOFTENING;
      for (size_t axis = 0; axis < 3; ++axis) squared += std::pow(double(other[axis]) - own[axis], 2);
      sum += other[3] * (double(other[i / count]) - own[i / count]) / (squared * std::sqrt(squared));
    }
    return sum;
  };
  Job job{"nbody", {count, 1}, {GROUP_SIZE, 1}, asInputs(bodies), 0, {uint32_t(count)}};
  setOutput<float>(job, 3 * count, [&](float* out) { loops::nbody(bodies.data(), out, count); }, acceleration,
                   {.error = 1e-3, .scale = double(count) / 4, .stride = bench.size(13, 251)});
  return {fmt::format("{} bodies", count), {1e-9 * std::pow(count, 2), "Gpair"}, bench.compare(job)};
}

const Benchmark benchmarks[] = {{"scale", scale},
                                {"cos", cosine},
                                {"mandelbrot", mandelbrot},
                                {"tiled-product", tiledProduct},
                                {"softmax", softmax},
                                {"matvec4", matvec4},
                                {"stencil", stencil},
                                {"histogram", histogram},
                                {"nbody", nbody},
                                {"gemm", gemm},
                                {"tensor-product", tensorProduct},
                                {"attention", attention}};

} // namespace
} // namespace metalloid::bench
