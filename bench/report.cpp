#include "report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace metalloid::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, runner, seconds, correct, sameKernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, amount, unit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Row, name, size, work, timings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, device, rows)

void printHeading(const Report& report) {
  fmt::print("{}\n{:<18}{:<15}{:>10}{:>18}   Peers: ms (Metalloid's speed as a multiple of theirs)\n", report.device,
             "Job", "Size", "ms", "Rate");
}

void printRow(const Row& row) {
  const auto verdict = [](const Timing& timing) { return timing.correct ? "" : " WRONG"; };
  const Timing& own = row.timings.front();
  const std::string rate =
      row.work.amount > 0 ? fmt::format("{:.5g} {}/s", row.work.amount / own.seconds, row.work.unit) : "";
  fmt::print("{:<18}{:<15}{:>10.4g}{:>18}{}", row.name, row.size, 1e3 * own.seconds, rate, verdict(own));
  for (size_t index = 1; index < row.timings.size(); ++index) {
    const Timing& peer = row.timings[index];
    fmt::print("   {} {:.4g} ({:.2f}x){}", peer.runner, 1e3 * peer.seconds, row.speedUpOver(peer), verdict(peer));
  }
  fmt::print("\n");
  std::fflush(stdout);
}

void printSummary(const Report& report) {
  double logarithms = 0;
  int jobs = 0;
  for (const Row& row : report.rows) {
    double least = INFINITY;
    for (size_t index = 1; index < row.timings.size(); ++index)
      if (row.timings[index].sameKernel) least = std::min(least, row.speedUpOver(row.timings[index]));
    if (std::isinf(least)) continue;
    logarithms += std::log(least);
    ++jobs;
  }
  if (jobs > 1)
    fmt::print("Geometric mean of {} jobs, against the fastest peer that runs the same kernel: {:.2f}x\n", jobs,
               std::exp(logarithms / jobs));
  fmt::print("\n");
}

std::string toJson(const std::vector<Report>& reports) { return nlohmann::json(reports).dump(2) + '\n'; }

std::vector<Report> fromJson(const std::string& text) { return nlohmann::json::parse(text); }

} // namespace metalloid::bench
