#include "comparison.hpp"

#include <fmt/format.h>

namespace metalloid::command {
namespace {

constexpr uint64_t smallestSweptSide = 16, largestSweptSide = 4096;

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
    Comparison::requireRoom(context_, shape, type_);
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
    printsJson_ ? printJson(json(comparison)) : printTable(comparison);
    return comparison.isCorrect;
  }

  bool sweep() const {
    Comparison::requireRoom(context_, {largestSweptSide, largestSweptSide, largestSweptSide}, type_);
    Json sizes = Json::array(), from, fromWithTransfers;
    bool isCorrect = true;
    // The smallest size from which the device stays ahead.
    const auto note = [](Json& first, uint64_t side, bool isAhead) {
      if (!isAhead || first.is_null()) first = isAhead ? Json(side) : Json();
    };
    {
      Progress progress(std::bit_width(largestSweptSide / smallestSweptSide) * 3 * (times_ + 1));
      for (uint64_t side = smallestSweptSide; side <= largestSweptSide; side *= 2) {
        const auto pool = calling::newPool();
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
    printsJson_ ? printJson(all) : printSweep(all);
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
      fmt::print("{:<10}{:>12.4f}{:>12.4f}{:>12.1f}\n", name, 1e3 * timing.least, 1e3 * timing.mean(),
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
