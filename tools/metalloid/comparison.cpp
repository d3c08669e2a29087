#include "comparison.hpp"

#include <fmt/format.h>

#include <climits>
#include <cstring>

namespace metalloid::command {
namespace {

constexpr long seed = 0x1234ABCD;

Timing measure(uint64_t times, Progress& progress, const std::string& name, const std::function<double()>& run) {
  return timed(times, [&] {
    progress.step(name);
    return run();
  });
}

HostMatrix randomMatrix(const ElementType& type, size_t count) {
  HostMatrix matrix(type, count);
  for (size_t index = 0; index < count; ++index) matrix.set(index, drand48());
  return matrix;
}

} // namespace

void Comparison::requireRoom(const Context& context, const Shape& shape, const ElementType& type) {
  if (std::max({shape.rows, shape.columns, shape.inner}) > INT_MAX)
    throw std::runtime_error(fmt::format("BLAS takes sizes of at most {}", INT_MAX));
  const unsigned words = sumTypeOf(type).size() / sizeof(float);
  context.requireRoom(shape.rows * shape.inner + shape.inner * shape.columns + shape.rows * shape.columns, words,
                      2 * words);
}

Comparison::Comparison(const Shape& sizes, const ElementType& type)
    : shape(sizes), left((srand48(seed), randomMatrix(type, shape.rows * shape.inner))),
      right(randomMatrix(type, shape.inner * shape.columns)), result(type, shape.rows * shape.columns),
      blasResult(sumTypeOf(type), result.count()) {}

void Comparison::timeBlas(uint64_t times, Progress& progress) {
  const Blas& blas = Blas::open();
  const HostMatrix wideLeft = left.convertedTo(blasResult.type()), wideRight = right.convertedTo(blasResult.type());
  blasTime = measure(times, progress, shape.text() + " in BLAS",
                     [&] { return wallSeconds([&] { blas.multiply(shape, wideLeft, wideRight, blasResult); }); });
  Blas::letThreadsRest();
}

void Comparison::timeDevice(const Context& context, uint64_t times, Progress& progress) {
  const Buffer output = context.allocate(result.bytes().size());
  const DeviceProduct product(shape, result.type(), context.upload(left.bytes()), context.upload(right.bytes()),
                              output);
  deviceTime = measure(times, progress, shape.text(),
                       [&] { return context.submit([&](MTL::CommandBuffer* commands) { product.encode(commands); }); });
  context.download(output, result.bytes());
}

void Comparison::timeWithTransfers(const Context& context, uint64_t times, Progress& progress) {
  const auto shared = [&](const HostMatrix& matrix) {
    return context.allocate(matrix.bytes().size(), MTL::ResourceStorageModeShared);
  };
  const Buffer a = shared(left), b = shared(right), c = shared(result);
  const DeviceProduct product(shape, result.type(), a, b, c);
  transferTime = measure(times, progress, shape.text() + " with transfers", [&] {
    return wallSeconds([&] {
      std::memcpy(a->contents(), left.bytes().data(), a->length());
      std::memcpy(b->contents(), right.bytes().data(), b->length());
      context.submit([&](MTL::CommandBuffer* commands) { product.encode(commands); });
      std::memcpy(result.bytes().data(), c->contents(), c->length());
    });
  });
}

// All terms are positive, so the worst that rounding can do to each result is a share of it.
void Comparison::check() {
  constexpr double smallestHalf = 0x1p-24;
  const double share = 2 * (result.type().roundoff + double(shape.inner) * blasResult.type().roundoff);
  const HostMatrix rounded = blasResult.convertedTo(result.type());
  for (size_t index = 0; index < result.count(); ++index) {
    const double got = result[index], wanted = rounded[index], error = got == wanted ? 0 : std::abs(got - wanted);
    largestError = std::max(largestError, error);
    isCorrect &= error <= share * wanted + (result.type().size() == 2 ? smallestHalf : 0);
  }
}

Json Comparison::json(const Timing& timing) const {
  return {{"minSeconds", timing.least}, {"meanSeconds", timing.mean()}, {"gigaflops", gigaflops(timing)}};
}

Json Comparison::json() const {
  return {{"rows", shape.rows},     {"columns", shape.columns},      {"inner", shape.inner},
          {"blas", json(blasTime)}, {"metalloid", json(deviceTime)}, {"largestError", largestError},
          {"correct", isCorrect}};
}

} // namespace metalloid::command
