#include "matrices.hpp"
#include "progress.hpp"
#include "results.hpp"

#include <QuartzCore/QuartzCore.hpp>
#include <fmt/format.h>

#include <climits>
#include <cmath>
#include <cstring>

namespace metalloid::command {
namespace {

constexpr long seed = 0x1234ABCD;
constexpr uint64_t smallestSweptSide = 16, largestSweptSide = 4096;

struct Timing {
  double least = INFINITY, mean = 0;
};

// `run` returns its seconds. The first run is not counted.
Timing measure(uint64_t times, Progress& progress, const std::string& name, const std::function<double()>& run) {
  Timing timing;
  for (uint64_t round = 0; round <= times; ++round) {
    progress.step(name);
    const double seconds = run();
    if (round > 0) timing = {std::min(timing.least, seconds), timing.mean + seconds / double(times)};
  }
  return timing;
}

double wallSeconds(const std::function<void()>& work) {
  const double start = CACurrentMediaTime();
  work();
  return CACurrentMediaTime() - start;
}

HostMatrix randomMatrix(const ElementType& type, size_t count) {
  HostMatrix matrix(type, count);
  for (size_t index = 0; index < count; ++index) matrix.set(index, drand48());
  return matrix;
}

void requireRoom(const Context& context, const Shape& shape, const ElementType& type) {
  if (std::max({shape.rows, shape.columns, shape.inner}) > INT_MAX)
    throw std::runtime_error(fmt::format("BLAS takes sizes of at most {}", INT_MAX));
  const unsigned words = sumTypeOf(type).size() / sizeof(float);
  context.requireRoom(shape.rows * shape.inner + shape.inner * shape.columns + shape.rows * shape.columns, words,
                      2 * words);
}

// One product, on the device and through BLAS, which takes 16-bit inputs as floats.
struct Comparison {
  Comparison(const Shape& sizes, const ElementType& type)
      : shape(sizes), left((srand48(seed), randomMatrix(type, shape.rows * shape.inner))),
        right(randomMatrix(type, shape.inner * shape.columns)), result(type, shape.rows * shape.columns),
        blasResult(sumTypeOf(type), result.count()) {}

  void timeBlas(uint64_t times, Progress& progress) {
    const Blas& blas = Blas::open();
    const HostMatrix wideLeft = left.convertedTo(blasResult.type()), wideRight = right.convertedTo(blasResult.type());
    blasTime = measure(times, progress, shape.text() + " in BLAS",
                       [&] { return wallSeconds([&] { blas.multiply(shape, wideLeft, wideRight, blasResult); }); });
    Blas::letThreadsRest();
  }

  void timeDevice(const Context& context, uint64_t times, Progress& progress) {
    const Buffer output = context.allocate(result.bytes().size());
    const DeviceProduct product(shape, result.type(), context.upload(left.bytes()), context.upload(right.bytes()),
                                output);
    deviceTime = measure(times, progress, shape.text(), [&] {
      return context.submit([&](MTL::CommandBuffer* commands) { product.encode(commands); });
    });
    context.download(output, result.bytes());
  }

  // From the program's own arrays to shared buffers, and from the result's back.
  void timeWithTransfers(const Context& context, uint64_t times, Progress& progress) {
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
  void check() {
    constexpr double smallestHalf = 0x1p-24;
    const double share = 2 * (result.type().roundoff + double(shape.inner) * blasResult.type().roundoff);
    const HostMatrix rounded = blasResult.convertedTo(result.type());
    for (size_t index = 0; index < result.count(); ++index) {
      const double got = result[index], wanted = rounded[index], error = got == wanted ? 0 : std::abs(got - wanted);
      largestError = std::max(largestError, error);
      isCorrect &= error <= share * wanted + (result.type().size() == 2 ? smallestHalf : 0);
    }
  }

  double gigaflops(const Timing& timing) const { return shape.operations() / timing.least / 1e9; }

  Json json(const Timing& timing) const {
    return {{"minSeconds", timing.least}, {"meanSeconds", timing.mean}, {"gigaflops", gigaflops(timing)}};
  }

  Json json() const {
    return {{"rows", shape.rows},     {"columns", shape.columns},      {"inner", shape.inner},
            {"blas", json(blasTime)}, {"metalloid", json(deviceTime)}, {"largestError", largestError},
            {"correct", isCorrect}};
  }

  Shape shape;
  HostMatrix left, right, result, blasResult;
  Timing blasTime, deviceTime, transferTime;
  double largestError = 0;
  bool isCorrect = true;
};

// With the fewest digits that tell the value from its neighbours.
std::string valueAsText(double value, const ElementType& type) {
  return type == doubleType ? fmt::format("{}", value) : fmt::format("{}", float(value));
}

class Matmul {
public:
  Matmul(const CommonOptions& common, const MatmulOptions& options)
      : context_(common.device), type_(*std::ranges::find(elementTypes, options.type, &ElementType::name)),
        times_(options.times), printsJson_(common.json) {}

  Comparison measured(const Shape& shape) const {
    requireRoom(context_, shape, type_);
    Comparison comparison(shape, type_);
    {
      Progress progress(2 * (times_ + 1));
      comparison.timeBlas(times_, progress);
      comparison.timeDevice(context_, times_, progress);
    }
    comparison.check();
    return comparison;
  }

  bool compare(const Shape& shape) const {
    const Comparison comparison = measured(shape);
    printsJson_ ? fmt::print("{}\n", json(comparison).dump(2)) : printTable(comparison);
    return comparison.isCorrect;
  }

