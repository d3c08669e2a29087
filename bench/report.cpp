#include "report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <map>
#include <numeric>

namespace metalloid::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing, runner, seconds, correct, sameKernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, amount, unit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Row, name, size, work, timings)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, device, rows)

std::string setOf(const std::string& job) {
  const size_t slash = job.find('/');
  return slash == std::string::npos ? "" : job.substr(0, slash);
}

void printHeading(const Report& report) {
  fmt::print("{}\n{:<32}{:<15}{:>10}{:>18}   Peers: ms (Metalloid's speed as a multiple of theirs)\n", report.device,
             "Job", "Size", "ms", "Rate");
}

void printRow(const Row& row) {
  const auto verdict = [](const Timing& timing) { return timing.correct ? "" : " WRONG"; };
  const Timing& own = row.timings.front();
  const std::string rate =
      row.work.amount > 0 ? fmt::format("{:.5g} {}/s", row.work.amount / own.seconds, row.work.unit) : "";
  fmt::print("{:<32}{:<15}{:>10.4g}{:>18}{}", row.name, row.size, 1e3 * own.seconds, rate, verdict(own));
  for (size_t index = 1; index < row.timings.size(); ++index) {
    const Timing& peer = row.timings[index];
    fmt::print("   {} {:.4g} ({:.2f}x){}", peer.runner, 1e3 * peer.seconds, row.speedUpOver(peer), verdict(peer));
  }
  fmt::print("\n");
  std::fflush(stdout);
}

void printSummary(const Report& report) {
  std::map<std::string, std::vector<double>> logarithms;
  for (const Row& row : report.rows) {
    double least = INFINITY;
    for (size_t index = 1; index < row.timings.size(); ++index)
      if (row.timings[index].sameKernel) least = std::min(least, row.speedUpOver(row.timings[index]));
    if (!std::isinf(least)) logarithms[setOf(row.name)].push_back(std::log(least));
  }
  for (const auto& [set, each] : logarithms)
    if (each.size() > 1)
      fmt::print("Geometric mean of {} {}jobs, against the fastest peer that runs the same kernel: {:.2f}x\n",
                 each.size(), set.empty() ? "" : set + " ",
                 std::exp(std::reduce(each.begin(), each.end()) / double(each.size())));
  fmt::print("\n");
}

std::string toJson(const std::vector<Report>& reports) { return nlohmann::json(reports).dump(2) + '\n'; }

std::vector<Report> fromJson(const std::string& text) { return nlohmann::json::parse(text); }

} // namespace metalloid::bench
