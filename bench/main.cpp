#include "bench.hpp"
#include "files.hpp"
#include "first_result.hpp"

#include <CLI/CLI.hpp>

#include <set>

namespace metalloid::bench {
namespace {

using Names = std::vector<std::string>;

Names everyDevice() {
  const auto devices = NS::TransferPtr(MTL::CopyAllDevices());
  Names names(devices->count());
  for (size_t index = 0; index < names.size(); ++index)
    names[index] = Metalloid::identifier(devices->object<MTL::Device>(index));
  // There is none if METALLOID_DEVICE names an absent one, and opening the default device then says why.
  return names.empty() ? Names{""} : names;
}

Report measure(const std::string& device, const Names& jobs, const Options& options) {
  Bench bench(device, options);
  Report report{command::describe(bench.context().device())};
  printHeading(report);
  for (const Benchmark* benchmark : Benchmark::all()) {
    const auto isNamed = [&](const std::string& job) {
      return job == benchmark->name || job == setOf(benchmark->name);
    };
    if (!jobs.empty() && std::ranges::none_of(jobs, isNamed)) continue;
    const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    Row row = benchmark->run(bench);
    if (row.timings.empty()) continue;
    row.name = benchmark->name;
    printRow(report.rows.emplace_back(std::move(row)));
  }
  printSummary(report);
  return report;
}

bool allCorrect(const std::vector<Report>& reports) {
  return std::ranges::all_of(reports, [](const Report& report) {
    return std::ranges::all_of(report.rows,
                               [](const Row& row) { return std::ranges::all_of(row.timings, &Timing::correct); });
  });
}

int run(int argc, char** argv) {
  Names jobs, devices, saved;
  std::set<std::string> known;
  for (const Benchmark* benchmark : Benchmark::all()) {
    known.insert(benchmark->name);
    if (const std::string set = setOf(benchmark->name); !set.empty()) known.insert(set);
  }
  Options options;
  std::string reductions, json, chart, firstResultOf;
  CLI::App app("Times Metalloid beside its peers, and checks every result.", "metalloid-bench");
  app.add_option("jobs", jobs, "The jobs or sets of jobs to run; by default all")->check(CLI::IsMember(known));
  app.add_option("--device", devices, "cpu, cuda or cuda:N; by default each")->delimiter(',')->allow_extra_args(false);
  app.add_option("--peers", options.peers,
                 "Only these of intel, pocl, openmp, openblas, oclgrind, nvcc, cub and cublas, or none")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--reductions", reductions, "A .metal file whose reduce1 to reduce4 replace the command's")
      ->check(CLI::ExistingFile);
  app.add_option("--json", json, "Write the results to this file");
  app.add_option("--chart", chart, "Draw the results in this SVG file");
  app.add_option("--from", saved, "Take the results from these JSON files, and run nothing")->check(CLI::ExistingFile);
  app.add_option(firstResultOption, firstResultOf)->group("");
  CLI11_PARSE(app, argc, argv);

  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  if (!firstResultOf.empty()) return printFirstResult(firstResultOf) ? 0 : 1;
  for (const std::string& path : {json, chart})
    if (!path.empty()) requireWritable(path);
  if (!reductions.empty()) options.reductions = command::readInput(reductions);
  std::vector<Report> reports;
  for (const std::string& path : saved)
    std::ranges::move(fromJson(command::readInput(path)), std::back_inserter(reports));
  if (saved.empty())
    for (const std::string& device : devices.empty() ? everyDevice() : devices)
      reports.push_back(measure(device, jobs, options));
  if (!json.empty()) writeOutput(json, {toJson(reports)});
  if (!chart.empty()) writeOutput(chart, {drawChart(reports)});
  if (!allCorrect(reports)) throw std::runtime_error("a result is wrong");
  return 0;
}

} // namespace
} // namespace metalloid::bench

int main(int argc, char** argv) {
  try {
    return metalloid::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "metalloid-bench: %s\n", error.what());
    return 1;
  }
}