  bool sweep() const {
    requireRoom(context_, {largestSweptSide, largestSweptSide, largestSweptSide}, type_);
    Json sizes = Json::array(), from, fromWithTransfers;
    bool isCorrect = true;
    // The smallest size from which the device stays ahead.
    const auto note = [](Json& first, uint64_t side, bool isAhead) {
      if (!isAhead || first.is_null()) first = isAhead ? Json(side) : Json();
    };
    {
      Progress progress(std::bit_width(largestSweptSide / smallestSweptSide) * 3 * (times_ + 1));
      for (uint64_t side = smallestSweptSide; side <= largestSweptSide; side *= 2) {
        const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
        Comparison comparison({side, side, side}, type_);
        comparison.timeBlas(times_, progress);
        comparison.timeDevice(context_, times_, progress);
        comparison.check();
        comparison.timeWithTransfers(context_, times_, progress);
        comparison.check();
        isCorrect &= comparison.isCorrect;
        sizes.push_back(comparison.json());
        sizes.back()["withTransfers"] = comparison.json(comparison.transferTime);
        note(from, side, comparison.deviceTime.least < comparison.blasTime.least);
        note(fromWithTransfers, side, comparison.transferTime.least < comparison.blasTime.least);
      }
    }
    Json all = heading();
    all.update({{"sizes", sizes},
                {"overtakesFrom", from},
                {"overtakesFromWithTransfers", fromWithTransfers},
                {"correct", isCorrect}});
    printsJson_ ? fmt::print("{}\n", all.dump(2)) : printSweep(all);
    return isCorrect;
  }

  Json json(const Comparison& comparison) const {
    const auto ends = [](const HostMatrix& matrix) { return Json{matrix[0], matrix[matrix.count() - 1]}; };
    Json all = heading();
    all.update(comparison.json());
    all["firstAndLast"] = {{"a", ends(comparison.left)},
                           {"b", ends(comparison.right)},
                           {"blas", ends(comparison.blasResult)},
                           {"metalloid", ends(comparison.result)}};
    return all;
  }

private:
  Json heading() const {
    return {{"device", Metalloid::identifier(context_.device())},
            {"name", context_.device()->name()->utf8String()},
            {"blasName", Blas::open().name()},
            {"type", type_.name},
            {"times", times_}};
  }

  void printHeading(const std::string& what) const {
    fmt::print("Metalloid {} on {}, beside {} on the CPU\n", Metalloid::version(), describe(context_.device()),
               Blas::open().name());
    fmt::print("{}, in {}. Timed runs, after one warm-up: {}. The rate is the fastest run's.\n\n", what, type_.name,
               times_);
  }

  void printTable(const Comparison& comparison) const {
    const auto [rows, columns, inner] = comparison.shape;
    printHeading(fmt::format("A ({} x {}) times B ({} x {})", rows, inner, inner, columns));
    fmt::print("{:<10}{:>12}{:>12}{:>12}\n", "", "Min ms", "Mean ms", "GFLOP/s");
    for (const auto& [name, timing] : {std::pair{"BLAS", comparison.blasTime}, {"Metalloid", comparison.deviceTime}})
      fmt::print("{:<10}{:>12.4f}{:>12.4f}{:>12.1f}\n", name, 1e3 * timing.least, 1e3 * timing.mean,
                 comparison.gigaflops(timing));
    fmt::print("\n{:<18}{:>22}{:>22}\n", "", "First", "Last");
    for (const auto& [name, matrix] : {std::pair{"A", &comparison.left},
                                       {"B", &comparison.right},
                                       {"BLAS's result", &comparison.blasResult},
                                       {"Metalloid's result", &comparison.result}})
      fmt::print("{:<18}{:>22}{:>22}\n", name, valueAsText((*matrix)[0], type_),
                 valueAsText((*matrix)[matrix->count() - 1], type_));
    fmt::print("\nLargest error: {:.3g}{}\n", comparison.largestError, comparison.isCorrect ? "" : ", which is WRONG");
  }

  void printSweep(const Json& all) const {
    printHeading("Square matrices");
    fmt::print("{:>6}{:>16}{:>20}{:>20}{:>15}\n", "Side", "BLAS GFLOP/s", "Metalloid GFLOP/s", "With transfers",
               "Largest error");
    for (const Json& size : all["sizes"]) {
      const auto rate = [&](const char* who) { return size[who]["gigaflops"].get<double>(); };
      fmt::print("{:>6}{:>16.1f}{:>20.1f}{:>20.1f}{:>15.3g}{}\n", size["rows"].get<uint64_t>(), rate("blas"),
                 rate("metalloid"), rate("withTransfers"), size["largestError"].get<double>(),
                 size["correct"].get<bool>() ? "" : " WRONG");
    }
    const auto verdict = [](const Json& side) {
      return side.is_null() ? fmt::format("is not ahead of BLAS at a side of {}", largestSweptSide)
                            : fmt::format("is ahead of BLAS from a side of {}", side.get<uint64_t>());
    };
    fmt::print("\nWithout transfers, the device {}.\nWith them, it {}.\n", verdict(all["overtakesFrom"]),
               verdict(all["overtakesFromWithTransfers"]));
  }

  Context context_;
  ElementType type_;
  uint64_t times_;
  bool printsJson_;
};

} // namespace

Json matmulResults(const CommonOptions& common, const MatmulOptions& options) {
  const Matmul command(common, options);
  return command.json(command.measured({options.rows, options.columns, options.inner}));
}

bool matmul(const CommonOptions& common, const MatmulOptions& options) {
  const Matmul command(common, options);
  return options.sweep ? command.sweep() : command.compare({options.rows, options.columns, options.inner});
}

} // namespace metalloid::command
